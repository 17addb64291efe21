import type { DoclistPiece } from "./segment-scan.js";

/** The parts that hold something, in ascending order, and how often each does. */
export interface Frequencies {
  parts: Uint32Array;
  counts: Uint16Array;
}

export const NOWHERE: Frequencies = { parts: new Uint32Array(), counts: new Uint16Array() };

/** One term's decoded doclist. Positions stay encoded until they are asked for. */
export class Postings implements Frequencies {
  readonly parts: Uint32Array;
  readonly counts: Uint16Array;
  readonly #bytes: Uint8Array;
  readonly #starts: Uint32Array;

  /** @param pieces - From all segments, oldest first. */
  constructor(pieces: readonly DoclistPiece[]) {
    let size = 0;
    for (const piece of pieces) size += piece.end - piece.start;
    const bytes = new Uint8Array(size);
    const restarts: number[] = [];
    size = 0;
    for (const { page, start, end, restart } of pieces) {
      if (restart >= start && restart < end) restarts.push(size + restart - start);
      bytes.set(page.subarray(start, end), size);
      size += end - start;
    }
    // An entry takes at least three bytes: row id, size and one position.
    const most = Math.ceil(size / 3);
    const parts = new Uint32Array(most);
    const counts = new Uint16Array(most);
    this.#starts = new Uint32Array(most);
    const length = decode(bytes, restarts, parts, counts, this.#starts);
    this.#bytes = bytes;
    this.parts = parts.subarray(0, length);
    this.counts = counts.subarray(0, length);
  }

  /** Writes the positions of entry `index` to `into`, which holds 65,535, and returns how many there are. */
  positions(index: number, into: Int32Array): number {
    const bytes = this.#bytes;
    const count = this.counts[index] as number;
    let at = this.#starts[index] as number;
    let position = 0;
    for (let i = 0; i < count; i++) {
      let byte = bytes[at++] as number;
      let delta = byte & 127;
      while (byte > 127) {
        byte = bytes[at++] as number;
        delta = (delta << 7) | (byte & 127);
      }
      // FTS5 adds 2 to each delta, keeping 0 and 1 for other uses.
      position += delta - 2;
      into[i] = position;
    }
    return count;
  }
}

function decode(
  bytes: Uint8Array,
  restarts: number[],
  parts: Uint32Array,
  counts: Uint16Array,
  starts: Uint32Array,
): number {
  let length = 0;
  let part = 0;
  let restartIndex = 0;
  let nextRestart = restarts[0] ?? -1;
  restarts.push(-1);
  for (let at = 0; at < bytes.length; length++) {
    if (at === nextRestart) {
      part = 0;
      nextRestart = restarts[++restartIndex] as number;
    }
    let byte = bytes[at++] as number;
    let value = byte & 127;
    while (byte > 127) {
      byte = bytes[at++] as number;
      value = (value << 7) | (byte & 127);
    }
    // The mask keeps a damaged page from giving an id beyond every span.
    part = (part + value) & 0x1fffffff;
    byte = bytes[at++] as number;
    value = byte & 127;
    while (byte > 127) {
      byte = bytes[at++] as number;
      value = (value << 7) | (byte & 127);
    }
    parts[length] = part;
    starts[length] = at;
    // The size is doubled to make room for a flag. Each position ends in a byte without the high bit.
    let count = value >> 1;
    for (const end = at + count; at < end; at++) count -= (bytes[at] as number) >> 7;
    counts[length] = Math.min(count, 0xffff);
  }
  return length;
}

/** The index of the first of `parts`, from `from` on, that is not below `part`. */
export function seek(parts: Uint32Array, part: number, from = 0): number {
  let low = from;
  let high = from;
  for (let step = 1; high < parts.length && (parts[high] as number) < part; step *= 2) {
    low = high + 1;
    high += step;
  }
  if (high > parts.length) high = parts.length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if ((parts[middle] as number) < part) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** How often `part` holds it. */
export function countIn({ parts, counts }: Frequencies, part: number): number {
  const index = seek(parts, part);
  return parts[index] === part ? (counts[index] as number) : 0;
}

let scratch: [Int32Array, Int32Array] | undefined;

/** Room for two terms' positions. It is shared, so use it up before calling anything that might. */
export function positionBuffers(): [Int32Array, Int32Array] {
  scratch ??= [new Int32Array(0xffff), new Int32Array(0xffff)];
  return scratch;
}
