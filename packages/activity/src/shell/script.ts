import { oncePerScript } from "./once.js";

/** One program call of a shell script, without its quotes. */
export interface SimpleCommand {
  program: string;
  words: string[];
  /** The program and its words with their quotes, as the script spells them. */
  written: string[];
  /** The assignments before it, such as `CI=1`, as the script spells them. */
  variables: string[];
  /** What ends it, such as `&&` or `|`. Empty at the script's end. */
  separator: string;
  /** The files that its output is redirected to. */
  outputs: string[];
  /** Where the `cd`s before it lead: empty without any, null when only a shell could tell. */
  directory: string | null;
}

const LONGEST_SCRIPT = 100_000;
const HERE_DOCUMENT = /(?<!<)<<-?[ \t]*(['"]?)([A-Za-z_]\w*)\1([^\n]*)[\s\S]*?(?:\n[ \t]*\2(?=\s|$)|$)/g;
const TOKEN =
  /#[^\n]*|\\\n|(\d?>&[\d-]|[\d&]?>[>|]?|<+)|([;&|\n()]+)|((?:\$'(?:[^'\\]|\\.)*'|[^\s;&|'"<>()\\$]+|\$|\\.|'[^']*'|"(?:[^"\\]+|\\[\s\S]?)*"?)+)/g;
const BEFORE_PROGRAM = /^(?:\w+=|(?:sudo|then|else|do|time|\{)$)/;

/** A script without the bodies of its here-documents, which are data. */
function withoutHereDocuments(script: string): string {
  return script.includes("<<") ? script.replace(HERE_DOCUMENT, "$3") : script;
}

/** Whether a word names a file as it stands, with nothing for the shell to expand. */
function isLiteralPath(word: string): boolean {
  return !/^(?:[-~=]|\+?\d*$)|[$`*?{\\\n]/.test(word);
}

/** Splits a POSIX script into its program calls. It follows no variable, function or loop. */
export const simpleCommands = oncePerScript(split);

function split(script: string): SimpleCommand[] {
  const commands: SimpleCommand[] = [];
  let directory: string | null = "";
  let words: string[] = [];
  let written: string[] = [];
  let variables: string[] = [];
  let outputs: string[] = [];
  let redirect = "";
  const end = (separator = "") => {
    const [program, ...rest] = words;
    // In a test, `>` compares.
    if (program && program !== "[[")
      commands.push({ program, words: rest, written, variables, separator, outputs, directory });
    if (program === "cd" || program === "pushd") directory = after(directory, rest[0] ?? "");
    else if (program === "popd") directory = null;
    [words, written, variables, outputs, redirect] = [[], [], [], [], ""];
  };
  const code = withoutHereDocuments(script)
    .slice(0, LONGEST_SCRIPT)
    .replace(/\(\([^()\n]*\)\)/g, "");
  const movesInSubshell = /\(\s*cd\s/.test(code);
  for (const [, operator, separator, quoted] of code.matchAll(TOKEN)) {
    if (operator) redirect = operator.includes(">&") ? "" : operator;
    else if (separator) {
      end(separator);
      // A subshell's `cd` ends with it.
      if (separator.includes(")") && directory && movesInSubshell) directory = null;
    } else if (quoted) {
      const word = quoted.replace(/'([^']*)'|"([^"]*)"|\\( )/g, "$1$2$3");
      if (redirect.includes(">")) outputs.push(word);
      else if (!redirect && (words.length > 0 || !BEFORE_PROGRAM.test(word))) {
        words.push(word);
        written.push(quoted);
      } else if (!redirect && word.includes("=")) variables.push(quoted);
      redirect = "";
    }
  }
  end();
  return commands;
}

/** Where a path leads from a directory. Null when either needs a shell to resolve. */
export function after(directory: string | null, target: string): string | null {
  if (!isLiteralPath(target)) return null;
  if (target.startsWith("/") || directory === "") return target;
  return directory && `${directory.replace(/\/$/, "")}/${target.replace(/^\.\//, "")}`;
}
