import { shorterStems } from "@backtrail/ranking";
import { RECALL_START } from "@backtrail/schema";
import type { View } from "../../core/workspace.js";
import { wordsBehind } from "../../search/missing-words.js";
import type { Suggestions } from "./schemas.js";

const MOST_WORDS = 6;
/** Each one costs a read of the archive, since the index holds stems and not words. */
const MOST_STEMS = 8;
const LONGEST_TERM = 30;

export function completionsOf(view: View, start: string): Suggestions {
  const typed = start.trim().toLowerCase();
  if (!/^[\p{L}\p{N}]{2,30}$/u.test(typed)) return { marker: RECALL_START, words: [] };
  const everything = view.snapshot.select({});
  const longer = [...view.snapshot.vocabulary(typed, (bytes) => bytes <= LONGEST_TERM)]
    .sort(([a, x], [b, y]) => y - x || (a < b ? -1 : 1))
    .slice(0, MOST_STEMS)
    .map(([stem]) => stem);
  // What is typed may already reach beyond its word's stem, as "migrati" does.
  const words = [...longer, ...shorterStems(typed)].flatMap((stem) => {
    const written = everything.examples(stem, 1).flatMap((example) => wordsBehind(view, example, stem));
    return written.find(([folded]) => folded !== typed && folded.startsWith(typed))?.[1] ?? [];
  });
  return { marker: RECALL_START, words: [...new Set(words)].slice(0, MOST_WORDS) };
}
