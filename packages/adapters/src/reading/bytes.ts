import { closeSync, openSync, readSync } from "node:fs";

/** A file's content, decompressed if need be. */
export interface ByteSource {
  /** Copies bytes from `position` into `target`. Returns how many: 0 only at the end. */
  read(target: Buffer, position: number): number;
  close(): void;
}

/** Opens a file, as Zstandard when its name ends in `.zst`. */
export function openBytes(path: string, maxDecompressedBytes: number): ByteSource {
  const fd = openSync(path, "r");
  const close = () => closeSync(fd);
  if (!path.endsWith(".zst")) {
    return { read: (target, position) => readSync(fd, target, 0, target.length, position), close };
  }
  let blocks = decompress(fd, path, maxDecompressedBytes);
  let block: Uint8Array = new Uint8Array(0);
  let blockStart = 0;
  const read = (target: Buffer, position: number): number => {
    if (position < blockStart) {
      blocks = decompress(fd, path, maxDecompressedBytes);
      block = new Uint8Array(0);
      blockStart = 0;
    }
    while (position >= blockStart + block.length) {
      const next = blocks.next();
      if (next.done) return 0;
      blockStart += block.length;
      block = next.value;
    }
    const piece = block.subarray(position - blockStart, position - blockStart + target.length);
    target.set(piece);
    return piece.length;
  };
  return { read, close };
}

/** Reads until `target` is full or the source ends, and returns the part that was filled. */
export function readFully(source: ByteSource, target: Buffer, position: number): Buffer {
  let filled = 0;
  while (filled < target.length) {
    const count = source.read(target.subarray(filled), position + filled);
    if (count === 0) break;
    filled += count;
  }
  return target.subarray(0, filled);
}

/** Four bytes can stand for 128 KiB, so small pushes bound what the decoder hands back at once. */
const PUSH_BYTES = 512;

function* decompress(fd: number, path: string, maxBytes: number): Generator<Uint8Array, void> {
  const { Decompress } = process.getBuiltinModule("node:module").createRequire(import.meta.url)(
    "fzstd",
  ) as typeof import("fzstd");
  const ready: Uint8Array[] = [];
  const decoder = new Decompress((block) => ready.push(block));
  let total = 0;
  for (let position = 0, ended = false; !ended; ) {
    // The decoder keeps what it is given, so each read needs its own memory.
    const input = new Uint8Array(64 * 1024);
    const count = readSync(fd, input, 0, input.length, position);
    position += count;
    ended = count === 0;
    for (let at = 0; at < Math.max(count, 1); at += PUSH_BYTES) {
      let failure: Error | undefined;
      try {
        decoder.push(input.subarray(at, Math.min(at + PUSH_BYTES, count)), ended);
      } catch (cause) {
        failure = new Error(`${path} is cut short or is not valid Zstandard data.`, { cause });
      }
      for (const block of ready.splice(0)) {
        total += block.length;
        if (total > maxBytes) throw new Error(`${path} decompresses to more than ${maxBytes} bytes.`);
        yield block;
      }
      if (failure) throw failure;
    }
  }
}
