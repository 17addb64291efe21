import type { Action } from "@backtrail/schema";
import { patchedPaths } from "./patch.js";
import { after, type SimpleCommand, simpleCommands } from "./script.js";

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

/** What a command that succeeded plainly read, wrote or fetched. Paths that need a shell to resolve are left out. */
export function effectsOf(command: string): Action[] {
  if (command.includes("*** Begin Patch") && /^\s*apply_?patch\b/.test(command)) {
    return patchedPaths(command).map((path) => ({ type: "fileChange", path }));
  }
  const actions: Action[] = [];
  for (const call of simpleCommands(command)) {
    const { program, words, outputs, directory } = call;
    const add = (type: "fileRead" | "fileChange", word: string) => {
      // Clients report the directory from before a relative `cd` or from after it, so it cannot be followed.
      const path = after(directory === "" || directory?.startsWith("/") ? directory : null, word);
      if (path && !/^(?:\/dev\/|nul$)/i.test(path)) actions.push({ type, path });
    };
    if (program === "curl" || program === "wget") {
      for (const url of words) if (/^https?:\/\/[^$`\s]+$/.test(url)) actions.push({ type: "fetch", url });
    }
    for (const word of pathsRead(call)) add("fileRead", word);
    for (const word of [...pathsWritten(call), ...outputs]) add("fileChange", word);
  }
  return actions;
}

function pathsRead({ program, words }: SimpleCommand): string[] {
  if (program === "sed" && words[0] === "-n" && /^[\d,$]+p$/.test(words[1] ?? "")) return words.slice(2);
  return /^(?:cat|head|tail|nl)$/.test(program) ? words : [];
}

function pathsWritten({ program, words }: SimpleCommand): string[] {
  switch (program) {
    case "tee":
      return words;
    case "sed":
    case "perl":
      return words.some((word) => /^(?:-[0-9Enprsuwlz]*i|--in-place)/.test(word)) ? editedInPlace(words) : [];
    case "cp":
    case "mv": {
      // A target without an extension may well be a folder.
      const [, target = "", ...more] = words.filter((word) => !word.startsWith("-"));
      return more.length === 0 && /[^/.]\.\w+$/.test(target) ? [target] : [];
    }
    default:
      return [];
  }
}

/** The script follows `-e` or `-f`, or else is the first operand. BSD's `-i` takes an empty word. */
function editedInPlace(words: readonly string[]): string[] {
  const takesScript = (word = "") => /^(?:-\w*[ef]|--expression|--file)$/.test(word);
  const operands = words.filter(
    (word, at) => word !== "" && !word.startsWith("-") && !takesScript(words[at - 1]),
  );
  const hasScript = words.some((word) => takesScript(word.split("=", 1)[0]));
  return operands.slice(hasScript ? 0 : 1);
}
