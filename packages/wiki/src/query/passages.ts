import { plainText, splitBlocks } from "../markdown/parse.js";
import { type Block, isProse, levelOf, splitSections } from "../markdown/sections.js";
import { isRef, refsIn, saysSomething } from "../pages/citations.js";
import { dateOfEntry } from "../pages/layout.js";
import { type Page, pageTitle, pageType } from "../pages/names.js";

/** A claim or a whole decision: the unit in which pages are searched. */
export interface PagePassage {
  /** The path of its page. */
  page: string;
  /** Where it starts there, counted from 1. */
  line: number;
  /** Plain text, without its citations. */
  text: string;
  /** What it cites. */
  refs: string[];
  /** The day of its first citation or of its heading. */
  date: string | null;
  /** The page's title and the heading above it, which say what it is about. */
  headings: string;
  /** Equal for the passages of a page that come from one source. */
  group: string;
}

/** The text of a passage that quotes a prompt and its answer. */
export const QUOTED_ANSWER = /^(.{1,200}?) → (.+)/;

/** The items that a build writes to link to other pages. They answer nothing themselves. */
const LINK_ITEM =
  /^- (?:\d{4}-\d\d-\d\d: (?:~~)?\[|\[.*\) — [^(]* \d+ (?:session|source)s? \(\[|\[(?:\\.|[^\]\\])*\]\([^)\s]+\.md\)$)/;

/**
 * The passages of a page, in order. The index has none.
 *
 * @param mayMatch - Sees the Markdown of the page and of each group, with its headings. What it refuses is not parsed.
 */
export function passagesOf(page: Page, mayMatch: (markdown: string) => boolean = () => true): PagePassage[] {
  const type = pageType(page.page);
  if (type === "index" || !mayMatch(`${page.page} ${page.markdown}`)) return [];
  const title = type === "decisions" ? "" : pageTitle(page);
  return splitSections(splitBlocks(page.markdown), type === "decisions" ? 2 : 6).flatMap((section) => {
    if (!mayMatch(`${title} ${section.map(({ text }) => text).join("\n")}`)) return [];
    const [first] = section;
    const heading = first && levelOf(first.text) > 1 ? first.text : "";
    const claims = section.filter(({ text }) => isProse(text) && !LINK_ITEM.test(text));
    const isOneSource = levelOf(heading) > 2;
    const isDecision = first && dateOfEntry(heading);
    const headings = `${title} ${isDecision ? "" : plainText(heading)}`.trim();
    return (isDecision ? [[first, ...claims]] : withConflicts(claims)).flatMap((blocks) => {
      const markdown = blocks.map(({ text }) => text).join("\n");
      if (!(isOneSource || mayMatch(`${headings} ${markdown}`)) || !saysSomething(markdown)) return [];
      const line = blocks[0]?.line ?? 1;
      const days = [/\[(\d{4}-\d\d-\d\d)[\], ]/.exec(markdown)?.[1], /\d{4}-\d\d-\d\d/.exec(heading)?.[0]];
      return {
        page: page.page,
        line,
        text: readable(markdown),
        refs: refsIn(markdown),
        date: days.find((day) => Date.parse(day ?? "")) ?? null,
        headings,
        group: `${page.page}:${isOneSource ? first?.line : line}`,
      };
    });
  });
}

/** Puts each claim together with the conflict beside it. */
function withConflicts(claims: readonly Block[]): Block[][] {
  const groups: Block[][] = [];
  for (const block of claims) {
    const last = groups.at(-1);
    if (last && /^> (?:⚠|Settled:)/.test(block.text)) last.push(block);
    else groups.push([block]);
  }
  return groups;
}

/** A decision's heading ends like a sentence, and its links to other pages and its key are left out. */
function readable(markdown: string): string {
  const [, day, title = ""] = /^## (\[[\d-]+\]) (.*)/.exec(markdown) ?? [];
  const said = /^\*\*Decision:\*\* (.*)/m.exec(markdown)?.[1]?.replaceAll("`", "").toLowerCase();
  // A title that is only a part of the decision is not given twice.
  const isRepeated = said?.includes(title.replace(/…$/, "").toLowerCase());
  const shown = markdown
    .replace(/^## \[[\d-]+\] .*/, () => (isRepeated ? `${day}` : `${day} ${title}.`))
    .replace(/^\*\*(?:See|Session):\*\*.*/gm, "");
  return plainText(shown.replace(/^(\*\*Decision:\*\* .*[^.!?…。)\n])$/m, "$1."), isRef);
}
