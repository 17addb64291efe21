/**
 * Keeps the `count` highest of the values that it is offered, and any that tie with the lowest of them.
 * Including ties keeps the choice independent of the order of the offers.
 */
export class Highest {
  /** A value below this is not kept, and need not be worked out. It only rises. */
  threshold = -Infinity;
  readonly #count: number;
  #indexes: number[] = [];
  #values: number[] = [];
  #room: number;

  constructor(count: number) {
    this.#count = count;
    this.#room = count * 2;
  }

  /** Returns whether the threshold rose. */
  offer(index: number, value: number): boolean {
    if (value < this.threshold) return false;
    this.#indexes.push(index);
    if (this.#values.push(value) < this.#room) return false;
    this.#prune();
    return true;
  }

  /** In the order of their offers. */
  indexes(): number[] {
    if (this.#values.length > this.#count) this.#prune();
    return this.#indexes;
  }

  #prune(): void {
    const values = this.#values;
    const threshold = new Float64Array(values).sort()[values.length - this.#count] as number;
    this.#indexes = this.#indexes.filter((_, at) => (values[at] as number) >= threshold);
    this.#values = values.filter((value) => value >= threshold);
    this.#room = this.#values.length * 2;
    this.threshold = threshold;
  }
}
