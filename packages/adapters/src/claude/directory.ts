import { basename, dirname } from "node:path";
import { parseLine } from "@backtrail/schema";
import { objectOf, stringOf } from "../parsing/fields.js";
import { readLines } from "../reading/lines.js";

const LONGEST_FOLDER = 200;

/** The client's name for a directory's folder of sessions. */
export function folderOf(cwd: string): string {
  const name = cwd.replace(/[^a-zA-Z0-9]/g, "-") || "-";
  if (name.length <= LONGEST_FOLDER) return name;
  const hash = cwd.split("").reduce((sum, unit) => (Math.imul(sum, 31) + unit.charCodeAt(0)) | 0, 0);
  return `${name.slice(0, LONGEST_FOLDER)}-${Math.abs(hash).toString(36)}`;
}

/** The directory of the last `relocated` record. The client moves the file too, so one that is in place is not read. */
export function movedTo(path: string, cwd: string): string | undefined {
  if (basename(dirname(path)) === folderOf(cwd)) return undefined;
  let last: string | undefined;
  for (const { lines } of readLines(path)) {
    for (const line of lines) {
      if (!Buffer.isBuffer(line) || !line.includes('"relocatedCwd"')) continue;
      const { type, relocatedCwd } = objectOf(parseLine(line.toString()));
      if (type === "relocated") last = stringOf(relocatedCwd) ?? last;
    }
  }
  return last === cwd ? undefined : last;
}
