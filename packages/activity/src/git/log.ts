/** A commit as `git log` printed it. */
export interface LogRecord {
  sha: string;
  /** The first parent. Empty for a root commit. */
  parent: string;
  author: string;
  email: string;
  committerEmail: string;
  /** Epoch milliseconds. */
  authoredAt: number;
  /** Epoch milliseconds. A rebase changes it, and leaves `authoredAt`. */
  committedAt: number;
  /** The first paragraph, on one line. */
  subject: string;
  body: string;
  /** As it was written. */
  message: string;
  /** What git printed after the message: a patch, or a list of files. */
  changes: string;
}

const FIELDS = ["%H", "%an", "%at", "%ct", "%s", "%b", "%B", "%ae", "%ce", "%P"].join("%x00");
const LATEST_TIME = Date.UTC(9999, 0);

/** The start of a `git log` command, and the function that reads its output. */
export function logFormat(): { args: string[]; parse(output: Buffer): LogRecord[] } {
  // A message or a patch can hold any fixed separator. Loading `node:crypto` for this would slow the hooks.
  const separator = `<${Math.random()}${Math.random()}>`;
  const plain = [
    "--no-ext-diff",
    "--no-textconv",
    "--no-color",
    "--no-notes",
    "--no-relative",
    "--encoding=UTF-8",
  ];
  return {
    args: ["log", ...plain, `--format=${separator}${FIELDS}${separator}`],
    parse(output) {
      const pieces = output.toString().split(separator);
      const records: LogRecord[] = [];
      for (let at = 1; at + 1 < pieces.length; at += 2) {
        const fields = pieces[at]?.split("\0") ?? [];
        const [sha = "", author = "", authored, committed, subject = "", body = "", message = ""] = fields;
        const [email = "", committerEmail = "", parents = ""] = fields.slice(7);
        const [parent = ""] = parents.split(" ", 1);
        const [authoredAt, committedAt] = [timeFromSeconds(authored), timeFromSeconds(committed)];
        const changes = pieces[at + 1] ?? "";
        records.push({
          sha,
          parent,
          author,
          email,
          committerEmail,
          authoredAt,
          committedAt,
          subject,
          body: body.trim(),
          message,
          changes,
        });
      }
      return records;
    },
  };
}

function timeFromSeconds(seconds: string | undefined): number {
  return Math.min(Math.max(Number(seconds) * 1000 || 0, 0), LATEST_TIME);
}
