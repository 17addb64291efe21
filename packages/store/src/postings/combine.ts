import { type Frequencies, NOWHERE, type Postings, positionBuffers, seek } from "./postings.js";

/** Parts that hold any of them. Counts add up. */
export function anyOf(lists: readonly Frequencies[]): Frequencies {
  const present = lists.filter((list) => list.parts.length > 0);
  if (present.length <= 1) return present[0] ?? NOWHERE;
  const middle = present.length >> 1;
  return eitherOf(anyOf(present.slice(0, middle)), anyOf(present.slice(middle)));
}

function eitherOf(a: Frequencies, b: Frequencies): Frequencies {
  const parts = new Uint32Array(a.parts.length + b.parts.length);
  const counts = new Uint16Array(parts.length);
  let length = 0;
  for (let i = 0, j = 0; i < a.parts.length || j < b.parts.length; length++) {
    const fromA = i < a.parts.length ? (a.parts[i] as number) : 0x3fffffff;
    const fromB = j < b.parts.length ? (b.parts[j] as number) : 0x3fffffff;
    parts[length] = Math.min(fromA, fromB);
    const count =
      (fromA <= fromB ? (a.counts[i++] as number) : 0) + (fromB <= fromA ? (b.counts[j++] as number) : 0);
    counts[length] = Math.min(count, 0xffff);
  }
  return { parts: parts.subarray(0, length), counts: counts.subarray(0, length) };
}

/** Parts that hold all of them, in any order. Each counts once. */
export function allOf(lists: readonly Frequencies[]): Frequencies {
  return intersect(lists, () => 1);
}

/** Parts in which the terms follow one another, and how often they do. */
export function inSequence(terms: readonly Postings[]): Frequencies {
  const [first, second] = terms;
  if (!first || !second) return first ?? NOWHERE;
  const [ends, next] = positionBuffers();
  return intersect(terms, (indexes) => {
    let count = first.positions(indexes[0] as number, ends);
    for (let t = 1; t < terms.length && count > 0; t++) {
      const nextCount = (terms[t] as Postings).positions(indexes[t] as number, next);
      let kept = 0;
      for (let i = 0, j = 0; i < count && j < nextCount; ) {
        const gap = (next[j] as number) - (ends[i] as number);
        if (gap === 1) ends[kept++] = next[j] as number;
        if (gap >= 1) i++;
        else j++;
      }
      count = kept;
    }
    return count;
  });
}

/** @param countAt - Given a common part's index in each list. 0 leaves the part out. */
function intersect(lists: readonly Frequencies[], countAt: (indexes: Uint32Array) => number): Frequencies {
  const shortest = lists.reduce(
    (a, b) => (b.parts.length < a.parts.length ? b : a),
    lists[0] ?? NOWHERE,
  ).parts;
  const parts = new Uint32Array(shortest.length);
  const counts = new Uint16Array(shortest.length);
  const indexes = new Uint32Array(lists.length);
  const all = lists.map((list) => list.parts);
  let length = 0;
  for (let i = 0; i < shortest.length; i++) {
    const part = shortest[i] as number;
    let found = 0;
    for (; found < all.length; found++) {
      const list = all[found] as Uint32Array;
      const index = list === shortest ? i : seek(list, part, indexes[found]);
      indexes[found] = index;
      if (index === list.length || list[index] !== part) break;
    }
    const count = found === all.length ? countAt(indexes) : 0;
    if (count === 0) continue;
    parts[length] = part;
    counts[length++] = count;
  }
  return { parts: parts.subarray(0, length), counts: counts.subarray(0, length) };
}
