import type { VarintWriter } from "./varint.js";

/*
 * Exponential Golomb codes, packed from each byte's lowest bit. A code of order `k` for `n` takes `n + 2^k`, and holds
 * a zero for each bit that it has beyond `k + 1`, a one, and then its bits but the highest. Numbers are below 2^30.
 */

/** How many bits fit in 32, however far into a byte they start. */
const MOST_AT_ONCE = 24;

/** Writes bits after what a writer holds. `align` must come before that writer's next use. */
export class GolombWriter {
  readonly #into: VarintWriter;
  #pending = 0;
  #used = 0;

  constructor(into: VarintWriter) {
    this.#into = into;
  }

  write(value: number, order: number): void {
    const shifted = value + (1 << order);
    const width = 31 - Math.clz32(shifted);
    const zeros = width - order;
    const marked = ((shifted - (1 << width)) << 1) | 1;
    if (zeros + width < MOST_AT_ONCE) this.#put(marked << zeros, zeros + width + 1);
    else {
      this.writeBits(0, zeros);
      this.writeBits(marked, width + 1);
    }
  }

  writeBits(bits: number, count: number): void {
    this.#put(bits & ((1 << MOST_AT_ONCE) - 1), Math.min(count, MOST_AT_ONCE));
    if (count > MOST_AT_ONCE) this.#put(bits >>> MOST_AT_ONCE, count - MOST_AT_ONCE);
  }

  /** Fills up the last byte. */
  align(): void {
    this.#put(0, -this.#used & 7);
  }

  #put(bits: number, count: number): void {
    let pending = this.#pending | (bits << this.#used);
    let used = this.#used + count;
    for (; used >= 8; used -= 8) {
      this.#into.writeByte(pending);
      pending >>= 8;
    }
    this.#pending = pending;
    this.#used = used;
  }
}

/** Reads what {@link GolombWriter} wrote. Past the end there are zeros. */
export class GolombReader {
  /** The first byte of which no bit was read. */
  at = 0;
  readonly #bytes: Uint8Array;
  #pending = 0;
  #left = 0;

  constructor(bytes: Uint8Array) {
    this.#bytes = bytes;
  }

  seek(at: number): void {
    this.at = at;
    this.#pending = 0;
    this.#left = 0;
  }

  read(order: number): number {
    let width = order;
    while (this.#pending === 0 && width < 32) {
      width += this.#left;
      this.#pending = this.#bytes[this.at++] ?? 0;
      this.#left = 8;
    }
    const zeros = 31 - Math.clz32(this.#pending & -this.#pending);
    this.#pending >>= zeros + 1;
    this.#left -= zeros + 1;
    width += zeros;
    return (1 << width) + this.readBits(width) - (1 << order);
  }

  readBits(count: number): number {
    if (count > MOST_AT_ONCE)
      return this.readBits(MOST_AT_ONCE) | (this.readBits(count - MOST_AT_ONCE) << MOST_AT_ONCE);
    let pending = this.#pending;
    let left = this.#left;
    for (; left < count; left += 8) pending |= (this.#bytes[this.at++] ?? 0) << left;
    this.#pending = pending >> count;
    this.#left = left - count;
    return pending & ((1 << count) - 1);
  }
}
