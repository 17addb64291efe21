import { withRoom } from "../bytes/room.js";
import { TermTable } from "../terms/term-table.js";
import { MOST_POSITIONS } from "./segment.js";
import { SegmentWriter, type WrittenSegment } from "./segment-writer.js";

/** Collects the terms of some parts as they stand in their texts, and turns them into a segment. */
export class Inverter {
  /** How many terms it was given. */
  size = 0;
  readonly #table = new TermTable();
  /** The number of each term in turn, with its bits inverted for a whole identifier. */
  #numbers = new Int32Array(2048);
  readonly #parts: { id: number; start: number; isCode: boolean }[] = [];

  /**
   * Parts come in ascending order, counted from 0.
   *
   * @param isCode - Count each whole identifier once. Code repeats them, and their parts still count each time.
   */
  startPart(id: number, isCode = false): void {
    this.#parts.push({ id, start: this.size, isCode });
  }

  /** Adds the term that fills the first `length` bytes. A whole identifier takes no position in the text. */
  add(term: Uint8Array, length: number, hash: number, isWhole: boolean): void {
    const number = this.#table.numberOf(term, length, hash);
    if (this.size === this.#numbers.length) this.#numbers = withRoom(this.#numbers, this.size * 4);
    this.#numbers[this.size++] = isWhole ? ~number : number;
  }

  finish(): WrittenSegment {
    const { bytes, starts } = this.#table;
    const order = this.#table.sorted();
    const firsts = this.#allot(order);
    const ends = firsts.slice();
    const places = this.#sortPlaces(firsts, ends);
    const writer = new SegmentWriter(order.length * 10, this.size * 3);
    for (let i = 0; i < order.length; i++) {
      const number = order[i] as number;
      writePlaces(writer, places, firsts[number] as number, ends[number] as number);
      writer.endTerm(bytes, starts[number] as number, (starts[number + 1] as number) - 1);
    }
    return writer.finish();
  }

  /** For each term, where its places start. */
  #allot(order: Int32Array): Int32Array {
    const numbers = this.#numbers;
    const firsts = new Int32Array(order.length);
    for (let i = 0; i < this.size; i++) {
      const number = numbers[i] as number;
      (firsts[number ^ (number >> 31)] as number) += 2;
    }
    for (let i = 0, start = 0; i < order.length; i++) {
      const room = firsts[order[i] as number] as number;
      firsts[order[i] as number] = start;
      start += room;
    }
    return firsts;
  }

  /** A pair of a part and a position for each term that was given, grouped by term. It moves `ends` on. */
  #sortPlaces(firsts: Int32Array, ends: Int32Array): Int32Array {
    const numbers = this.#numbers;
    const places = new Int32Array(this.size * 2);
    for (const [index, { id, start, isCode }] of this.#parts.entries()) {
      const end = this.#parts[index + 1]?.start ?? this.size;
      for (let i = start, position = 0; i < end; i++) {
        const isWhole = (numbers[i] as number) < 0;
        const number = isWhole ? ~(numbers[i] as number) : (numbers[i] as number);
        const at = ends[number] as number;
        if (isWhole && isCode && at !== firsts[number] && places[at - 2] === id) continue;
        places[at] = id;
        if (!isWhole) places[at + 1] = position++;
        ends[number] = at + 2;
      }
    }
    return places;
  }
}

function writePlaces(writer: SegmentWriter, places: Int32Array, start: number, end: number): void {
  for (let at = start; at < end; ) {
    const part = places[at] as number;
    let count = 0;
    for (let last = 0; at < end && places[at] === part; at += 2) {
      if (count === MOST_POSITIONS) continue;
      count++;
      writer.positions.write((places[at + 1] as number) - last);
      last = places[at + 1] as number;
    }
    writer.addPart(part, count);
  }
}
