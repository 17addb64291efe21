import { BacktrailError } from "@backtrail/schema";
import { withRoom } from "../bytes/room.js";
import { VarintReader } from "../bytes/varint.js";

/*
 * A term segment is the inverted index of a range of parts. It never changes, but is replaced by merging.
 *
 * Its dictionary has an entry for each term, in the order of their bytes: how many bytes it shares with the term
 * before, how many follow, those bytes, how many parts hold it, and the size of its list. The numbers are varints.
 *
 * The lists lie end to end in the same order. One starts with bits: an order for its Golomb codes, and for each part
 * how many ids were skipped and how often the term is repeated. From the next whole byte come the positions in each
 * part, as varints of their distances. ../../kernel/postings.ts reads lists too.
 */
export interface TermSegment {
  /** The id from which its lists count. */
  first: number;
  dictionary: Uint8Array;
  lists: Uint8Array;
}

export const ORDER_BITS = 5;
/** The kernel counts in 16 bits, so later positions of a term in a part are left out. */
export const MOST_POSITIONS = 0xffff;

const HEADER_BYTES = 4;

/** A segment as one buffer, which can be handed to another thread before its parts have ids. */
export function packSegment({ dictionary, lists }: Omit<TermSegment, "first">): Uint8Array<ArrayBuffer> {
  const bytes = new Uint8Array(HEADER_BYTES + dictionary.length + lists.length);
  new DataView(bytes.buffer).setUint32(0, dictionary.length);
  bytes.set(dictionary, HEADER_BYTES);
  bytes.set(lists, HEADER_BYTES + dictionary.length);
  return bytes;
}

export function unpackSegment(bytes: Uint8Array, first: number): TermSegment {
  const end = HEADER_BYTES + new VarintReader(bytes).readHash(HEADER_BYTES);
  return { first, dictionary: bytes.subarray(HEADER_BYTES, end), lists: bytes.subarray(end) };
}

export function damage(): BacktrailError {
  return new BacktrailError("index_damaged", "The full-text index is damaged.");
}

/** Walks a dictionary, or one block of it. */
export class TermCursor {
  /** Its first `length` bytes are the term. */
  term = new Uint8Array(64);
  length = 0;
  /** How many parts hold the term. */
  count = 0;
  /** Where its list lies. */
  start = 0;
  end: number;
  readonly #reader: VarintReader;
  readonly #listBytes: number;

  /** @param start - Where the first term's list starts. */
  constructor(entries: Uint8Array, listBytes: number, start = 0) {
    this.#listBytes = listBytes;
    this.#reader = new VarintReader(entries);
    this.end = start;
  }

  /** Moves to the next term, and tells whether there is one. */
  next(): boolean {
    const reader = this.#reader;
    if (!reader.hasMore) return false;
    const { bytes } = reader;
    const shared = reader.read();
    const length = shared + reader.read();
    if (shared > this.length || reader.at + length - shared > bytes.length) throw damage();
    if (length > this.term.length) this.term = withRoom(this.term, length);
    for (let i = shared; i < length; i++) this.term[i] = bytes[reader.at++] as number;
    this.length = length;
    this.count = reader.read();
    this.start = this.end;
    this.end += reader.read();
    if (this.count > this.end - this.start || this.end > this.#listBytes) throw damage();
    return true;
  }

  /** Below zero if the term sorts before the other, and zero if they are the same. */
  compare(other: Uint8Array, length = other.length): number {
    const { term } = this;
    for (let i = 0, shared = Math.min(this.length, length); i < shared; i++) {
      if (term[i] !== other[i]) return (term[i] as number) - (other[i] as number);
    }
    return this.length - length;
  }
}
