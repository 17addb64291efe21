import { BacktrailError, type SourceCursor, type StreamDescriptor } from "@backtrail/schema";
import { isLaterVersion } from "@backtrail/schema/files";

/** Describes a run of whole lines, or one snapshot of a document. */
export interface DataDescriptor {
  type: "data";
  codec: string;
  /** Goes up when the source is rewritten, and with each snapshot. */
  generation: number;
  /** The number of its first line in that generation, from 0. */
  line: number;
  /** How many bytes of the source it stands for. */
  sourceBytes: number;
  /** The source's modification time, in epoch milliseconds. */
  modifiedAt: number;
  /** The version of the redaction rules that were applied. */
  redaction: string;
  cursor: SourceCursor;
  /** The numbers of lines that were too long to keep. Each is an empty line here. */
  oversized?: number[];
}

/** Loaded on first use, since a search that finds nothing needs none of it. */
export const zlib = () => process.getBuiltinModule("node:zlib");

const ARCHIVE_VERSION = 1;
export const FILE_HEADER_BYTES = 12;
export const FRAME_HEADER_BYTES = 16;
export const FRAME_MAGIC = "BTFR";
const FILE_MAGIC = "BTAR";

export function encodeFileHeader(revision = 0): Buffer {
  const header = Buffer.alloc(FILE_HEADER_BYTES);
  header.write(FILE_MAGIC, "latin1");
  header.writeUInt32LE(ARCHIVE_VERSION, 4);
  header.writeUInt32LE(revision, 8);
  return header;
}

/** Null when the header is damaged. */
export function revisionOf(header: Buffer): number | null {
  return versionOf(header) === ARCHIVE_VERSION ? header.readUInt32LE(8) : null;
}

function versionOf(header: Buffer): number | null {
  const isWhole = header.length >= FILE_HEADER_BYTES && header.toString("latin1", 0, 4) === FILE_MAGIC;
  return isWhole ? header.readUInt32LE(4) : null;
}

/** Refuses a file of a later format. A damaged header is let through, since frames stand alone. */
export function checkFileHeader(header: Buffer, path: string): void {
  const version = versionOf(header);
  if (!isLaterVersion(version, ARCHIVE_VERSION)) return;
  throw new BacktrailError(
    "newer_format",
    `${path} has archive format ${version}, and this Backtrail reads up to ${ARCHIVE_VERSION}. Upgrade Backtrail.`,
  );
}

export function encodeFrame(descriptor: StreamDescriptor | DataDescriptor, payload: Uint8Array): Buffer {
  const json = Buffer.from(JSON.stringify(descriptor));
  const frame = Buffer.allocUnsafe(FRAME_HEADER_BYTES + json.length + payload.length);
  frame.write(FRAME_MAGIC, "latin1");
  frame.writeUInt32LE(json.length, 8);
  frame.writeUInt32LE(payload.length, 12);
  frame.set(json, FRAME_HEADER_BYTES);
  frame.set(payload, FRAME_HEADER_BYTES + json.length);
  frame.writeUInt32LE(zlib().crc32(frame.subarray(8)), 4);
  return frame;
}

/** The length of the frame that starts with `header`, or null if none does. */
export function frameLength(header: Buffer): number | null {
  if (header.length < FRAME_HEADER_BYTES || header.toString("latin1", 0, 4) !== FRAME_MAGIC) return null;
  return FRAME_HEADER_BYTES + header.readUInt32LE(8) + header.readUInt32LE(12);
}

/** Whether the frame that starts with `header` has a payload. One that describes a stream has none. */
export function hasPayload(header: Buffer): boolean {
  return header.readUInt32LE(12) > 0;
}

/** Null when the checksum does not hold, or the descriptor is no JSON. */
export function decodeFrame(
  frame: Buffer,
): { descriptor: StreamDescriptor | DataDescriptor; payload: Buffer } | null {
  if (zlib().crc32(frame.subarray(8)) !== frame.readUInt32LE(4)) return null;
  const payloadStart = FRAME_HEADER_BYTES + frame.readUInt32LE(8);
  try {
    const descriptor = JSON.parse(frame.toString("utf8", FRAME_HEADER_BYTES, payloadStart));
    return descriptor ? { descriptor, payload: frame.subarray(payloadStart) } : null;
  } catch {
    return null;
  }
}
