import { BacktrailError } from "@backtrail/schema";
import { VarintReader } from "../bytes/varint.js";

/*
 * A term segment is the inverted index of a range of parts. It never changes, but is replaced by merging.
 *
 * Its dictionary has an entry for each term, in the order of their bytes: how many bytes it shares with the term
 * before, how many follow, those bytes, how many parts hold it, and the size of its list. The numbers are varints.
 *
 * The lists lie end to end in the same order. ../../kernel/lists.ts describes one.
 */
export interface TermSegment {
  /** The id from which its lists count. */
  first: number;
  dictionaryBytes: number;
  listBytes: number;
  /** Writes its dictionary, and then its lists. */
  copyTo(bytes: Uint8Array): void;
}

/** A stretch of a dictionary that can be read without what comes before it. */
export interface DictionaryBlock {
  lastTerm: Uint8Array;
  /** Where it ends in the dictionary, and where its last list ends. */
  end: number;
  listsEnd: number;
}

/** A new segment. */
export interface WrittenSegment {
  dictionary: Uint8Array;
  lists: Uint8Array;
  blocks: DictionaryBlock[];
}

const HEADER_BYTES = 4;

/** A segment as one buffer, which can be handed to another thread before its parts have ids. */
export function packSegment({ dictionary, lists }: WrittenSegment): Uint8Array<ArrayBuffer> {
  const bytes = new Uint8Array(HEADER_BYTES + dictionary.length + lists.length);
  new DataView(bytes.buffer).setUint32(0, dictionary.length);
  copyBytes(dictionary, bytes, HEADER_BYTES);
  copyBytes(lists, bytes, HEADER_BYTES + dictionary.length);
  return bytes;
}

export function unpackSegment(packed: Uint8Array, first: number): TermSegment {
  const dictionaryBytes = new VarintReader(packed).readHash(HEADER_BYTES);
  const body = packed.subarray(HEADER_BYTES);
  return {
    first,
    dictionaryBytes,
    listBytes: body.length - dictionaryBytes,
    copyTo: (bytes) => copyBytes(body, bytes, 0),
  };
}

/** `set` copies to and from the kernel's shared memory one byte at a time. */
export function copyBytes(from: Uint8Array, to: Uint8Array, at: number): void {
  Buffer.prototype.copy.call(from, to, at);
}

export function damage(): BacktrailError {
  return new BacktrailError("index_damaged", "The full-text index is damaged.");
}

/** Walks a block of a dictionary. */
export class TermCursor {
  /** Its first `length` bytes are the term. */
  term = Buffer.alloc(64);
  length = 0;
  /** How many parts hold the term. */
  count = 0;
  /** Where its list lies. */
  start = 0;
  end: number;
  readonly #reader: VarintReader;
  readonly #listBytes: number;

  /** @param start - Where the first term's list starts. */
  constructor(entries: Uint8Array, listBytes: number, start: number) {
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
    if (length > this.term.length) this.term = Buffer.concat([this.term], length * 2);
    for (let i = shared; i < length; i++) this.term[i] = bytes[reader.at++] as number;
    this.length = length;
    this.count = reader.read();
    this.start = this.end;
    this.end += reader.read();
    if (this.count > this.end - this.start || this.end > this.#listBytes) throw damage();
    return true;
  }

  /** Below zero if the term sorts before the other, and zero if they are the same. */
  compare(other: Uint8Array): number {
    const { term } = this;
    const { length } = other;
    for (let i = 0, shared = Math.min(this.length, length); i < shared; i++) {
      if (term[i] !== other[i]) return (term[i] as number) - (other[i] as number);
    }
    return this.length - length;
  }
}
