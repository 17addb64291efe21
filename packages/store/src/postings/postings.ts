import { BacktrailError } from "@backtrail/schema";
import { firstAbove } from "../columns/sorted.js";
import { copyIn, kernel, reserve, view } from "../kernel/kernel.js";
import type { DoclistPiece } from "./segment-scan.js";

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
export function decodePostings(pieces: readonly DoclistPiece[], partLimit: number): Postings {
  let size = 0;
  for (let i = 0; i < pieces.length; i++)
    size += (pieces[i] as DoclistPiece).end - (pieces[i] as DoclistPiece).start;
  const bytes = view(Uint8Array, reserve(size), size);
  const restarts: number[] = [];
  size = 0;
  for (let i = 0; i < pieces.length; i++) {
    const { page, start, end, restart } = pieces[i] as DoclistPiece;
    if (restart >= start && restart < end) restarts.push(size + restart - start);
    bytes.set(page.subarray(start, end), size);
    size += end - start;
  }
  restarts.push(-1);
  const decode = (list: number) => {
    if (kernel().decode(bytes.byteOffset, size, copyIn(Int32Array, restarts), partLimit, list)) return;
    throw new BacktrailError("index_damaged", "A page of the full-text index is damaged.");
  };
  // An entry takes at least three bytes: row id, size and one position.
  return { ...fillList(Math.ceil(size / 3), decode, true), hasPositions: true };
}

export function holds({ parts }: Frequencies, part: number): boolean {
  return parts[firstAbove(parts, parts.length, 1, part) - 1] === part;
}
