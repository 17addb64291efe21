import {
  closeSync,
  constants,
  fstatSync,
  ftruncateSync,
  mkdirSync,
  openSync,
  readSync,
  writeSync,
} from "node:fs";
import { dirname } from "node:path";
import type { StreamDescriptor } from "@backtrail/schema";
import { compress } from "./codecs.js";
import {
  checkFileHeader,
  type DataDescriptor,
  encodeFileHeader,
  encodeFrame,
  FILE_HEADER_BYTES,
} from "./format.js";

/** Adds frames to one archive file. The caller holds the writer's lock. */
export class Appender {
  readonly #fd: number;
  #end: number;

  /** @param end - Where the file's last frame ends, or 0. An unfinished append beyond it is dropped. */
  constructor(path: string, end: number) {
    if (end === 0) mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
    this.#fd = openSync(path, constants.O_RDWR | constants.O_CREAT, 0o600);
    this.#end = end;
    try {
      // A sync may have brought a newer release's copy of the file since it was indexed.
      const header = Buffer.alloc(FILE_HEADER_BYTES);
      checkFileHeader(header.subarray(0, readSync(this.#fd, header, 0, header.length, 0)), path);
      if (fstatSync(this.#fd).size > end) ftruncateSync(this.#fd, end);
      if (end === 0) this.#write(encodeFileHeader());
    } catch (error) {
      this.close();
      throw error;
    }
  }

  /** Where the next frame will start. */
  get end(): number {
    return this.#end;
  }

  /** Records what the stream is, or that its source or project has changed. */
  describe(descriptor: StreamDescriptor): void {
    this.#write(encodeFrame(descriptor, new Uint8Array()));
  }

  /** Compresses and adds content that is already redacted. */
  append(descriptor: Omit<DataDescriptor, "type" | "codec">, content: Uint8Array): void {
    const { codec, payload } = compress(content);
    this.#write(encodeFrame({ type: "data", codec, ...descriptor }, payload));
  }

  /** Releases the file. */
  close(): void {
    closeSync(this.#fd);
  }

  #write(bytes: Buffer): void {
    for (let done = 0; done < bytes.length; ) {
      done += writeSync(this.#fd, bytes, done, bytes.length - done, this.#end + done);
    }
    this.#end += bytes.length;
  }
}
