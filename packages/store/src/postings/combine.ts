import { copyIn, kernel, reserve, reserveZeros, withScratch } from "../kernel/kernel.js";
import { type Frequencies, fillList, NOWHERE, POSITIONS_ROOM, type Postings } from "./postings.js";

/** Parts that hold any of them. Counts add up. */
export function anyOf(lists: readonly Frequencies[]): Frequencies {
  // The short ones first, so that a long one is copied once.
  const queue = lists.filter(({ parts }) => parts.length > 0).sort((a, b) => b.parts.length - a.parts.length);
  const [longest = NOWHERE, ...others] = queue;
  return others.length === 0 ? longest : eitherOf(longest, mergeAll(others));
}

function mergeAll(lists: readonly Frequencies[]): Frequencies {
  if (lists.length === 1) return lists[0] as Frequencies;
  const middle = lists.length >> 1;
  return eitherOf(mergeAll(lists.slice(0, middle)), mergeAll(lists.slice(middle)));
}

function eitherOf(a: Frequencies, b: Frequencies): Frequencies {
  return fillList(a.parts.length + b.parts.length, (list) => kernel().either(a.address, b.address, list));
}

/** Parts that hold the first more often than the second, and by how much. */
export function subtract(a: Frequencies, b: Frequencies): Frequencies {
  return fillList(a.parts.length, (list) => kernel().subtract(a.address, b.address, list));
}

/** Sorts and adds up entries that are in no order. */
export function gather(entries: Frequencies, partLimit: number): Frequencies {
  return fillList(Math.min(entries.parts.length, partLimit), (list) =>
    kernel().gather(entries.address, reserveZeros(partLimit * 2), partLimit, list),
  );
}

/** Parts that hold all of them, in any order. Each counts once. */
export function allOf(lists: readonly Frequencies[]): Frequencies {
  return intersect(lists, false);
}

/** Parts in which the terms follow one another, and how often they do. */
export function inSequence(terms: readonly Postings[]): Frequencies {
  return terms.length > 1 ? intersect(terms, true) : (terms[0] ?? NOWHERE);
}

function intersect(lists: readonly Frequencies[], isSequence: boolean): Frequencies {
  const shortest = lists.reduce((a, b) => (b.parts.length < a.parts.length ? b : a), lists[0] ?? NOWHERE);
  return fillList(shortest.parts.length, (into) =>
    withScratch(() => {
      const addresses = copyIn(
        Int32Array,
        lists.map((list) => list.address),
      );
      const room = isSequence ? reserve(POSITIONS_ROOM) : 0;
      kernel().intersect(
        shortest.address,
        addresses,
        lists.length,
        reserveZeros(lists.length * 4),
        room,
        into,
      );
    }),
  );
}
