import { comparableLine } from "../calls/edits.js";

/** The lines that were added to one file and taken out of it. One that only moved is in neither. */
export interface LineChange {
  added: Set<string>;
  removed: Set<string>;
}

/** A commit, with what it did to the files that were asked for. */
export interface PatchedCommit {
  sha: string;
  /** Epoch milliseconds. */
  time: number;
  subject: string;
  message: string;
  files: Map<string, LineChange & { isDeleted: boolean }>;
}

const ESCAPED: Readonly<Record<string, string>> = {
  a: "\x07",
  b: "\b",
  t: "\t",
  n: "\n",
  v: "\v",
  f: "\f",
  r: "\r",
};

/** Reads `git log --patch`, in which `separator` stands before and after each commit's hash, time and message. */
export function parseLog(log: string, separator: string): PatchedCommit[] {
  const pieces = log.split(separator);
  const commits: PatchedCommit[] = [];
  for (let at = 1; at + 1 < pieces.length; at += 2) {
    const [, sha = "", seconds, message = ""] = /^(\w+) (\d*)\n(.*)$/s.exec(pieces[at] ?? "") ?? [];
    const subject = message.split("\n", 1)[0] ?? "";
    commits.push({
      sha,
      time: Number(seconds) * 1000,
      subject,
      message,
      files: filesOf(pieces[at + 1] ?? ""),
    });
  }
  return commits;
}

function filesOf(patch: string): PatchedCommit["files"] {
  const files: PatchedCommit["files"] = new Map();
  for (const section of patch.split("\ndiff --git ").slice(1)) {
    const hunks = section.indexOf("\n@@ ");
    const header = hunks < 0 ? section : section.slice(0, hunks);
    const lines = hunks < 0 ? [] : section.slice(hunks).split("\n");
    const marked = (sign: string) =>
      new Set(lines.flatMap((line) => (line.startsWith(sign) && comparableLine(line.slice(1))) || []));
    const [added, removed] = [marked("+"), marked("-")];
    for (const line of added) if (removed.delete(line)) added.delete(line);
    files.set(pathOf(header.split("\n", 1)[0] ?? ""), {
      added,
      removed,
      isDeleted: header.includes("\ndeleted file"),
    });
  }
  return files;
}

/** Without renames, the header names one path twice, so a space in it misleads nobody. */
function pathOf(names: string): string {
  const first = names.slice(0, (names.length - 1) / 2);
  if (!first.startsWith('"')) return first.slice("a/".length);
  return first
    .slice('"a/'.length, -1)
    .replace(/\\([0-7]{3}|.)/g, (_, code: string) =>
      code.length === 3 ? String.fromCharCode(Number.parseInt(code, 8)) : (ESCAPED[code] ?? code),
    );
}
