import { readFileSync, statSync } from "node:fs";
import { decodeText } from "@backtrail/schema/files";
import type { StreamIdentity } from "../stream.js";

const MAX_BYTES = 256 * 2 ** 20;
/** A message that has not changed for this long is taken as it is, finished or not. */
const SETTLES_MS = 600_000;

/** The text of a transcript that can only be understood whole. */
export function readWhole(path: string): string {
  if (statSync(path).size > MAX_BYTES)
    throw new Error(`${path} is over 256 MiB, the limit for a chat that is read whole.`);
  return decodeText(readFileSync(path));
}

/** Whether the client may still be writing what it changed at this time. */
export function isRecent(updated: number): boolean {
  return Date.now() - updated < SETTLES_MS;
}

/** The form of a stream that is assembled from these files, of which some may be missing. */
export function assembledFrom(paths: readonly string[]): Pick<StreamIdentity, "format" | "assembled"> {
  const files = paths.flatMap((path) => statSync(path, { throwIfNoEntry: false }) ?? []);
  return {
    format: "lines",
    assembled: {
      modifiedAt: Math.floor(Math.max(0, ...files.map(({ mtimeMs }) => mtimeMs))),
      size: files.reduce((sum, { size }) => sum + size, 0),
    },
  };
}
