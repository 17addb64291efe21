import { GolombWriter } from "../bytes/golomb.js";
import { withRoom } from "../bytes/room.js";
import { VarintWriter } from "../bytes/varint.js";
import { ORDER_BITS, type TermSegment } from "./segment.js";

/** A stretch of a dictionary that can be read without what comes before it. */
export interface DictionaryBlock {
  lastTerm: Uint8Array;
  /** Where it ends in the dictionary, and where its last list ends. */
  end: number;
  listsEnd: number;
}

/** A new segment, whose lists count from the part that was called 0. */
export interface WrittenSegment extends Omit<TermSegment, "first"> {
  blocks: DictionaryBlock[];
}

/** A search walks one block of each segment for each word. */
const BLOCK_BYTES = 768;

/** Writes a segment. It is given terms in order, each after its parts and their positions. */
export class SegmentWriter {
  /** The positions of the term in hand. */
  readonly positions = new VarintWriter();
  readonly #dictionary: VarintWriter;
  readonly #lists: VarintWriter;
  readonly #bits: GolombWriter;
  readonly #blocks: DictionaryBlock[] = [];
  /** The last term of the open block. */
  readonly #previous = new VarintWriter();
  #blockStart = 0;
  /** For each part of the term in hand, the ids that were skipped and the repeats. */
  #entries = new Int32Array(16);
  #end = 0;
  #nextPart = 0;
  #gapBits = 0;

  /** The sizes are guesses, which spare copying. */
  constructor(dictionaryBytes: number, listBytes: number) {
    this.#dictionary = new VarintWriter(dictionaryBytes);
    this.#lists = new VarintWriter(listBytes);
    this.#bits = new GolombWriter(this.#lists);
  }

  /** Parts come in ascending order. */
  addPart(part: number, count: number): void {
    if (this.#end === this.#entries.length) this.#entries = withRoom(this.#entries, this.#end + 2);
    const gap = part - this.#nextPart;
    this.#entries[this.#end++] = gap;
    this.#entries[this.#end++] = count - 1;
    this.#nextPart = part + 1;
    this.#gapBits += 32 - Math.clz32(gap);
  }

  /** Ends the list of the term that lies from `start` to `end`. A term that no part holds is left out. */
  endTerm(bytes: Uint8Array, start: number, end: number): void {
    const count = this.#end >> 1;
    if (count === 0) return;
    const size = this.#writeList(count);
    const dictionary = this.#dictionary;
    const previous = this.#previous;
    const most = Math.min(previous.length, end - start);
    let shared = 0;
    while (shared < most && previous.bytes[shared] === bytes[start + shared]) shared++;
    dictionary.write(shared);
    dictionary.write(end - start - shared);
    dictionary.writeBytes(bytes, start + shared, end);
    dictionary.write(count);
    dictionary.write(size);
    previous.length = shared;
    previous.writeBytes(bytes, start + shared, end);
    if (dictionary.length - this.#blockStart >= BLOCK_BYTES) this.#endBlock();
  }

  finish(): WrittenSegment {
    if (this.#previous.length > 0) this.#endBlock();
    return {
      dictionary: this.#dictionary.bytes.subarray(0, this.#dictionary.length),
      lists: this.#lists.bytes.subarray(0, this.#lists.length),
      blocks: this.#blocks,
    };
  }

  /** Returns its size. */
  #writeList(count: number): number {
    const bits = this.#bits;
    const entries = this.#entries;
    const start = this.#lists.length;
    const order = Math.max(((this.#gapBits / count) | 0) - 1, 0);
    bits.writeBits(order, ORDER_BITS);
    for (let i = 0; i < count * 2; i += 2) {
      bits.write(entries[i] as number, order);
      bits.write(entries[i + 1] as number, 0);
    }
    bits.align();
    this.#lists.writeBytes(this.positions.bytes, 0, this.positions.length);
    this.positions.length = 0;
    this.#end = 0;
    this.#nextPart = 0;
    this.#gapBits = 0;
    return this.#lists.length - start;
  }

  #endBlock(): void {
    this.#blockStart = this.#dictionary.length;
    this.#blocks.push({
      lastTerm: this.#previous.finish(),
      end: this.#blockStart,
      listsEnd: this.#lists.length,
    });
    this.#previous.length = 0;
  }
}
