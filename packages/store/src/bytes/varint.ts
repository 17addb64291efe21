import { withRoom } from "./room.js";

const HASH_BYTES = 6;
/** Fewer bytes than this are copied faster one by one than by a call. */
const SHORT_COPY = 48;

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
  /** What was written, and room after it. */
  bytes: Uint8Array<ArrayBuffer>;
  length = 0;

  constructor(room = 64) {
    this.bytes = new Uint8Array(room);
  }

  /** @param value - A whole number that is not negative. */
  write(value: number): void {
    if (value >= 128) this.#writeHigh(Math.floor(value / 128));
    // The conversion to 32 bits keeps the low ones, and is much faster than a remainder.
    this.writeByte(value & 127);
  }

  writeSigned(value: number): void {
    this.write(value < 0 ? -value * 2 - 1 : value * 2);
  }

  writeHash(value: number, size = HASH_BYTES): void {
    const high = (value / 2 ** 32) | 0;
    for (let i = size - 1; i >= 0; i--) this.writeByte(i < 4 ? value >>> (i * 8) : high >>> ((i - 4) * 8));
  }

  /** Writes the low eight bits. */
  writeByte(value: number): void {
    if (this.length === this.bytes.length) this.bytes = withRoom(this.bytes, this.length + 1);
    this.bytes[this.length++] = value;
  }

  writeBytes(source: Uint8Array, start = 0, end = source.length): void {
    const at = this.length - start;
    this.length = at + end;
    if (this.length > this.bytes.length) this.bytes = withRoom(this.bytes, this.length);
    const { bytes } = this;
    if (end - start >= SHORT_COPY) bytes.set(source.subarray(start, end), at + start);
    else for (let i = start; i < end; i++) bytes[at + i] = source[i] as number;
  }

  /** A copy of what was written. */
  finish(): Uint8Array<ArrayBuffer> {
    return this.bytes.slice(0, this.length);
  }

  #writeHigh(value: number): void {
    if (value >= 128) this.#writeHigh(Math.floor(value / 128));
    this.writeByte(128 | value);
  }
}
