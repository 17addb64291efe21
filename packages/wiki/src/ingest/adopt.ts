import { splitBlocks } from "../markdown/parse.js";
import { type Block, levelOf, splitSections } from "../markdown/sections.js";
import { keysIn } from "../pages/citations.js";
import { appendTo, ensureSection } from "../pages/layout.js";
import { fingerprint } from "../pages/merge.js";
import { INSTRUCTIONS, type Page } from "../pages/names.js";
import { Draft, type WikiChanges } from "../storage/draft.js";
import type { Wiki } from "../storage/wiki.js";

/** Options of {@link adoptPages}. */
export interface AdoptOptions {
  /** Units that the pages already cover, with their cursors. A unit that has a cursor keeps it. */
  cursors?: ReadonlyMap<string, string>;
  /** Page-writing instructions, which are taken unless the wiki has its own. */
  instructions?: string;
  /** Only report what would change. */
  dryRun?: boolean;
}

/**
 * Takes in the pages of another wiki of the same layout, with secrets masked. Where a page exists already, their
 * sections are joined. Text that comes this way counts as cited by the sources that its page lists.
 */
export function adoptPages(wiki: Wiki, pages: readonly Page[], options: AdoptOptions = {}): WikiChanges {
  const draft = new Draft(wiki);
  for (const given of pages) {
    const markdown = wiki.redact(given.markdown);
    const existing = draft.find(given.page);
    const page = existing ?? given.page;
    const blocks = splitBlocks(markdown);
    const authorship = draft.authorship(page);
    const seen = new Set([...(authorship.applied ?? []), ...(authorship.imported ?? [])]);
    if (existing) draft.write(page, joined(draft.blocks(page), blocks, seen));
    else draft.writeText(page, markdown);
    const field = blocks.some(({ text }) => keysIn(text).length > 0) ? "imported" : "applied";
    authorship[field] = [
      ...new Set([...(authorship[field] ?? []), ...blocks.map(({ text }) => fingerprint(text))]),
    ];
  }
  for (const [unit, cursor] of options.cursors ?? [])
    if (!draft.cursors.has(unit)) draft.cursors.set(unit, cursor);
  if (draft.pages().length > 0) draft.buildIndex();
  const after = wiki.files.read("pages", INSTRUCTIONS) === null && options.instructions;
  return after
    ? draft.save(options.dryRun, {
        area: "pages",
        name: INSTRUCTIONS,
        before: null,
        after: wiki.redact(after),
      })
    : draft.save(options.dryRun);
}

/** @param seen - What was taken in before, and may have been edited since. */
function joined(blocks: Block[], others: readonly Block[], seen: ReadonlySet<string>): Block[] {
  const present = new Set(blocks.map(({ text }) => fingerprint(text)));
  for (const section of splitSections(others, 2)) {
    const level = levelOf(section[0]?.text ?? "");
    const added = section
      .slice(level > 0 ? 1 : 0)
      .filter(({ text }) => !seen.has(fingerprint(text)) && !present.has(fingerprint(text)));
    if (added.length === 0) continue;
    if (level === 2) appendTo(blocks, ensureSection(blocks, section[0]?.text ?? ""), ...added);
    else blocks.splice(blocks.findIndex(({ text }) => levelOf(text) === 1) + 1, 0, ...added);
  }
  return blocks;
}
