import { closeSync, fstatSync, openSync, readSync } from "node:fs";
import { type FrameContent, frameContent } from "./data-frame.js";
import {
  checkFileHeader,
  type DataDescriptor,
  decodeFrame,
  FILE_HEADER_BYTES,
  FRAME_HEADER_BYTES,
  FRAME_MAGIC,
  frameLength,
  type StreamDescriptor,
} from "./format.js";

/** A stretch of an archive file, from `offset` up to `end`. */
export type Frame = { offset: number; end: number } & (
  | { type: "stream"; descriptor: StreamDescriptor }
  | ({ type: "data"; descriptor: DataDescriptor } & FrameContent)
  | { type: "damaged" }
);

const SEARCH_BYTES = 2 ** 20;

/**
 * Yields the frames of a file, from the frame at `from`. Damage costs only the frames that it touches.
 * Bytes after the last whole frame are an unfinished append, and are not yielded.
 */
export function* readFrames(path: string, from = 0): Generator<Frame> {
  const fd = openSync(path, "r");
  try {
    const { size } = fstatSync(fd);
    checkFileHeader(readAt(fd, 0, FILE_HEADER_BYTES), path);
    let offset = Math.max(from, FILE_HEADER_BYTES);
    while (offset < size) {
      const length = frameLength(readAt(fd, offset, FRAME_HEADER_BYTES));
      const isWhole = length !== null && offset + length <= size;
      const frame = isWhole ? decodeFrame(readAt(fd, offset, length)) : null;
      const end = frame && length ? offset + length : nextFrameStart(fd, offset + 1, size);
      if (!frame) {
        const isUnfinished =
          end === size && !isWhole && (length !== null || size - offset < FRAME_HEADER_BYTES);
        if (!isUnfinished) yield { type: "damaged", offset, end };
      } else if (frame.descriptor.type === "stream") {
        yield { type: "stream", offset, end, descriptor: frame.descriptor };
      } else if (frame.descriptor.type === "data") {
        const { descriptor, payload } = frame;
        yield { type: "data", offset, end, descriptor, ...frameContent(descriptor, payload, path) };
      }
      offset = end;
    }
  } finally {
    closeSync(fd);
  }
}

function readAt(fd: number, offset: number, length: number): Buffer {
  const buffer = Buffer.allocUnsafe(length);
  return buffer.subarray(0, readSync(fd, buffer, 0, length, offset));
}

function nextFrameStart(fd: number, from: number, size: number): number {
  for (let offset = from; offset < size; offset += SEARCH_BYTES) {
    const found = readAt(fd, offset, SEARCH_BYTES + FRAME_MAGIC.length).indexOf(FRAME_MAGIC, 0, "latin1");
    if (found >= 0) return offset + found;
  }
  return size;
}
