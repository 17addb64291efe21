import { posix } from "node:path";
import { anchorOf, linksIn } from "./markdown/parse.js";
import { type Block, levelOf, splitSections } from "./markdown/sections.js";
import { keysIn, refsIn, saysSomething } from "./pages/citations.js";
import { dateOfEntry } from "./pages/layout.js";
import { fingerprint } from "./pages/merge.js";
import { DECISIONS, INDEX, pageType } from "./pages/names.js";
import { maskedPaths, withMovedLinks } from "./rename.js";
import { Draft, type WikiChanges } from "./storage/draft.js";
import type { Wiki } from "./storage/wiki.js";

/** Options of {@link removeSources}. */
export interface RemoveOptions {
  /** The ids of the sources, as keys and cursors have them. */
  ids: readonly string[];
  /** Whether a ref leads into one of them. */
  isTheirs(ref: string): boolean;
  /** Also remove a topic or entity that has lost every citation, with its uncited text, and each link to it. */
  wholePages?: boolean;
  /** Only report what would change. */
  dryRun?: boolean;
}

/**
 * Removes every claim that cites one of some sources, whoever wrote it, and their cursors.
 * A heading or a page that is left without a claim goes too.
 */
export function removeSources(wiki: Wiki, { ids, isTheirs, wholePages, dryRun }: RemoveOptions): WikiChanges {
  const draft = new Draft(wiki);
  const cites = ({ text }: Block) =>
    refsIn(text).some(isTheirs) || keysIn(text).some(({ id }) => ids.includes(id));
  const isTheirPart = ({ text }: Block) =>
    ids.some((id) => text.startsWith("### ") && text.includes(`(${id})`));
  const entries = splitSections(draft.blocks(DECISIONS), 2).filter(
    (entry) =>
      dateOfEntry(entry[0]?.text ?? "") &&
      entry.some((block) => block.text.includes("**Session:**") && cites(block)),
  );
  const lines = new Set(entries.flat().map(({ line }) => line));
  const anchors = entries.map(([heading]) => `#${anchorOf(heading?.text ?? "")}`);
  // The title of a removed decision must not live on in a link to it.
  const namesEntry = ({ text }: Block) =>
    linksIn(text).some((target) => anchors.some((anchor) => target.endsWith(anchor)));
  const whole = new Set(
    draft.pages().flatMap(({ page, markdown }) => {
      const refs = wholePages && /^(?:topic|entity)$/.test(pageType(page)) ? refsIn(markdown) : [];
      return refs.length > 0 && refs.every(isTheirs) ? page : [];
    }),
  );
  for (const page of whole) draft.write(page, []);
  for (const { page } of draft.pages()) {
    const leadsToRemoved = ({ text }: Block) =>
      whole.size > 0 &&
      linksIn(text).some((target) => whole.has(posix.join(posix.dirname(page), target.replace(/#.*/, ""))));
    const blocks = draft.blocks(page);
    const parts = splitSections(blocks, 3).filter(([heading]) => heading && isTheirPart(heading));
    const gone = new Set([
      ...parts.flat(),
      ...blocks.filter(
        (block) =>
          cites(block) ||
          namesEntry(block) ||
          leadsToRemoved(block) ||
          (page === DECISIONS && lines.has(block.line)),
      ),
    ]);
    if (gone.size > 0) rewrite(draft, page, withoutEmptied(blocks, gone));
  }
  for (const id of ids) draft.cursors.delete(id);
  if (draft.find(INDEX)) draft.buildIndex();
  return draft.save(dryRun);
}

function withoutEmptied(blocks: readonly Block[], gone: Set<Block>): Block[] {
  for (const level of [3, 2]) {
    for (const [heading, ...body] of splitSections(blocks, level)) {
      if (
        heading &&
        levelOf(heading.text) === level &&
        body.length > 0 &&
        body.every((block) => gone.has(block))
      )
        gone.add(heading);
    }
  }
  return blocks.filter((block) => !gone.has(block));
}

/** A later build may write the removed blocks anew from other sources, so they must not pass for a person's deletions. */
function rewrite(draft: Draft, page: string, kept: readonly Block[]): void {
  const hashes = new Set(draft.blocks(page).map(({ text }) => fingerprint(text)));
  for (const { text } of kept) hashes.delete(fingerprint(text));
  const authorship = draft.authorship(page);
  authorship.built = authorship.built?.filter((trace) => !hashes.has(trace.split(":")[1] ?? ""));
  const isEmpty =
    pageType(page) !== "other" && !kept.some(({ text }) => levelOf(text) === 0 && saysSomething(text));
  draft.write(page, isEmpty ? [] : kept);
}

/** Masks the pages and their file names with the wiki's `redact`, after its rules have changed. Built text stays known as built. */
export function redactPages(
  wiki: Wiki,
  { dryRun }: { /** Only report what would change. */ dryRun?: boolean } = {},
): WikiChanges {
  const draft = new Draft(wiki);
  const moves = maskedPaths(draft, (text) => wiki.redact(text));
  for (const { page } of draft.pages()) {
    const renamed = new Map<string, string>();
    const blocks = draft.blocks(page).map((block) => {
      const linked = withMovedLinks(page, block.text, moves);
      // An escape inside a secret would hide it from the rules.
      const bare = linked.replace(/\\([!-/:-@[-`{-~])/g, "$1");
      const masked = wiki.redact(linked);
      const text =
        masked === linked && wiki.redact(bare) !== bare ? wiki.redact(bare).replaceAll("<", "\\<") : masked;
      if (text !== block.text) renamed.set(fingerprint(block.text), fingerprint(text));
      return { ...block, text };
    });
    if (renamed.size === 0) continue;
    const authorship = draft.authorship(page);
    const rename = (hash: string) => renamed.get(hash) ?? hash;
    authorship.built = authorship.built?.map((trace) => trace.split(":").map(rename).join(":"));
    authorship.imported = authorship.imported?.map(rename);
    draft.write(page, blocks);
  }
  for (const [page, path] of moves) draft.move(page, path);
  return draft.save(dryRun);
}
