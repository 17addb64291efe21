import { withRoom } from "../bytes/room.js";
import { VarintWriter } from "../bytes/varint.js";

/** Spreads a hash over its high bits. */
const GOLDEN = 0x9e3779b1 | 0;
const FIRST_SLOT_BITS = 10;
/** Up to this many terms are sorted by insertion. */
const FEW = 8;

/** Numbers distinct terms from 0, without making strings of them. */
export class TermTable {
  size = 0;
  /** Where each term starts in `bytes`, and where the last one ends. A zero follows each. */
  starts = new Int32Array(1 << FIRST_SLOT_BITS);
  readonly #pool = new VarintWriter(8 << FIRST_SLOT_BITS);
  /** Pairs of a hash and one more than a term's number. */
  #slots = new Int32Array(2 << FIRST_SLOT_BITS);
  #shift = 32 - FIRST_SLOT_BITS;

  get bytes(): Uint8Array {
    return this.#pool.bytes;
  }

  /** The number of the term that fills the first `length` bytes. */
  numberOf(term: Uint8Array, length: number, hash: number): number {
    const slots = this.#slots;
    const { bytes } = this.#pool;
    for (
      let slot = (Math.imul(hash, GOLDEN) >>> this.#shift) << 1;
      ;
      slot = (slot + 2) & (slots.length - 1)
    ) {
      const number = (slots[slot + 1] as number) - 1;
      if (number < 0) return this.#add(term, length, hash, slot);
      if (slots[slot] !== hash) continue;
      const start = this.starts[number] as number;
      let same = 0;
      while (same < length && bytes[start + same] === term[same]) same++;
      if (same === length && bytes[start + length] === 0) return number;
    }
  }

  /** The terms' numbers, in the order of their bytes. */
  sorted(): Int32Array {
    const order = new Int32Array(this.size);
    for (let i = 0; i < order.length; i++) order[i] = i;
    sortTerms(this.bytes, this.starts, order, 0, order.length, 0);
    return order;
  }

  #add(term: Uint8Array, length: number, hash: number, slot: number): number {
    this.#pool.writeBytes(term, 0, length);
    this.#pool.writeByte(0);
    this.#slots[slot] = hash;
    this.#slots[slot + 1] = ++this.size;
    if (this.size * 4 > this.#slots.length) this.#grow();
    this.starts[this.size] = this.#pool.length;
    return this.size - 1;
  }

  #grow(): void {
    const old = this.#slots;
    const slots = new Int32Array(old.length * 4);
    this.#shift -= 2;
    for (let from = 0; from < old.length; from += 2) {
      if (old[from + 1] === 0) continue;
      let slot = (Math.imul(old[from] as number, GOLDEN) >>> this.#shift) << 1;
      while (slots[slot + 1] !== 0) slot = (slot + 2) & (slots.length - 1);
      slots[slot] = old[from] as number;
      slots[slot + 1] = old[from + 1] as number;
    }
    this.#slots = slots;
    this.starts = withRoom(this.starts, slots.length / 4 + 2);
  }
}

/** A three-way radix quicksort of distinct terms that agree in their first `depth` bytes. */
function sortTerms(
  bytes: Uint8Array,
  starts: Int32Array,
  order: Int32Array,
  from: number,
  to: number,
  depth: number,
): void {
  for (; to - from > FEW; depth++) {
    const pivot = bytes[(starts[order[(from + to) >> 1] as number] as number) + depth] as number;
    let below = from;
    let above = to;
    for (let at = from; at < above; ) {
      const term = order[at] as number;
      const byte = bytes[(starts[term] as number) + depth] as number;
      if (byte > pivot) {
        order[at] = order[--above] as number;
        order[above] = term;
      } else if (byte < pivot) {
        order[at++] = order[below] as number;
        order[below++] = term;
      } else at++;
    }
    sortTerms(bytes, starts, order, from, below, depth);
    sortTerms(bytes, starts, order, above, to, depth);
    from = below;
    to = above;
  }
  for (let next = from + 1; next < to; next++) {
    const term = order[next] as number;
    let at = next;
    for (; at > from; at--) {
      let own = (starts[term] as number) + depth;
      let other = (starts[order[at - 1] as number] as number) + depth;
      for (; bytes[own] === bytes[other]; own++) other++;
      if ((bytes[own] as number) > (bytes[other] as number)) break;
      order[at] = order[at - 1] as number;
    }
    order[at] = term;
  }
}
