const HASH_BYTES = 6;

/** Reads variable-length integers as SQLite writes them: seven bits a byte, with the high bits first. */
export class VarintReader {
  readonly bytes: Uint8Array;
  at: number;

  constructor(bytes: Uint8Array, at = 0) {
    this.bytes = bytes;
    this.at = at;
  }

  get hasMore(): boolean {
    return this.at < this.bytes.length;
  }

  read(): number {
    let value = 0;
    for (;;) {
      const byte = this.bytes[this.at++] ?? 0;
      value = value * 128 + (byte & 127);
      if (byte < 128) return value;
    }
  }

  readSigned(): number {
    const value = this.read();
    return value % 2 === 0 ? value / 2 : -(value + 1) / 2;
  }

  /** A number whose bits are all random, and which a varint would only lengthen. */
  readHash(size = HASH_BYTES): number {
    let value = 0;
    for (let i = 0; i < size; i++) value = value * 256 + (this.bytes[this.at++] ?? 0);
    return value;
  }

  readBytes(size: number): Buffer {
    this.at += size;
    return Buffer.from(this.bytes.buffer, this.bytes.byteOffset + this.at - size, size);
  }
}

/** Writes what {@link VarintReader} reads. */
export class VarintWriter {
  readonly #bytes: number[] = [];

  /** @param value - A whole number that is not negative. */
  write(value: number): void {
    if (value >= 128) this.#writeHigh(Math.floor(value / 128));
    // The conversion to 32 bits keeps the low ones, and is much faster than a remainder.
    this.#bytes.push(value & 127);
  }

  writeSigned(value: number): void {
    this.write(value < 0 ? -value * 2 - 1 : value * 2);
  }

  writeHash(value: number, size = HASH_BYTES): void {
    const high = (value / 2 ** 32) | 0;
    for (let i = size - 1; i >= 0; i--)
      this.#bytes.push((i < 4 ? value >>> (i * 8) : high >>> ((i - 4) * 8)) & 255);
  }

  writeBytes(bytes: Uint8Array): void {
    for (let i = 0; i < bytes.length; i++) this.#bytes.push(bytes[i] as number);
  }

  finish(): Uint8Array {
    return new Uint8Array(this.#bytes);
  }

  #writeHigh(value: number): void {
    if (value >= 128) this.#writeHigh(Math.floor(value / 128));
    this.#bytes.push(128 | (value & 127));
  }
}
