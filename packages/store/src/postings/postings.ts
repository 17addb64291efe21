import { firstAbove } from "../columns/sorted.js";
import { copyIn, kernel, reserve, view } from "../kernel/kernel.js";
import { damage } from "./segment.js";

/** A term's list in one segment, as it is stored. */
export interface ListPiece {
  /** The id from which it counts, and how many parts it lists. */
  first: number;
  count: number;
  /** Its addresses in the kernel's memory. */
  start: number;
  end: number;
}

/** The parts that hold something, in ascending order, and how often each does. It lives in the kernel's memory. */
export interface Frequencies {
  /** Of the kernel's `List`. */
  address: number;
  parts: Int32Array;
}

/** One term's list, which also knows its positions. */
export interface Postings extends Frequencies {
  hasPositions: true;
}

/** The kernel's memory starts with zeros, which are an empty list. */
export const NOWHERE: Postings = { address: 8, parts: new Int32Array(), hasPositions: true };

/** Room for two lists of positions, or rather for the first 65,535 of each. */
export const POSITIONS_ROOM = 2 * 2 ** 16 * 4;

/** Has the kernel fill in a list of at most `most` parts. */
export function fillList(most: number, fill: (list: number) => void, hasPositions = false): Frequencies {
  const parts = reserve(most * 4);
  const address = copyIn(Int32Array, [0, parts, reserve(most * 2), hasPositions ? reserve(most * 4) : 0]);
  fill(address);
  return { address, parts: view(Int32Array, parts, view(Int32Array, address, 1)[0] as number) };
}

/** A list of these parts, without counts. They must be in ascending order. */
export function frequenciesOf(ids: readonly number[]): Frequencies {
  if (ids.length === 0) return NOWHERE;
  const parts = copyIn(Int32Array, ids);
  return {
    address: copyIn(Int32Array, [ids.length, parts, 0, 0]),
    parts: view(Int32Array, parts, ids.length),
  };
}

/**
 * @param pieces - From all segments, oldest first. Those of several terms give a list that is in no order.
 * @param partLimit - One more than the highest id of a part.
 */
export function decodePostings(pieces: readonly ListPiece[], partLimit: number): Postings {
  const total = pieces.reduce((sum, { count }) => sum + count, 0);
  const decode = (list: number) => {
    for (const { start, end, count, first } of pieces) {
      if (!kernel().decode(start, end, count, first, partLimit, list)) throw damage();
    }
  };
  return { ...fillList(total, decode, true), hasPositions: true };
}

export function holds({ parts }: Frequencies, part: number): boolean {
  return parts[firstAbove(parts, parts.length, 1, part) - 1] === part;
}
