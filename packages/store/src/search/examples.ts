import { lengthOf } from "../columns/layout.js";
import type { PartColumns } from "../columns/part-columns.js";
import { Flag } from "../tables/kinds.js";
import type { SessionSizes } from "../tables/session-sizes.js";
import { newerFirst, type PartTraits, traitsOf } from "./scored-part.js";

/**
 * A few of the shortest of some parts. Their ids tell only which was indexed first, so the choice does not rest on them.
 * Parts of equal length are often the same text, so each length has its turn before any has a second.
 */
export function pickExamples(
  columns: PartColumns,
  sizes: SessionSizes,
  parts: Int32Array,
  accepts: (part: number) => boolean,
  count: number,
): PartTraits[] {
  const byLength = new Map<number, number[]>();
  // A common word has 100,000 parts, and nearly all are turned away by their length alone.
  let longest = Infinity;
  for (let at = 0; at < parts.length; at++) {
    const part = parts[at] as number;
    const code = columns.codeOf(part);
    const length = lengthOf(code);
    if (length > longest || !(code & Flag.visible) || !accepts(part)) continue;
    if (byLength.get(length)?.push(part)) continue;
    byLength.set(length, [part]);
    if (byLength.size > count) byLength.delete(Math.max(...byLength.keys()));
    if (byLength.size === count) longest = Math.max(...byLength.keys());
  }
  const shortest = [...byLength].sort(([a], [b]) => a - b);
  columns.loadDetails(Int32Array.from(shortest.flatMap(([, alike]) => alike)).sort());
  return shortest
    .flatMap(([, alike]) =>
      alike
        .map((part) => traitsOf(columns, part, columns.spans.sessionOf(part)))
        .sort((a, b) => newerFirst(sizes, a, b))
        .slice(0, count)
        .map((traits, turn) => ({ traits, turn })),
    )
    .sort((a, b) => a.turn - b.turn)
    .slice(0, count)
    .map(({ traits }) => traits);
}
