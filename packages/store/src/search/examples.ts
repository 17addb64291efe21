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
  count: number,
): PartTraits[] {
  const byLength = new Map<number, number[]>();
  for (const part of parts) {
    const code = columns.codeOf(part);
    if (code & Flag.visible && !byLength.get(lengthOf(code))?.push(part))
      byLength.set(lengthOf(code), [part]);
  }
  const shortest = [...byLength].sort(([a], [b]) => a - b).slice(0, count);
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
