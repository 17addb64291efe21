import { GolombReader } from "../bytes/golomb.js";
import { VarintWriter } from "../bytes/varint.js";
import { damage, ORDER_BITS, TermCursor, type TermSegment } from "./segment.js";
import { SegmentWriter, type WrittenSegment } from "./segment-writer.js";

/** This many bytes of a term fit in a double, and mostly settle a comparison. */
const KEY_BYTES = 6;

/** One segment of a merge. */
class Input {
  readonly cursor: TermCursor;
  /** The start of its term as a number, or infinity after the last. */
  key = 0;
  readonly #lists: Uint8Array;
  readonly #bits: GolombReader;
  readonly #offset: number;

  /** @param offset - What to add to its parts. */
  constructor({ dictionary, lists }: TermSegment, offset: number) {
    this.cursor = new TermCursor(dictionary, lists.length);
    this.#lists = lists;
    this.#bits = new GolombReader(lists);
    this.#offset = offset;
    this.advance();
  }

  advance(): void {
    const { cursor } = this;
    let key = cursor.next() ? 0 : Infinity;
    for (let i = 0; i < KEY_BYTES; i++)
      key = key * 256 + (i < cursor.length ? (cursor.term[i] as number) : 0);
    this.key = key;
  }

  /** Hands its term's parts and positions to a writer, but for the parts that `removed` marks. */
  copyList(writer: SegmentWriter, removed: Uint8Array): void {
    const { count, start, end } = this.cursor;
    const bits = this.#bits;
    /** Pairs of how many positions to keep, and how many to leave out after them. */
    let cuts: number[] | undefined;
    bits.seek(start);
    const order = bits.readBits(ORDER_BITS);
    for (let i = 0, part = this.#offset - 1, kept = 0; i < count; i++) {
      part += bits.read(order) + 1;
      const positions = bits.read(0) + 1;
      if (part < removed.length && removed[part] === 1) {
        cuts ??= [];
        cuts.push(kept, positions);
        kept = 0;
      } else {
        writer.addPart(part, positions);
        kept += positions;
      }
    }
    let from = bits.at;
    for (let i = 0; cuts && i < cuts.length; i += 2) {
      const to = this.#skipPositions(from, cuts[i] as number);
      writer.positions.writeBytes(this.#lists, from, to);
      from = this.#skipPositions(to, cuts[i + 1] as number);
    }
    if (from > end) throw damage();
    writer.positions.writeBytes(this.#lists, from, end);
  }

  #skipPositions(from: number, count: number): number {
    const lists = this.#lists;
    let at = from;
    // Each ends in a byte without the high bit.
    for (let left = count; left > 0; at++) left -= 1 - ((lists[at] as number) >> 7);
    return at;
  }
}

/** Finds the input with the least term, and of equals the oldest, by a tournament. */
class Tournament {
  readonly #inputs: Input[];
  /** A binary tree of the winners' indexes, with its root at 1 and the inputs as its leaves. */
  readonly #tree: Int32Array;

  constructor(inputs: Input[]) {
    this.#inputs = inputs;
    this.#tree = new Int32Array(inputs.length * 2);
    for (let i = 0; i < inputs.length; i++) this.#tree[inputs.length + i] = i;
    for (let node = inputs.length - 1; node > 0; node--) this.#play(node);
  }

  get winner(): Input {
    return this.#inputs[this.#tree[1] as number] as Input;
  }

  /** Moves the winner to its next term. */
  advance(): void {
    this.winner.advance();
    for (let node = (this.#inputs.length + (this.#tree[1] as number)) >> 1; node > 0; node >>= 1)
      this.#play(node);
  }

  #play(node: number): void {
    const left = this.#tree[node * 2] as number;
    const right = this.#tree[node * 2 + 1] as number;
    const a = this.#inputs[left] as Input;
    const b = this.#inputs[right] as Input;
    let isLeft = a.key < b.key;
    if (a.key === b.key) {
      const isLong = a.cursor.length > KEY_BYTES || b.cursor.length > KEY_BYTES;
      isLeft = ((isLong ? a.cursor.compare(b.cursor.term, b.cursor.length) : 0) || left - right) < 0;
    }
    this.#tree[node] = isLeft ? left : right;
  }
}

/**
 * Makes one segment of several that follow one another. It counts from where the first does.
 *
 * @param removedParts - Parts to leave out, in ascending order. A term that only they hold goes with them.
 */
export function mergeSegments(
  segments: readonly TermSegment[],
  removedParts: readonly number[] = [],
): WrittenSegment {
  const first = segments[0]?.first ?? 0;
  const removed = new Uint8Array((removedParts.at(-1) ?? first - 1) + 1 - first);
  for (const part of removedParts) removed[part - first] = 1;
  const total = (key: "dictionary" | "lists") => segments.reduce((sum, each) => sum + each[key].length, 0);
  // Parts lie further apart in the merged lists, which takes more bits.
  const writer = new SegmentWriter(total("dictionary"), Math.ceil(total("lists") * 1.25));
  const inputs = new Tournament(segments.map((segment) => new Input(segment, segment.first - first)));
  const term = new VarintWriter();
  while (inputs.winner.key < Infinity) {
    const { key, cursor } = inputs.winner;
    term.length = 0;
    term.writeBytes(cursor.term, 0, cursor.length);
    do {
      inputs.winner.copyList(writer, removed);
      inputs.advance();
    } while (inputs.winner.key === key && inputs.winner.cursor.compare(term.bytes, term.length) === 0);
    writer.endTerm(term.bytes, 0, term.length);
  }
  return writer.finish();
}
