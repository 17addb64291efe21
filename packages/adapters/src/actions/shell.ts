import type { Action } from "@backtrail/schema";
import { patchedPaths } from "./patch.js";

/** The commits that git reported. A command that does not commit may only be showing an old report. */
export function commitsOf(command: string, output: string): Action[] {
  if (!/\bgit\b/.test(command) || !/\b(?:commit|cherry-pick|revert|merge|rebase)\b/.test(command)) return [];
  const reports = output.matchAll(/^\[(detached HEAD|\S+)(?: \([^)\n]+\))? ([0-9a-f]{7,64})\] (.*)$/gm);
  return Array.from(reports, ([, branch = "", sha = "", subject = ""]) => ({
    type: "commit",
    sha,
    subject: subject.trim(),
    branch: branch === "detached HEAD" ? null : branch,
  }));
}

/** What a command that succeeded plainly read, patched or fetched. Paths that need a shell to resolve are left out. */
export function effectsOf(command: string): Action[] {
  if (command.includes("*** Begin Patch") && /^\s*apply_?patch\b/.test(command)) {
    return patchedPaths(command).map((path) => ({ type: "fileChange", path }));
  }
  // What follows a here-document's start is data.
  const [script = ""] = command.split("<<", 1);
  const actions: Action[] = [];
  let moved = false;
  for (const [program, ...words] of simpleCommands(script)) {
    moved ||= program === "cd" || program === "pushd";
    if (program === "curl" || program === "wget") {
      for (const url of words) if (/^https?:\/\/[^$`\s]+$/.test(url)) actions.push({ type: "fetch", url });
    }
    for (const path of pathsRead(program, words)) {
      if (!moved || path.startsWith("/")) actions.push({ type: "fileRead", path });
    }
  }
  return actions;
}

function simpleCommands(script: string): string[][] {
  const commands: string[][] = [[]];
  for (const [token] of script.matchAll(/[;&|\n]+|(?:[^\s;&|'"]|'[^']*'|"[^"]*")+/g)) {
    if (/^[;&|\n]/.test(token)) commands.push([]);
    else commands.at(-1)?.push(token.replace(/'([^']*)'|"([^"]*)"/g, "$1$2"));
  }
  return commands;
}

function pathsRead(program: string | undefined, words: string[]): string[] {
  const printsRange = program === "sed" && words[0] === "-n" && /^[\d,$]+p$/.test(words[1] ?? "");
  if (!printsRange && !/^(?:cat|head|tail|nl)$/.test(program ?? "")) return [];
  const redirect = words.findIndex((word) => /[<>]/.test(word));
  return words
    .slice(printsRange ? 2 : 0, redirect < 0 ? undefined : redirect)
    .filter((word) => !/^(?:[-~]|\+?\d*$)|[$`*?{()\\]/.test(word));
}
