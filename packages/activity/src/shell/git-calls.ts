import type { Action } from "@backtrail/schema";
import { after, simpleCommands } from "./script.js";

const NOT_COMMITTED = /^(?:nothing (?:added )?to commit|no changes added|fatal: )/m;

/** The commits that git reported. A command that does not commit may only be showing an old report. */
export function commitsOf(command: string, output: string): Action[] {
  if (!/\bgit\b/.test(command) || !/\b(?:commit|cherry-pick|revert|merge|rebase)\b/.test(command)) return [];
  const reports = output.matchAll(/^\[(detached HEAD|\S+)(?: \([^)\n]+\))? ([0-9a-f]{7,64})\] (.*)$/gm);
  const reported = Array.from(
    reports,
    ([, branch = "", sha = "", subject = ""]): Action => ({
      type: "commit",
      sha,
      subject: subject.trim(),
      branch: branch === "detached HEAD" ? null : branch,
    }),
  );
  return reported.length > 0 ? reported : listedCommits(command, output);
}

/** `git commit -qm Subject && git log --oneline` reports nothing, but lists the commit under that subject. */
function listedCommits(command: string, output: string): Action[] {
  if (!/^[0-9a-f]{7}/m.test(output) || NOT_COMMITTED.test(output)) return [];
  const calls = gitCallsOf(command);
  const firstListing = calls.findIndex(({ action }) => action === "log" || action === "show");
  const lines = Array.from(
    output.matchAll(/^([0-9a-f]{7,64}) (?:\(HEAD(?: -> ([^,)]+))?[^)\n]*\) )?(.+)$/gm),
  );
  return calls.slice(0, Math.max(firstListing, 0)).flatMap(({ action, words }): Action[] => {
    const subject = action === "commit" ? subjectOf(words, command) : undefined;
    const [, sha, branch = null] = (subject && lines.find((line) => line[3]?.trim() === subject)) || [];
    return sha && subject ? [{ type: "commit", sha, subject, branch }] : [];
  });
}

/** The first line of the message that `git commit` is given, as a word or in a here-document. */
function subjectOf(words: readonly string[], command: string): string | undefined {
  if (!words.some((word) => /^(?:-[a-z]*q|--quiet$)/.test(word)) || words.includes("--dry-run"))
    return undefined;
  const at = words.findIndex((word) => /^(?:-[a-z]*[mF]|--message)$/.test(word));
  const message = at < 0 ? undefined : words[at + 1];
  const isHereDocument = message === "-" || message?.startsWith("$(cat");
  const text = isHereDocument ? /\bcommit\b[^\n]*<<[^\n]*\n(.*)/.exec(command)?.[1] : message;
  return text?.trim().split("\n", 1)[0]?.trim();
}

/** A call of git in a script. */
export interface GitCall {
  /** Such as `commit`. */
  action: string;
  /** What follows the action. */
  words: string[];
  /** Where it ran, as `cd` and `-C` tell: empty for the script's own directory, null when they do not. */
  directory: string | null;
}

/** The calls of git in a shell script. Quoted text, comments and here-documents hold none. */
export function gitCallsOf(script: string): GitCall[] {
  if (!script.includes("git")) return [];
  return simpleCommands(script).flatMap(({ program, words, directory: start }) => {
    if (!/(?:^|[/\\])git(?:\.exe)?$/.test(program)) return [];
    let directory = start;
    let at = 0;
    for (; words[at]?.startsWith("-"); at++) {
      if (words[at] === "-C") directory = after(directory, words[at + 1] ?? "");
      if (words[at] === "-C" || words[at] === "-c") at++;
    }
    return { action: words[at] ?? "", words: words.slice(at + 1), directory };
  });
}
