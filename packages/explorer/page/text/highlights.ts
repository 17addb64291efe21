import { type RefObject, useEffect, useMemo } from "react";
import type { Matcher } from "./matcher";

const MOST_RANGES = 3000;
/** Matches within this many characters are one passage. */
const PASSAGE = 200;
/** The elements that do not part words. A line of a diff does, whatever its tag. */
export const INLINE_TAGS = ["a", "code", "del", "em", "span", "strong", "sup"];
const BLOCK = `:not(${INLINE_TAGS}), [data-sign]`;

interface Match {
  range: Range;
  /** The element of text that it lies in, and its offset there. */
  text: Element;
  start: number;
}

/** Matches in an element's text as it reads, however colours and emphasis have split that into nodes. */
function matchesInText(text: Element, matcher: Matcher): Match[] {
  const nodes: { node: Node; start: number }[] = [];
  let whole = "";
  let block: Element | null | undefined;
  const walker = document.createTreeWalker(text, NodeFilter.SHOW_TEXT);
  for (let node = walker.nextNode(); node; node = walker.nextNode()) {
    if (node.parentElement?.matches(".unloaded")) continue;
    const own = node.parentElement?.closest(BLOCK);
    if (own !== block) whole += "\n";
    block = own;
    nodes.push({ node, start: whole.length });
    whole += node.nodeValue;
  }
  let at = 0;
  const pointAt = (offset: number, isEnd: boolean): [Node, number] => {
    while ((nodes[at + 1]?.start ?? Infinity) <= offset - Number(isEnd)) at++;
    const { node = text, start = 0 } = nodes[at] ?? {};
    return [node, Math.max(0, Math.min(offset - start, node.nodeValue?.length ?? 0))];
  };
  return matcher(whole)
    .slice(0, MOST_RANGES)
    .map(({ start, end }) => {
      const range = new Range();
      range.setStart(...pointAt(start, false));
      range.setEnd(...pointAt(end, true));
      return { range, text, start };
    });
}

/** The matches below these elements, in order. Only what is marked `data-text` counts, and so no label does. */
export function matchesIn(roots: Iterable<Element>, matcher: Matcher): Match[] {
  const matches: Match[] = [];
  for (const text of [...roots].flatMap((root) => [...root.querySelectorAll("[data-text]")])) {
    if (matches.length < MOST_RANGES) matches.push(...matchesInText(text, matcher));
  }
  return matches;
}

/** The first match of the passage that holds the most different words. */
export function bestMatch(roots: Iterable<Element>, matcher: Matcher): Range | undefined {
  const matches = matchesIn(roots, matcher);
  const variety = matches.map((first, at) => {
    const near = matches
      .slice(at, at + 12)
      .filter(({ text, start }) => text === first.text && start - first.start < PASSAGE);
    return new Set(near.map(({ range }) => range.toString().toLowerCase())).size;
  });
  return matches[variety.indexOf(Math.max(...variety))]?.range;
}

/** Paints ranges below an element without touching its markup, and again whenever that changes. */
export function usePaint(
  root: RefObject<Element | null>,
  name: "match" | "current",
  rangesIn: ((root: Element) => Range[]) | null,
): void {
  useEffect(() => {
    const element = root.current;
    if (!element || !rangesIn || !("highlights" in CSS)) return;
    const highlight = CSS.highlights.get(name) ?? new Highlight();
    highlight.priority = Number(name === "current");
    CSS.highlights.set(name, highlight);
    let painted: Range[] = [];
    const paint = (ranges: Range[]) => {
      for (const range of painted) highlight.delete(range);
      for (const range of ranges) highlight.add(range);
      painted = ranges;
    };
    const repaint = () => paint(rangesIn(element));
    const observer = new MutationObserver(repaint);
    observer.observe(element, {
      childList: true,
      characterData: true,
      subtree: true,
      attributeFilter: ["data-hit"],
    });
    repaint();
    return () => {
      observer.disconnect();
      paint([]);
    };
  }, [root, name, rangesIn]);
}

/** Paints the matches below an element, across Markdown, code and diffs. */
export function useHighlights(root: RefObject<Element | null>, matcher: Matcher | null): void {
  const rangesIn = useMemo(
    () => matcher && ((element: Element) => matchesIn([element], matcher).map(({ range }) => range)),
    [matcher],
  );
  usePaint(root, "match", rangesIn);
}
