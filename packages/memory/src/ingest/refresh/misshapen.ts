import { closeSync, openSync, readSync } from "node:fs";
import { decodeText, encodingOf } from "@backtrail/schema/files";
import type { Survey } from "./survey.js";

const HEAD_BYTES = 64;

/** Marks as unreadable each file that another tool has saved in a way that leaves no line to read. */
export function noteMisshapen(survey: Survey): void {
  for (const { path } of survey.files) {
    const fault = path.endsWith(".jsonl") ? faultOf(path) : undefined;
    const remedy = "Save it as UTF-8 with one JSON object on each line.";
    if (fault)
      survey.leaveOut(path, "unreadable", `${path} ${fault}, so its records cannot be read. ${remedy}`);
  }
}

function faultOf(path: string): string | undefined {
  const start = startOf(path);
  const head = decodeText(start);
  // Lines are found and addressed by their bytes, so a transcript cannot be decoded as a whole.
  if (encodingOf(start) !== "utf-8" || head.startsWith('{\0"\0')) return "is UTF-16";
  if (/^\s*\[\s*\{/.test(head)) return "is one JSON array";
  if (/^\{\r?\n/.test(head)) return "is indented JSON";
  return undefined;
}

function startOf(path: string): Buffer {
  const buffer = Buffer.allocUnsafe(HEAD_BYTES);
  let fd: number | undefined;
  try {
    fd = openSync(path, "r");
    return buffer.subarray(0, readSync(fd, buffer, 0, HEAD_BYTES, 0));
  } catch {
    // The adapter reports a file that cannot be read, so nothing is reported here.
    return Buffer.alloc(0);
  } finally {
    if (fd !== undefined) closeSync(fd);
  }
}
