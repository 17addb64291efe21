export function times<Item>(count: number, make: (index: number) => Item): Item[] {
  return Array.from({ length: count }, (_, index) => make(index));
}

/** Seeded randomness (Mulberry32). A history depends on the order of the draws, so keep that order. */
export class Random {
  #state: number;

  constructor(seed: number) {
    this.#state = seed * 2654435761;
  }

  /** From 0 up to, but not including, 1. */
  next(): number {
    const state = (this.#state + 0x6d2b79f5) | 0;
    this.#state = state;
    let mixed = Math.imul(state ^ (state >>> 15), state | 1);
    mixed ^= mixed + Math.imul(mixed ^ (mixed >>> 7), mixed | 61);
    return ((mixed ^ (mixed >>> 14)) >>> 0) / 2 ** 32;
  }

  chance(probability: number): boolean {
    return this.next() < probability;
  }

  below(limit: number): number {
    return Math.floor(this.next() * limit);
  }

  /** A `bias` above 1 favours the first items. */
  pick<Item>(items: readonly Item[], bias = 1): Item {
    return items[Math.floor(items.length * this.next() ** bias)] as Item;
  }

  /** A log-normal whole number: mostly near `median`, with a long tail. */
  skewed(median: number, sigma: number): number {
    const radius = Math.sqrt(-2 * Math.log(1 - this.next()));
    return Math.ceil(median * Math.exp(sigma * radius * Math.cos(2 * Math.PI * this.next())));
  }

  hex(digits: number): string {
    return times(digits, () => this.below(16).toString(16)).join("");
  }

  uuid(): string {
    return `${this.hex(8)}-${this.hex(4)}-4${this.hex(3)}-a${this.hex(3)}-${this.hex(12)}`;
  }

  base64(bytes: number): string {
    const words = new Uint32Array(Math.ceil(bytes / 4));
    for (let i = 0; i < words.length; i++) words[i] = this.next() * 2 ** 32;
    return Buffer.from(words.buffer).toString("base64");
  }
}
