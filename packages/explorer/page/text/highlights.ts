import { type RefObject, useEffect } from "react";
import type { Matcher } from "./matcher";

const MOST_RANGES = 3000;
/** Matches within this many characters are one passage. */
const PASSAGE = 200;

function rangesIn(root: Element, matcher: Matcher): Range[] {
  const ranges: Range[] = [];
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  for (let node = walker.nextNode(); node && ranges.length < MOST_RANGES; node = walker.nextNode()) {
    for (const { start, end } of matcher(node.nodeValue ?? "").slice(0, MOST_RANGES)) {
      const range = new Range();
      range.setStart(node, start);
      range.setEnd(node, end);
      ranges.push(range);
    }
  }
  return ranges;
}

/** The first match of the passage that holds the most different words. */
export function bestMatch(root: Element, matcher: Matcher): Range | undefined {
  const ranges = rangesIn(root, matcher);
  const variety = ranges.map((first, at) => {
    const near = ranges
      .slice(at, at + 12)
      .filter(
        (range) =>
          range.startContainer === first.startContainer && range.startOffset - first.startOffset < PASSAGE,
      );
    return new Set(near.map((range) => range.toString().toLowerCase())).size;
  });
  return ranges[variety.indexOf(Math.max(...variety))];
}

/** Paints the matches below an element without touching its markup, so it works across Markdown, code and diffs. */
export function useHighlights(root: RefObject<Element | null>, matcher: Matcher | null): void {
  useEffect(() => {
    const element = root.current;
    if (!element || !matcher || !("highlights" in CSS)) return;
    const highlight = CSS.highlights.get("match") ?? new Highlight();
    CSS.highlights.set("match", highlight);
    let painted: Range[] = [];
    const paint = (ranges: Range[]) => {
      for (const range of painted) highlight.delete(range);
      for (const range of ranges) highlight.add(range);
      painted = ranges;
    };
    const repaint = () => paint(rangesIn(element, matcher));
    const observer = new MutationObserver(repaint);
    observer.observe(element, { childList: true, characterData: true, subtree: true });
    repaint();
    return () => {
      observer.disconnect();
      paint([]);
    };
  }, [root, matcher]);
}
