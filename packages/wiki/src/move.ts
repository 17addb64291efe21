import { mergePage } from "./pages/merge.js";
import { INSTRUCTIONS } from "./pages/names.js";
import { Draft } from "./storage/draft.js";
import type { Change } from "./storage/files.js";
import type { Wiki } from "./storage/wiki.js";

/**
 * Moves the pages of one wiki into another, with what is known of their authors. Nothing is overwritten.
 *
 * @returns The pages that stay behind, since their paths are taken and they hold text that no build writes.
 */
export function movePages(from: Wiki, to: Wiki): string[] {
  const [source, target] = [new Draft(from), new Draft(to)];
  const present = new Map(target.pages().map(({ page, markdown }) => [page, markdown]));
  for (const { page, markdown } of source.pages()) {
    const authorship = source.authorship(page);
    if (!target.find(page) && !target.isForeign(page)) {
      target.writeText(page, markdown);
      Object.assign(target.authorship(page), authorship);
    } else if (present.get(page) !== markdown) {
      if (mergePage(authorship.built ?? [], source.blocks(page), []).blocks.length > 0) continue;
    }
    source.write(page, []);
  }
  const text = to.files.read("pages", INSTRUCTIONS) === null ? from.files.read("pages", INSTRUCTIONS) : null;
  const instructions = (before: string | null, after: string | null): Change[] =>
    text === null ? [] : [{ area: "pages", name: INSTRUCTIONS, before, after }];
  // In this order, a kill leaves a page twice and never loses it.
  target.save(false, ...instructions(null, text));
  source.save(false, ...instructions(text, null));
  return source.pages().map(({ page }) => page);
}
