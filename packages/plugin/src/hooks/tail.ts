import { closeSync, openSync, readSync } from "node:fs";
import { statOf } from "@backtrail/schema/files";

/** The end of a file. Empty for one that cannot be read, and for a pipe, which could keep the hook waiting. */
export function tailOf(file: string, most: number): Buffer {
  const stats = statOf(file);
  if (!stats?.isFile()) return Buffer.alloc(0);
  let descriptor: number | undefined;
  try {
    descriptor = openSync(file, "r");
    const bytes = Buffer.allocUnsafe(Math.min(stats.size, most));
    return bytes.subarray(0, readSync(descriptor, bytes, 0, bytes.length, stats.size - bytes.length));
  } catch {
    return Buffer.alloc(0);
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
}
