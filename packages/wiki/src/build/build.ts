import { INDEX } from "../pages/names.js";
import { Draft, type WikiChanges } from "../storage/draft.js";
import type { Wiki } from "../storage/wiki.js";
import type { Notes } from "./notes.js";
import { planPages } from "./outline.js";
import { renderPages } from "./render.js";

/** Options of {@link buildWiki}. */
export interface BuildOptions {
  /** Names of topics, projects and files that get no page. */
  ignore?: readonly string[];
  /** Only report what would change. */
  dryRun?: boolean;
}

/**
 * Writes the decision log, the pages of projects, files and topics, and the index. It only quotes and counts.
 * What an earlier build wrote is replaced, unless somebody has changed it. All other text stays.
 *
 * @param notes - Those of every source, from {@link takeNotes}, in any order.
 */
export function buildWiki(wiki: Wiki, notes: readonly Notes[], options: BuildOptions = {}): WikiChanges {
  const draft = new Draft(wiki);
  buildInto(draft, notes, options.ignore ?? []);
  draft.buildIndex();
  return draft.save(options.dryRun);
}

function buildInto(draft: Draft, notes: readonly Notes[], ignore: readonly string[]): void {
  const pages = renderPages(planPages(notes, ignore, (path) => draft.find(path) ?? path));
  for (const { page } of draft.pages()) {
    if (page.toLowerCase() !== INDEX && !pages.has(page) && draft.authorship(page).built)
      draft.build(page, []);
  }
  for (const [page, built] of pages) draft.build(page, built);
}
