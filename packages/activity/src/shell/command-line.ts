import { arrayOf, stringOf } from "../calls/input.js";

/** A command as a person would type it, from a string or from arguments such as `["bash", "-lc", script]`. */
export function commandLine(command: unknown): string {
  if (typeof command === "string") return command;
  const words = arrayOf(command).map((word) => stringOf(word) ?? "");
  const isScript =
    /(?:sh|cmd|powershell)(?:\.exe)?$/i.test(words[0] ?? "") &&
    /^(?:-l?c|-command|\/c)$/i.test(words.at(-2) ?? "");
  if (isScript) return words.at(-1) ?? "";
  return words
    .map((word) => (/^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`))
    .join(" ");
}
