import { type Block, isProse, levelOf, splitBlocks, splitSections } from "../markdown/blocks.js";
import { saysSomething } from "../pages/citations.js";
import { dateOfEntry } from "../pages/layout.js";
import { type Page, pageTitle, pageType } from "../pages/names.js";

/** A claim or a whole decision, as it stands on its page. */
export interface RawPassage {
  page: string;
  title: string;
  /** The heading above it. */
  heading: string;
  markdown: string;
  line: number;
  /** The passages from the same source on this page, itself included. */
  siblings: RawPassage[];
}

/** The items that a build writes to lead to other pages. They answer nothing themselves. */
const SIGNPOST = /^- (?:\d{4}-\d\d-\d\d: (?:~~)?\[|\[.*\) — [^(]* \d+ (?:session|source)s? \(\[)/;

export function passagesOf(page: Page): RawPassage[] {
  const type = pageType(page.page);
  if (type === "index") return [];
  const title = type === "decisions" ? "" : pageTitle(page);
  return splitSections(splitBlocks(page.markdown), type === "decisions" ? 2 : 6).flatMap((section) => {
    const [first] = section;
    const heading = first && levelOf(first.text) > 1 ? first.text : "";
    const claims = section.filter(
      ({ text }) =>
        isProse(text) && (saysSomething(text) || text.startsWith("**Session:**")) && !SIGNPOST.test(text),
    );
    const groups = dateOfEntry(heading)
      ? [section.filter((block) => block === first || claims.includes(block))]
      : dispute(claims);
    const siblings: RawPassage[] = [];
    const passages = groups.map((blocks) => ({
      page: page.page,
      title,
      heading: dateOfEntry(heading) ? "" : heading,
      markdown: blocks.map(({ text }) => text).join("\n"),
      line: blocks[0]?.line ?? 1,
      siblings,
    }));
    if (levelOf(heading) > 2) siblings.push(...passages);
    return passages;
  });
}

/** A claim comes with the conflict beside it. */
function dispute(claims: readonly Block[]): Block[][] {
  const groups: Block[][] = [];
  for (const block of claims) {
    const last = groups.at(-1);
    if (last && /^> (?:⚠|Settled:)/.test(block.text)) last.push(block);
    else groups.push([block]);
  }
  return groups;
}
