import { formatKey, keysIn } from "../pages/citations.js";
import { INDEX, pageTitle } from "../pages/names.js";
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
  /** Adds only these projects. What the wiki already draws on stays in it, and is brought up to date. */
  only?: readonly string[];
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
  buildInto(draft, options.only ? chosenNotes(draft, notes, options.only) : notes, { ...options, practices });
  draft.buildIndex();
  return draft.save(options.dryRun);
}

function chosenNotes(draft: Draft, notes: readonly Notes[], only: readonly string[]): Notes[] {
  const built = draft.pages().filter(({ page }) => draft.authorship(page).built);
  const cited = new Set(built.flatMap(({ markdown }) => markdown.split("\n").flatMap(keysIn).map(formatKey)));
  const titles = new Set(built.map(pageTitle));
  const present = notes.filter(
    ({ source }) => cited.has(formatKey(source)) || titles.has(source.project ?? ""),
  );
  const projects = new Set([...only, ...present.map(({ source }) => source.project)]);
  return notes.filter(({ source }) => projects.has(source.project));
}

function buildInto(draft: Draft, notes: readonly Notes[], options: BuildOptions): void {
  const pageFor = (path: string) => draft.find(path) ?? (draft.isForeign(path) ? null : path);
  const plan = planPages(notes, options, pageFor);
  const pages = renderPages(plan);
  for (const { page, explanations } of plan.projects)
    if (explanations && !draft.find(explanations.page)) draft.carryRemovals(page, explanations.page);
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
      command: failure.command && mask(failure.command),
      diagnosis: diagnosis && { ...diagnosis, text: mask(diagnosis.text) },
      fix: fix && { ...fix, files: fix.files.map(mask), commands: fix.commands.map(mask) },
    })),
    commands: commands.map((each) => ({ ...each, command: mask(each.command) })),
  };
}
