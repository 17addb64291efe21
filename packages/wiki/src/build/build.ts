import { INDEX } from "../pages/names.js";
import type { ProjectPractice } from "../source.js";
import { Draft, type WikiChanges } from "../storage/draft.js";
import type { Wiki } from "../storage/wiki.js";
import type { Notes } from "./notes.js";
import { planPages } from "./outline.js";
import { renderPages } from "./render.js";

/** Options of {@link buildWiki}. */
export interface BuildOptions {
  /** Names of topics, projects and files that get no page. */
  ignore?: readonly string[];
  /** The known failures and routine commands of projects. */
  practices?: readonly ProjectPractice[];
  /** Only report what would change. */
  dryRun?: boolean;
}

/**
 * Writes the decision log, the pages of projects, files and topics, and the index. It only quotes.
 * What an earlier build wrote is replaced, unless somebody has changed it. All other text stays.
 *
 * @param notes - Those of every source, from {@link takeNotes}, in any order.
 */
export function buildWiki(wiki: Wiki, notes: readonly Notes[], options: BuildOptions = {}): WikiChanges {
  const draft = new Draft(wiki);
  const practices = options.practices?.map((practice) => maskedPractice(wiki, practice));
  buildInto(draft, notes, { ...options, practices });
  draft.buildIndex();
  return draft.save(options.dryRun);
}

function buildInto(draft: Draft, notes: readonly Notes[], options: BuildOptions): void {
  const pageFor = (path: string) => draft.find(path) ?? (draft.isForeign(path) ? null : path);
  const pages = renderPages(planPages(notes, options, pageFor));
  for (const { page } of draft.pages()) {
    if (page.toLowerCase() !== INDEX && !pages.has(page) && draft.authorship(page).built)
      draft.build(page, []);
  }
  for (const [page, built] of pages) draft.build(page, built);
}

function maskedPractice(wiki: Wiki, { project, failures, commands }: ProjectPractice): ProjectPractice {
  const mask = (text: string) => wiki.redact(text);
  return {
    project,
    failures: failures.map(({ diagnosis, fix, ...failure }) => ({
      ...failure,
      error: mask(failure.error),
      diagnosis: diagnosis && { ...diagnosis, text: mask(diagnosis.text) },
      fix: fix && { ...fix, files: fix.files.map(mask), commands: fix.commands.map(mask) },
    })),
    commands: commands.map((each) => ({ ...each, command: mask(each.command) })),
  };
}
