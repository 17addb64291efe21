import { closeSync, openSync, readSync } from "node:fs";
import { decodeText, encodingOf } from "@backtrail/schema/files";
import type { ChangedFile } from "./survey.js";

const HEAD_BYTES = 64;
const TAIL_BYTES = 1024;

/** A warning for each file that another tool has saved in a way that leaves no line to read. */
export function misshapenFiles(files: readonly ChangedFile[]): string[] {
  return files.flatMap(({ path, size }) => {
    const fault = path.endsWith(".jsonl") ? faultOf(path, size) : undefined;
    return fault
      ? `${path} ${fault}, so its records cannot be read. Save it as UTF-8 with one JSON object on each line.`
      : [];
  });
}

function faultOf(path: string, size: number): string | undefined {
  const [start, tail] = endsOf(path, size);
  const head = decodeText(start);
  // Lines are found and addressed by their bytes, so a transcript cannot be decoded as a whole.
  if (encodingOf(start) !== "utf-8" || head.startsWith('{\0"\0')) return "is UTF-16";
  if (/^\s*\[\s*\{/.test(head)) return "is one JSON array";
  if (/^\{\r?\n/.test(head)) return "is indented JSON";
  if (/\}\r+(?:\{|$)/.test(tail) && !tail.includes("\n")) return "ends its lines with carriage returns only";
  return undefined;
}

function endsOf(path: string, size: number): [head: Buffer, tail: string] {
  const buffer = Buffer.allocUnsafe(TAIL_BYTES);
  let fd: number | undefined;
  try {
    fd = openSync(path, "r");
    const head = Buffer.from(buffer.subarray(0, readSync(fd, buffer, 0, HEAD_BYTES, 0)));
    const count = readSync(fd, buffer, 0, TAIL_BYTES, Math.max(size - TAIL_BYTES, 0));
    return [head, buffer.toString("utf8", 0, count)];
  } catch {
    // The adapter reports a file that cannot be read, so nothing is reported here.
    return [Buffer.alloc(0), ""];
  } finally {
    if (fd !== undefined) closeSync(fd);
  }
}
