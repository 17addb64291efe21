import type { Action } from "@backtrail/schema";
import { markedGitCallsOf } from "./git-calls.js";
import { optionOf, UNKNOWN } from "./program-calls.js";

/** A call of `git commit` in a script. */
export interface CommitCall {
  /** Undefined when the message comes from a file, a variable or the commit that is amended. */
  subject: string | undefined;
  amends: boolean;
  isQuiet: boolean;
  /** How many commits a `git reset --soft HEAD~n` before it has undone, so that this one takes their place. */
  undone: number;
}

const NOT_COMMITTED = /^(?:nothing (?:added )?to commit|no changes added|fatal: )/m;
const REFUSED =
  /^(?:FAILED\b|Aborting commit|error: (?:gpg|pathspec|unknown|Committing))|\b(?:pre-commit|commit-msg)\b.{0,80}\b(?:failed|exited|declined)|\.{5}Failed$/m;

export function commitCallsOf(script: string): CommitCall[] {
  if (!script.includes("commit")) return [];
  let reset = 0;
  return markedGitCallsOf(script).flatMap(({ action, words }) => {
    const has = (flag: RegExp) => words.some((word) => flag.test(word));
    if (action === "reset" && has(/^--soft$/)) reset = stepsBack(words);
    if (action !== "commit" || has(/^(?:--dry-run|--help|-h|--short|--porcelain)$/)) return [];
    // Git's subject is the first paragraph, on one line.
    const paragraph = optionOf(words, "--message", /^-[aeinqsv]*m/)
      ?.trim()
      .split(/\n\s*\n/, 1)[0];
    const subject = paragraph?.includes(UNKNOWN) ? undefined : paragraph?.replace(/\s*\n\s*/g, " ");
    const undone = reset;
    reset = 0;
    return { subject, undone, amends: has(/^--amend$/), isQuiet: has(/^(?:-[aeinsv]*q|--quiet$)/) };
  });
}

function stepsBack(words: readonly string[]): number {
  const [, count, carets] =
    words.map((word) => /^(?:HEAD|@)(?:~(\d{0,3})|(\^+))$/.exec(word)).find(Boolean) ?? [];
  return carets?.length ?? (count === "" ? 1 : Number(count ?? 0));
}

/** The commits that git reported. A command that does not commit may only be showing an old report. */
export function commitsOf(command: string, output: string): Action[] {
  if (!/\bgit\b/.test(command) || !/\b(?:commit|cherry-pick|revert|merge|rebase)\b/.test(command)) return [];
  const reported = reportedCommits(output);
  return reported.length > 0 ? reported : listedCommits(command, output);
}

/** The lines such as `[main 1a2b3c4] Subject`. */
export function reportedCommits(output: string): Action[] {
  const reports = output.matchAll(/^\[(detached HEAD|\S+)(?: \([^)\n]+\))? ([0-9a-f]{7,64})\] (.*)$/gm);
  return Array.from(reports, ([, branch = "", sha = "", subject = ""]) => ({
    type: "commit",
    sha,
    subject: subject.trim(),
    branch: branch === "detached HEAD" ? null : branch,
  }));
}

/** Whether git, a hook or a wrapper says that it made no commit. A pipe or a wrapper can hide that from the exit code. */
export function saysNotCommitted(output: string): boolean {
  return NOT_COMMITTED.test(output) || REFUSED.test(output);
}

/** `git commit -qm Subject && git log --oneline` reports nothing, but lists the commit under that subject. */
function listedCommits(command: string, output: string): Action[] {
  if (!/^[0-9a-f]{7}/m.test(output) || saysNotCommitted(output)) return [];
  const actions = markedGitCallsOf(command).map(({ action }) => action);
  const firstListing = actions.findIndex((action) => action === "log" || action === "show");
  const before = actions.slice(0, Math.max(firstListing, 0)).filter((action) => action === "commit");
  const lines = Array.from(
    output.matchAll(/^([0-9a-f]{7,64}) (?:\(HEAD(?: -> ([^,)]+))?[^)\n]*\) )?(.+)$/gm),
  );
  return commitCallsOf(command)
    .slice(0, before.length)
    .flatMap(({ subject }): Action[] => {
      const [, sha, branch = null] = (subject && lines.find((line) => line[3]?.trim() === subject)) || [];
      return sha && subject ? [{ type: "commit", sha, subject, branch }] : [];
    });
}
