import { closeSync, openSync, writeFileSync } from "node:fs";
import { extname, resolve } from "node:path";
import { BacktrailError } from "@backtrail/schema";
import { oneOf, text } from "../options/check.js";

const BY_ENDING: Readonly<Record<string, string>> = { gv: "dot", mmd: "mermaid", htm: "html" };

/** The format that was asked for, else the one that the file's ending names, else the first. */
export function formatOf<Format extends string>(
  { format, output }: { format?: string; output?: string },
  formats: readonly [Format, ...Format[]],
): Format {
  const ending = extname(text("output", output) ?? "")
    .slice(1)
    .toLowerCase();
  if (format !== undefined) return oneOf("format", format, formats);
  return formats.find((each) => each === (BY_ENDING[ending] ?? ending)) ?? formats[0];
}

/** Writes a file that only the user can read, and returns its full path. */
export function writeOutput(file: string, pieces: readonly (string | Uint8Array)[]): string {
  const path = resolve(file);
  try {
    const fd = openSync(path, "w", 0o600);
    try {
      for (const piece of pieces) writeFileSync(fd, piece);
    } finally {
      closeSync(fd);
    }
  } catch (cause) {
    const message = `${path} cannot be written (${(cause as Error).message}). Give another output file.`;
    throw new BacktrailError("write_failed", message, { cause });
  }
  return path;
}
