import { after, simpleCommands } from "./script.js";

/** One call of a program. */
export interface ProgramCall {
  /** Its arguments, without their quotes. */
  words: string[];
  /** Where the `cd`s before it lead: empty without any, null when only a shell could tell. */
  directory: string | null;
}

/** Stands in a word before what only a shell could fill in, such as a variable. */
export const UNKNOWN = "\uFFFC";

/** These take a program's name as text, and do not run it. */
const ONLY_NAMES =
  /^(?:echo|printf|[ef]?grep|rg|ag|man|help|tldr|which|whereis|type|alias|for|ls|cat|history|tmux|backtrail|git|gh)$/;
const PIECE = /\$'((?:[^'\\]|\\.)*)'|'([^']*)'|"((?:[^"\\]|\\.)*)"?|\\(.)|[$`][^'"]*/gs;
const HERE_TEXT = /"\$\(\s*cat\s+<<-?\s*(['"]?)(\w+)\1[^\n]*\n([\s\S]*?)\n\s*\2\s*\)"/g;
const HERE_MESSAGE =
  /(?:-F\s*|--file[= ])-(?=\s)([^\n]*?)<<-?\s*(['"]?)(\w+)\2([^\n]*)\n([\s\S]*?)\n\s*\3(?=\s|$)/g;
const LONGEST_SCRIPT = 100_000;

/** The calls of one program in a script: plain ones, those behind a wrapper such as `timeout 60`, and those in `bash -c`. */
export function callsOf(name: string, script: string): ProgramCall[] {
  if (!script.includes(name)) return [];
  return simpleCommands(withHereTexts(script)).flatMap(({ written, directory }) => {
    const words = written.map(unquoted);
    const names = words.map((word) =>
      word.slice(Math.max(word.lastIndexOf("/"), word.lastIndexOf("\\")) + 1).replace(/\.exe$/, ""),
    );
    const at = names.indexOf(name);
    if (at !== 0 && ONLY_NAMES.test(names[0] ?? "")) return [];
    if (at >= 0) return { words: words.slice(at + 1), directory };
    const shell = names.findIndex((each) => /^(?:ba|z|da)?sh$/.test(each));
    if (shell < 0 || !/^-\w*c$/.test(words[shell + 1] ?? "")) return [];
    return callsOf(name, (words[shell + 2] ?? "").replaceAll(UNKNOWN, "")).map((call) => ({
      ...call,
      directory: call.directory ? after(directory, call.directory) : call.directory === "" ? directory : null,
    }));
  });
}

/** The value of an option that is given as `--name value`, `--name=value`, `-n value` or `-nvalue`. */
export function optionOf(words: readonly string[], long: string, short: RegExp): string | undefined {
  for (const [at, word] of words.entries()) {
    if (word.startsWith(`${long}=`)) return word.slice(long.length + 1);
    const flag = word === long ? long : short.exec(word)?.[0];
    if (flag !== undefined) return word.slice(flag.length) || words[at + 1];
  }
  return undefined;
}

/** Writes a message that comes from a here-document as a quoted word, since splitting a script drops here-documents. */
function withHereTexts(script: string): string {
  if (!script.includes("<<")) return script;
  // An empty quote follows each `<`, so that a `<<` in the message starts no here-document.
  const quoted = (text: string) => `'${text.replaceAll("'", `'"'"'`).replaceAll("<", "<''")}'`;
  return script
    .slice(0, LONGEST_SCRIPT)
    .replace(HERE_TEXT, (_, _quote, _tag, text) => quoted(text))
    .replace(HERE_MESSAGE, (_, before, _quote, _tag, rest, text) => `-m ${quoted(text)}${before}${rest}`);
}

function unquoted(word: string): string {
  return word.replace(PIECE, (piece, escapes?: string, plain?: string, double?: string, single?: string) => {
    if (escapes !== undefined) return escapes.replace(/\\(.)/g, (_, next) => (next === "n" ? "\n" : next));
    const expanded = double?.replace(
      /\\(["$`\\])|\$(?=[\w({])|`/g,
      (start, escaped) => escaped ?? UNKNOWN + start,
    );
    return plain ?? expanded ?? single ?? UNKNOWN + piece;
  });
}
