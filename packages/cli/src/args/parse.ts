import type { BacktrailError } from "@backtrail/memory";
import { closestName, type Option, usageError } from "@backtrail/schema/options";
import {
  type Arguments,
  type Command,
  flagsOf,
  isValueOptional,
  READING_OPTIONS,
  signature,
} from "./command.js";

// Parsed here, because a query may look like a flag (`-rf`), which general parsers refuse.

const LOOKS_LIKE_PATH = /^(?!-|\w+:\/\/).*(?:[/\\]|\.(?:db|sqlite3?)$)/;

interface Invocation extends Arguments {
  /** Undefined when none was named. */
  command: Command | undefined;
}

export function parseArguments(argv: readonly string[], commands: readonly Command[]): Invocation {
  const isSwitch = (word: string) =>
    word === "-h" ||
    word === "--version" ||
    word === "-v" ||
    Object.hasOwn(flagsOf({ options: READING_OPTIONS }), word.slice(2));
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
    else if (flag.placeholder === undefined && attached !== undefined)
      throw usageError(`--${name} takes no value.`);
    else if (isValueOptional(flag) && attached === undefined && !LOOKS_LIKE_PATH.test(words[at + 1] ?? ""))
      options[flag.name] = true;
    else {
      const isValueMissing =
        flag.placeholder !== undefined &&
        attached === undefined &&
        (at + 1 === words.length || flags.has(/^--(.+)/.exec(words[at + 1] ?? "")?.[1] ?? ""));
      if (isValueMissing) throw usageError(`--${name} needs a value: --${name} <${flag.placeholder}>.`);
      options[flag.name] =
        flag.placeholder === undefined
          ? true
          : flagValue(name, flag, attached ?? words[++at] ?? "", options[flag.name]);
    }
  }
  if (options.help) return { command, operands: [], options };

  // With nothing else to search for, `search --no-verify` can only mean that text.
  if (takesQuery(command) && operands.length === 0 && unknown.length === 1)
    operands.push(...unknown.splice(0));
  if (!takesQuery(command)) unknown.push(...operands.filter((word) => /^-./.test(word)));
  if (unknown.length > 0) throw unknownFlag(command, unknown);
  const taken = (command.operands ?? []).map(({ kind, isOptional }) => {
    if (operands.length === 0 && !isOptional) throw usageError(`Usage: backtrail ${signature(command)}`);
    if (operands.length === 0 || kind === undefined) return operands.shift();
    return kind === "list" ? operands.splice(0) : operands.splice(0).join(" ");
  });
  if (operands.length > 0) {
    // Several words too many are a sentence, as in `backtrail why did we drop Redis`.
    const hint = operands.length > 1 ? " To ask in your own words, start with `backtrail search`." : "";
    throw usageError(
      `Unexpected argument for ${command.name}: ${operands[0]}. See \`backtrail ${command.name} --help\`.${hint}`,
    );
  }
  return { command, operands: taken, options };
}

function takesQuery({ operands }: Command): boolean {
  return operands?.[0]?.kind === "query";
}

function flagValue(name: string, { kind }: Option, text: string, earlier: unknown): unknown {
  const number = (digits: string) => {
    if (!/^\d+$/.test(digits)) throw usageError(`--${name} must be a whole number, not "${digits}".`);
    return Number(digits);
  };
  const list = Array.isArray(earlier) ? earlier : [];
  if (kind === "list") return [...list, text];
  if (kind === "numbers") return [...list, ...text.split(",").map(number)];
  return kind === "number" ? number(text) : text;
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
  const remedy = takesQuery(command)
    ? "To search for it, quote the whole query, or put it after --."
    : `\`backtrail ${command.name} --help\` lists the flags.`;
  return usageError(`Unknown flag for ${command.name}: ${word}.${hint} ${remedy}`);
}
