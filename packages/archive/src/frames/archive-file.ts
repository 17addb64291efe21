import type { StreamDescriptor } from "@backtrail/schema";
import { compress } from "./codecs.js";
import { frameContent } from "./data-frame.js";
import {
  checkFileHeader,
  type DataDescriptor,
  encodeFileHeader,
  encodeFrame,
  FILE_HEADER_BYTES,
  FRAME_HEADER_BYTES,
  revisionOf,
} from "./format.js";
import { stretchesOf } from "./read.js";

/** A stretch of an archive file, with its bytes as they are stored. An `unknown` frame is a later release's. */
export type StoredFrame = { bytes: Buffer } & (
  | { type: "stream"; descriptor: StreamDescriptor }
  | { type: "data"; descriptor: DataDescriptor; content(): Buffer }
  | { type: "damaged" | "unknown" }
);

/** A frame with content. */
export type DataFrame = Extract<StoredFrame, { type: "data" }>;

/** A whole archive file in memory, still compressed: for checking it, merging it and writing it anew. */
export class ArchiveFile {
  /** Goes up when a file is rewritten. */
  readonly revision: number;
  /** In the order of the file. */
  readonly frames: readonly StoredFrame[];
  /** `unfinished` when it ends in mid-frame, `damaged` when its header or a checksum does not hold. */
  readonly state: "whole" | "unfinished" | "damaged";

  constructor(revision: number, frames: readonly StoredFrame[], state: ArchiveFile["state"] = "whole") {
    this.revision = revision;
    this.frames = frames;
    this.state = state;
  }

  /**
   * @param name - What errors call the file.
   * @throws `BacktrailError` `newer_format`.
   */
  static parse(bytes: Buffer, name: string): ArchiveFile {
    checkFileHeader(bytes, name);
    const frames: StoredFrame[] = [];
    let read = FILE_HEADER_BYTES;
    for (const { offset, end, frame } of stretchesOf(
      (at, size) => bytes.subarray(at, at + size),
      bytes.length,
    )) {
      const stored = { bytes: bytes.subarray(offset, end) };
      if (!frame) frames.push({ ...stored, type: "damaged" });
      else if (frame.descriptor.type === "stream")
        frames.push({ ...stored, type: "stream", descriptor: frame.descriptor });
      else if (frame.descriptor.type === "data")
        frames.push(dataFrame(stored.bytes, frame.descriptor, frame.payload, name));
      else frames.push({ ...stored, type: "unknown" });
      read = end;
    }
    const revision = revisionOf(bytes);
    const isDamaged =
      (revision === null && bytes.length >= FILE_HEADER_BYTES) ||
      frames.some(({ type }) => type === "damaged");
    return new ArchiveFile(
      revision ?? 0,
      frames,
      isDamaged ? "damaged" : read === bytes.length ? "whole" : "unfinished",
    );
  }

  /** A frame that says what the stream is. */
  static streamFrame(descriptor: StreamDescriptor): StoredFrame {
    return { type: "stream", descriptor, bytes: encodeFrame(descriptor, new Uint8Array()) };
  }

  /** A frame that holds this content. */
  static dataFrame(described: DataDescriptor, content: Buffer): StoredFrame {
    const { codec, payload } = compress(content);
    const descriptor = { ...described, codec };
    return dataFrame(encodeFrame(descriptor, payload), descriptor, Buffer.from(payload), "A new frame");
  }

  /** Takes the place of damaged bytes, which may hold anything. Readers still see that something is missing. */
  static gap(): StoredFrame {
    return { type: "damaged", bytes: Buffer.alloc(FRAME_HEADER_BYTES) };
  }

  /** What the file last said of its stream. */
  get stream(): StreamDescriptor | undefined {
    return this.frames.findLast((frame) => frame.type === "stream")?.descriptor;
  }

  /** The frames that hold content. */
  get data(): DataFrame[] {
    return this.frames.filter((frame) => frame.type === "data");
  }

  /** The length of {@link encode}'s result. */
  get size(): number {
    return this.frames.reduce((sum, { bytes }) => sum + bytes.length, FILE_HEADER_BYTES);
  }

  /** The file's bytes, without an unfinished end. */
  encode(): Buffer {
    return Buffer.concat([encodeFileHeader(this.revision), ...this.frames.map(({ bytes }) => bytes)]);
  }
}

/** Its content is unpacked anew each time, so that a large file is never held unpacked. */
function dataFrame(bytes: Buffer, descriptor: DataDescriptor, payload: Buffer, name: string): StoredFrame {
  return {
    type: "data",
    bytes,
    descriptor,
    content: () => frameContent(descriptor, payload, name).content(),
  };
}
