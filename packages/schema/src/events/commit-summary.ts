// The summary of a `git_commit` event: `[fix] Commit 4be81c7: Round once | files: a.ts,b.ts`.

/** What the summary of a `git_commit` event says. A member is empty where it says nothing. */
export interface CommitSummary {
  hash: string;
  subject: string;
  files: readonly string[];
}

const FILES = " | files: ";
/** Other tools' logs may put words before it. A commit without a hash is tried first, since its subject may name one. */
const LABEL = /^(?:\[\w+\] )?Commit(?:: |:?$)|\bCommit ([\da-f]{7,64})\b:? ?/;

/**
 * Writes the summary of a `git_commit` event.
 *
 * @param type - The kind of commit, such as `fix`.
 */
export function formatCommitSummary({ hash, subject, files }: CommitSummary, type: string): string {
  const listed = files.length > 0 ? FILES + files.join(",") : "";
  return `[${type}] Commit${hash && ` ${hash.slice(0, 7)}`}: ${subject}${listed}`;
}

/** Takes apart the summary of a `git_commit` event. One of another shape is all subject. */
export function parseCommitSummary(summary: string): CommitSummary {
  const at = summary.lastIndexOf(FILES);
  const [head, listed] = at < 0 ? [summary, ""] : [summary.slice(0, at), summary.slice(at + FILES.length)];
  const label = LABEL.exec(head);
  return {
    hash: label?.[1] ?? "",
    subject: label ? head.slice(label.index + label[0].length) : head,
    files: listed.split(/,\s*/).filter(Boolean),
  };
}
