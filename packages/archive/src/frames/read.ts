import { closeSync, fstatSync, openSync, readSync } from "node:fs";
import type { StreamDescriptor } from "@backtrail/schema";
import { type FrameContent, frameContent } from "./data-frame.js";
import {
  checkFileHeader,
  type DataDescriptor,
  decodeFrame,
  FILE_HEADER_BYTES,
  FRAME_HEADER_BYTES,
  FRAME_MAGIC,
  frameLength,
  hasPayload,
} from "./format.js";

/** A stretch of an archive file, from `offset` up to `end`. */
export type Frame = { offset: number; end: number } & (
  | { type: "stream"; descriptor: StreamDescriptor }
  | ({ type: "data"; descriptor: DataDescriptor } & FrameContent)
  | { type: "damaged" }
);

/** Gives bytes of a file, wherever it is kept. */
export type ReadAt = (offset: number, length: number) => Buffer;

const SEARCH_BYTES = 2 ** 20;

/**
 * Yields the frames of a file, from the frame at `from`. Damage costs only the frames that it touches.
 * Bytes after the last whole frame are an unfinished append, and are not yielded.
 */
export function* readFrames(path: string, from = 0): Generator<Frame> {
  const fd = openSync(path, "r");
  const readAt = readerOf(fd);
  try {
    checkFileHeader(readAt(0, FILE_HEADER_BYTES), path);
    for (const { offset, end, frame } of stretchesOf(readAt, fstatSync(fd).size, from)) {
      if (!frame) yield { type: "damaged", offset, end };
      else if (frame.descriptor.type === "stream") {
        yield { type: "stream", offset, end, descriptor: frame.descriptor };
      } else if (frame.descriptor.type === "data") {
        const { descriptor, payload } = frame;
        yield { type: "data", offset, end, descriptor, ...frameContent(descriptor, payload, path) };
      }
    }
  } finally {
    closeSync(fd);
  }
}

/** Every description of the stream in a file. Payloads are stepped over unread, unless the file is damaged. */
export function readDescriptions(path: string): StreamDescriptor[] {
  const fd = openSync(path, "r");
  const readAt = readerOf(fd);
  const found: StreamDescriptor[] = [];
  try {
    checkFileHeader(readAt(0, FILE_HEADER_BYTES), path);
    const { size } = fstatSync(fd);
    for (let offset = FILE_HEADER_BYTES; offset < size; ) {
      const header = readAt(offset, FRAME_HEADER_BYTES);
      const length = frameLength(header);
      if (length === null || offset + length > size)
        return [...readFrames(path)].flatMap((frame) => (frame.type === "stream" ? frame.descriptor : []));
      const frame = hasPayload(header) ? null : decodeFrame(readAt(offset, length));
      if (frame?.descriptor.type === "stream") found.push(frame.descriptor);
      offset += length;
    }
    return found;
  } finally {
    closeSync(fd);
  }
}

export function readerOf(fd: number): ReadAt {
  return (offset, length) => {
    const buffer = Buffer.allocUnsafe(length);
    return buffer.subarray(0, readSync(fd, buffer, 0, length, offset));
  };
}

/** Splits a file into frames and, where `frame` is null, damage. */
export function* stretchesOf(
  readAt: ReadAt,
  size: number,
  from = 0,
): Generator<{ offset: number; end: number; frame: ReturnType<typeof decodeFrame> }> {
  for (let offset = Math.max(from, FILE_HEADER_BYTES); offset < size; ) {
    const length = frameLength(readAt(offset, FRAME_HEADER_BYTES));
    const isWhole = length !== null && offset + length <= size;
    const frame = isWhole ? decodeFrame(readAt(offset, length)) : null;
    const end = frame && length ? offset + length : nextFrameStart(readAt, offset + 1, size);
    const isUnfinished = end === size && !isWhole && (length !== null || size - offset < FRAME_HEADER_BYTES);
    if (!isUnfinished) yield { offset, end, frame };
    offset = end;
  }
}

function nextFrameStart(readAt: ReadAt, from: number, size: number): number {
  for (let offset = from; offset < size; offset += SEARCH_BYTES) {
    const found = readAt(offset, SEARCH_BYTES + FRAME_MAGIC.length).indexOf(FRAME_MAGIC, 0, "latin1");
    if (found >= 0) return offset + found;
  }
  return size;
}
