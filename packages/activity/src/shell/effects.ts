import type { Action } from "@backtrail/schema";
import { patchedPaths } from "../calls/patch.js";
import { after, type SimpleCommand, simpleCommands } from "./script.js";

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
