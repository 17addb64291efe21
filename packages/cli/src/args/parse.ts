import { BacktrailError } from "@backtrail/memory";
import {
  COMMON_FLAGS,
  type Command,
  type Flag,
  flagsOf,
  operandCount,
  optionName,
  READING_FLAGS,
  signature,
} from "./command.js";
import { closestName } from "./suggest.js";

// Parsed here, because a query may look like a flag (`-rf`), which general parsers refuse.

const LOOKS_LIKE_PATH = /^(?!-|\w+:\/\/).*(?:[/\\]|\.(?:db|sqlite3?)$)/;

type Value = string | number | boolean | (string | number)[];

export interface Invocation {
  /** Undefined when none was named. */
  command: Command | undefined;
  operands: string[];
  /** By the library's names. */
  options: Record<string, Value>;
}

function usageError(message: string): BacktrailError {
  return new BacktrailError("invalid_argument", message);
}

export function parseArguments(argv: readonly string[], commands: readonly Command[]): Invocation {
  const isSwitch = (word: string) =>
    word === "-h" ||
    word === "--version" ||
    word === "-v" ||
    Object.hasOwn({ ...COMMON_FLAGS, ...READING_FLAGS }, word.slice(2));
  const words = argv[0] === "help" ? [...argv.slice(1), "--help"] : argv;
  const at = words.findIndex((word) => !(word.startsWith("-") && isSwitch(word)));
  if (at < 0)
    return {
      command: undefined,
      operands: [],
      options: { version: words.includes("--version") || words.includes("-v") },
    };

  const next = words.findIndex((word, index) => index > at && !word.startsWith("-"));
  const nested = commands.find(({ name }) => name === `${words[at]} ${words[next]}`);
  const command = nested ?? commands.find(({ name }) => name === words[at]);
  const isFamily = commands.some(({ name }) => name.startsWith(`${words[at]} `));
  if (!command && isFamily && next < 0 && words.some((word) => word === "--help" || word === "-h"))
    return { command, operands: [], options: {} };
  if (!command) throw unknownCommand(words[at] ?? "", commands);
  return readRest(
    command,
    words.filter((_, index) => index !== at && !(nested && index === next)),
  );
}

function readRest(command: Command, words: readonly string[]): Invocation {
  const flags = new Map(Object.entries(flagsOf(command)));
  const options: Invocation["options"] = {};
  const operands: string[] = [];
  const unknown: string[] = [];
  for (let at = 0; at < words.length; at++) {
    const word = words[at] === "-h" ? "--help" : (words[at] ?? "");
    if (word === "--") {
      operands.push(...words.slice(at + 1));
      break;
    }
    const [, name = "", attached] = /^--([^\s=]+)(?:=(.*))?$/s.exec(word) ?? [];
    const flag = flags.get(name);
    if (!flag) (name ? unknown : operands).push(word);
    else if (flag.value === undefined && attached !== undefined)
      throw usageError(`--${name} takes no value.`);
    else if (flag.isValueOptional && attached === undefined && !LOOKS_LIKE_PATH.test(words[at + 1] ?? ""))
      options[optionName(name)] = true;
    else {
      const isValueMissing =
        flag.value !== undefined &&
        attached === undefined &&
        (at + 1 === words.length || flags.has(/^--(.+)/.exec(words[at + 1] ?? "")?.[1] ?? ""));
      if (isValueMissing) throw usageError(`--${name} needs a value: --${name} <${flag.value}>.`);
      const key = optionName(name);
      options[key] =
        flag.value === undefined ? true : flagValue(name, flag, attached ?? words[++at] ?? "", options[key]);
    }
  }
  if (options.help) return { command, operands: [], options };

  // With nothing else to search for, `search --no-verify` can only mean that text.
  if (command.operand === "query" && operands.length === 0 && unknown.length === 1)
    operands.push(...unknown.splice(0));
  if (command.operand !== "query") unknown.push(...operands.filter((word) => /^-./.test(word)));
  if (unknown.length > 0) throw unknownFlag(command, unknown);
  const [least, most] = operandCount(command);
  if (operands.length < least) throw usageError(`Usage: backtrail ${signature(command)}`);
  const extra = operands[most];
  if (extra !== undefined)
    throw usageError(
      `Unexpected argument for ${command.name}: ${extra}. See \`backtrail ${command.name} --help\`.`,
    );
  return { command, operands, options };
}

function flagValue(name: string, { type }: Flag, text: string, earlier: Value | undefined): Value {
  const number = (digits: string) => {
    if (!/^\d+$/.test(digits)) throw usageError(`--${name} must be a whole number, not "${digits}".`);
    return Number(digits);
  };
  const list = Array.isArray(earlier) ? earlier : [];
  if (type === "list") return [...list, text];
  if (type === "numbers") return [...list, ...text.split(",").map(number)];
  return type === "number" ? number(text) : text;
}

function unknownCommand(word: string, commands: readonly Command[]): BacktrailError {
  if (word.startsWith("-"))
    return usageError(`Put the command before ${word}. \`backtrail --help\` lists the commands.`);
  const names = commands.map(({ name }) => name);
  const family = names.filter((name) => name.startsWith(`${word} `));
  if (family.length > 0) return usageError(`Use one of: ${family.join(", ")}.`);
  const closest = names.find((name) => name.endsWith(` ${word}`)) ?? closestName(word, names);
  const hint = closest ? `Did you mean ${closest}?` : "To search, start with `backtrail search`.";
  return usageError(`Unknown command: ${word}. ${hint} \`backtrail --help\` lists the commands.`);
}

/** Names a misspelt flag before any other, which may be meant as text. */
function unknownFlag(command: Command, words: readonly string[]): BacktrailError {
  const meant = (word: string) => closestName(word.replace(/^-+|=.*/gs, ""), Object.keys(flagsOf(command)));
  const word = words.find(meant) ?? words[0] ?? "";
  const hint = meant(word) ? ` Did you mean --${meant(word)}?` : "";
  const remedy =
    command.operand === "query"
      ? "To search for it, quote the whole query, or put it after --."
      : `\`backtrail ${command.name} --help\` lists the flags.`;
  return usageError(`Unknown flag for ${command.name}: ${word}.${hint} ${remedy}`);
}
