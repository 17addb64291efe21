import { BacktrailError } from "@backtrail/memory";
import { closeSpellings } from "@backtrail/ranking";
import { COMMON_FLAGS, type Command, type Flag, flagsOf, READING_FLAGS } from "./command.js";

// Parsed here, because a query may look like a flag (`-rf`), which general parsers refuse.

type Value = string | number | boolean | (string | number)[];

export interface Invocation {
  /** Undefined when none was named. */
  command: Command | undefined;
  operand: string;
  /** By the library's names. */
  options: Record<string, Value>;
}

export function usageError(message: string): BacktrailError {
  return new BacktrailError("invalid_argument", message);
}

export function parseArguments(argv: readonly string[], commands: readonly Command[]): Invocation {
  const isSwitch = (word: string) =>
    word === "-h" ||
    word === "--version" ||
    word === "-v" ||
    word.slice(2) in { ...COMMON_FLAGS, ...READING_FLAGS };
  const words = argv[0] === "help" ? [...argv.slice(1), "--help"] : argv;
  const at = words.findIndex((word) => !(word.startsWith("-") && isSwitch(word)));
  if (at < 0)
    return {
      command: undefined,
      operand: "",
      options: { version: words.includes("--version") || words.includes("-v") },
    };

  const next = words.findIndex((word, index) => index > at && !word.startsWith("-"));
  const nested = commands.find(({ name }) => name === `${words[at]} ${words[next]}`);
  const command = nested ?? commands.find(({ name }) => name === words[at]);
  if (!command) {
    const hint = didYouMean(
      words[at] ?? "",
      commands.map(({ name }) => name),
      "",
    );
    throw usageError(`Unknown command: ${words[at]}.${hint} \`backtrail --help\` lists them.`);
  }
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
    else {
      const isValueMissing =
        flag.value !== undefined &&
        attached === undefined &&
        (at + 1 === words.length || flags.has(/^--(.+)/.exec(words[at + 1] ?? "")?.[1] ?? ""));
      if (isValueMissing) throw usageError(`--${name} needs a value: --${name} <${flag.value}>.`);
      const key = name.replace(/-(.)/g, (_, letter: string) => letter.toUpperCase());
      options[key] =
        flag.value === undefined ? true : flagValue(name, flag, attached ?? words[++at] ?? "", options[key]);
    }
  }
  if (options.help) return { command, operand: "", options };

  // With nothing else to search for, `search --no-verify` can only mean that text.
  if (command.operand === "query" && operands.length === 0 && unknown.length === 1)
    operands.push(...unknown.splice(0));
  const [stray = operands.find((word) => command.operand !== "query" && /^-./.test(word))] = unknown;
  if (stray !== undefined) {
    const hint = didYouMean(stray.replace(/^-+|=.*/gs, ""), [...flags.keys()], "--");
    const remedy =
      command.operand === "query"
        ? "To search for it, quote the whole query."
        : `\`backtrail ${command.name} --help\` lists the flags.`;
    throw usageError(`Unknown flag for ${command.name}: ${stray}.${hint} ${remedy}`);
  }
  if (command.operand && operands.length === 0)
    throw usageError(`Usage: backtrail ${command.name} <${command.operand}>`);
  const extra = command.operand === "query" ? undefined : operands[command.operand ? 1 : 0];
  if (extra !== undefined)
    throw usageError(
      `Unexpected argument for ${command.name}: ${extra}. See \`backtrail ${command.name} --help\`.`,
    );
  return { command, operand: operands.join(" "), options };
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

function didYouMean(typed: string, names: readonly string[], dashes: string): string {
  const [closest] = closeSpellings(
    typed,
    names.map((name) => [name, 1]),
    1,
  );
  return closest ? ` Did you mean ${dashes}${closest}?` : "";
}
