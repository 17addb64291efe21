import { BacktrailError } from "@backtrail/schema";
import { type SplitContent, splitRuns } from "./base64-runs.js";
import { type DataDescriptor, zlib } from "./format.js";

const SHORTEST_COMPRESSED = 256;
const MAX_DECODED_BYTES = 512 * 2 ** 20;

/** Chooses a codec for a frame's content. docs/data-formats.md describes each. */
export function compress(content: Uint8Array): { codec: string; payload: Uint8Array } {
  if (content.length < SHORTEST_COMPRESSED) return { codec: "none", payload: content };
  const split = splitRuns(Buffer.from(content.buffer, content.byteOffset, content.length));
  if (!split) return { codec: "brotli", payload: toBrotli(content) };
  const head = [split.binary.length, split.table.length / 3, ...split.table].flatMap((each) => varint(each));
  return {
    codec: "brotli+base64",
    payload: Buffer.concat([Buffer.from(head), split.binary, toBrotli(split.rest)]),
  };
}

/**
 * A frame's content, with its runs of base64 still apart.
 *
 * @param share - Unpack only about this much of the text, from its start.
 */
export function decompress(
  { codec, sourceBytes }: DataDescriptor,
  payload: Buffer,
  path: string,
  share = 1,
): SplitContent {
  const plain = { table: [], binary: payload.subarray(0, 0) };
  if (codec === "none") return { ...plain, rest: payload };
  if (codec === "brotli") return { ...plain, rest: fromBrotli(payload, sourceBytes, share, path) };
  if (codec !== "brotli+base64") {
    throw new BacktrailError("newer_format", `${path} uses the codec "${codec}". Upgrade Backtrail.`);
  }
  let at = 0;
  const readVarint = () => {
    for (let value = 0; ; ) {
      const byte = payload[at++] ?? 0;
      value = value * 128 + (byte & 127);
      if (byte < 128) return value;
    }
  };
  const binaryLength = readVarint();
  const table: number[] = [];
  for (let left = readVarint() * 3; left > 0; left--) table.push(readVarint());
  const binary = payload.subarray(at, at + binaryLength);
  return {
    table,
    binary,
    rest: fromBrotli(payload.subarray(at + binaryLength), sourceBytes - binaryLength, share, path),
  };
}

/** Seven bits a byte, with the high bits first. Every byte but the last has its top bit set. */
function varint(value: number, flag = 0): number[] {
  return [...(value >= 128 ? varint(Math.floor(value / 128), 128) : []), flag | (value & 127)];
}

function toBrotli(content: Uint8Array): Buffer {
  const { brotliCompressSync, constants } = zlib();
  const params = { [constants.BROTLI_PARAM_QUALITY]: 1, [constants.BROTLI_PARAM_SIZE_HINT]: content.length };
  return brotliCompressSync(content, { params, chunkSize: 64 * 1024 });
}

/** @param expected - About how large the result is, so that one buffer will hold it. */
function fromBrotli(payload: Buffer, expected: number, share: number, path: string): Buffer {
  const { brotliDecompressSync, constants } = zlib();
  const options = {
    chunkSize: Math.min(Math.max(expected, 0) + 1024, 2 ** 26),
    maxOutputLength: MAX_DECODED_BYTES,
  };
  try {
    if (share >= 1) return brotliDecompressSync(payload, options);
    const start = payload.subarray(0, Math.ceil(payload.length * share));
    return brotliDecompressSync(start, { ...options, finishFlush: constants.BROTLI_OPERATION_FLUSH });
  } catch (cause) {
    const message = `${path} has a frame that cannot be unpacked, or that unpacks to more than 512 MiB.`;
    throw new BacktrailError("damaged_file", message, { cause });
  }
}
