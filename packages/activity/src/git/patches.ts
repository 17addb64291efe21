import { comparableLine } from "../calls/edits.js";
import type { LogRecord } from "./log.js";

/** The lines that were added to one file and taken out of it. One that only moved is in neither. */
export interface LineChange {
  /** As {@link comparableLine} gives them. */
  added: Set<string>;
  /** Likewise. */
  removed: Set<string>;
}

/** A commit, with what it did to the files that were asked for. */
export interface PatchedCommit {
  /** Its full hash. */
  sha: string;
  /** Epoch milliseconds. */
  time: number;
  /** When it was first written. An amend and a rebase keep this. */
  authoredAt: number;
  /** The first line of its message. */
  subject: string;
  /** All of its message. */
  message: string;
  /** A shallow clone ends here, so what the commit itself changed is not known. */
  isCut?: boolean;
  /** By path, from the top of the checkout. */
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

/** Reads a commit that `git log --patch` printed. */
export function withPatch({ sha, authoredAt, committedAt, message, changes }: LogRecord): PatchedCommit {
  // `git revert` quotes the first line alone, where `subject` is the whole first paragraph.
  const [subject = ""] = message.split("\n", 1);
  return { sha, time: committedAt, authoredAt, subject, message, files: filesOf(changes) };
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

/**
 * The path in a diff's header. Renames are turned off, so the header holds the same path twice, and a space in it is
 * not ambiguous.
 */
function pathOf(names: string): string {
  const first = names.slice(0, (names.length - 1) / 2);
  if (!first.startsWith('"')) return first.slice("a/".length);
  return first
    .slice('"a/'.length, -1)
    .replace(/\\([0-7]{3}|.)/g, (_, code: string) =>
      code.length === 3 ? String.fromCharCode(Number.parseInt(code, 8)) : (ESCAPED[code] ?? code),
    );
}
