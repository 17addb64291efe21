// Options are plain data, since loading zod would add a third to the time of a cold search.
import damerauLevenshtein from "damerau-levenshtein";
import { BacktrailError, type Wording } from "./error.js";
import { isRecord } from "./record.js";

/** One option of a function. Its type, its check, and its flag or argument in a front end all follow from this. */
export interface Option<Value = unknown> {
  /** A `list` is one text or several, and `numbers` one number or several. An `other` is whatever `also` accepts. */
  kind: "switch" | "text" | "list" | "number" | "numbers" | "time" | "other";
  /** A phrase that leaves out the choices and the default. */
  help: string;
  /** What the value stands for in a help text, such as `file`. */
  placeholder?: string;
  choices?: readonly string[];
  /** The smallest number. */
  least?: number;
  default?: number | string;
  /** Values that it takes besides those of its kind, and a phrase for them. */
  also?: readonly [expected: string, accepts: (value: unknown) => boolean];
  /** No front end offers it. */
  isLibraryOnly?: true;
  /** Never set. It carries the type. */
  type?: Value;
}

/** The options of one function, by name. */
export type Declared = Readonly<Record<string, Option>>;

/** The type of the object that holds such options. */
export type OptionsOf<Options extends Declared> = {
  -readonly [Name in keyof Options]?: Options[Name]["type"];
};

/** A moment: a date, epoch milliseconds, or text such as `7d`, `yesterday` or `2026-03-01`. */
export type Time = string | number | Date;

/** True or false. */
export const toggle = (help: string): Option<boolean> => ({ kind: "switch", help });

/** Text that is not empty, or with `choices` one of those. */
export function text<const Value extends string = string>(
  placeholder: string,
  help: string,
  choices?: readonly Value[],
): Option<Value> {
  return { kind: "text", placeholder, help, choices };
}

/** One text or several. Where there are `choices`, commas separate them too. */
export function list(
  placeholder: string,
  help: string,
  choices?: readonly string[],
): Option<string | readonly string[]> {
  return { kind: "list", placeholder, help, choices };
}

/** A whole number from 1 up, or infinity. */
export function count<Default extends number | undefined = undefined>(
  help: string,
  fallback?: Default,
): Option<number> & { default: Default extends number ? number : undefined } {
  return { kind: "number", placeholder: "n", help, least: 1, default: fallback as never };
}

/** A {@link Time}. */
export const time = (help: string): Option<Time> => ({ kind: "time", placeholder: "time", help });

/** A value that only a program gives, such as a function. */
export function other<Value>(help: string, ...also: NonNullable<Option["also"]>): Option<Value> {
  return { kind: "other", help, also, isLibraryOnly: true };
}

/** A function. */
export const callback = <Value>(help: string): Option<Value> =>
  other(help, "a function", (value) => typeof value === "function");

/** The same option, for programs alone. */
export const libraryOnly = <Value>(option: Option<Value>): Option<Value> => ({
  ...option,
  isLibraryOnly: true,
});

/** The error for wrong usage. */
export function usageError(message: string | Wording): BacktrailError {
  return new BacktrailError("invalid_argument", message);
}

/** The error for a value that is not what was expected. It shows no object's content, which may be secret. */
export function invalidValue(subject: string | Wording, value: unknown, expected: string): BacktrailError {
  const shown =
    typeof value === "string"
      ? JSON.stringify(value)
      : Array.isArray(value)
        ? "a list"
        : Object(value) === value
          ? `${typeof value === "object" ? "an" : "a"} ${typeof value}`
          : String(value);
  return usageError(
    (named) => `${typeof subject === "string" ? subject : subject(named)} must be ${expected}, not ${shown}.`,
  );
}

/** {@link invalidValue} for an option. */
export function invalidOption(name: string, value: unknown, expected: string): BacktrailError {
  return invalidValue((named) => named(name), value, expected);
}

/**
 * Refuses an unknown option, naming the nearest, and a value of the wrong type. `undefined` counts as not given.
 *
 * @param owner - The function that takes them.
 * @throws `BacktrailError`: `invalid_argument`.
 */
export function checkOptions(owner: string, declared: Declared, given: unknown): void {
  if (!isRecord(given)) throw invalidValue(`The options of ${owner}`, given, "an object");
  // Inherited ones are read like any other, so they are checked too.
  for (const name in given) {
    const option = Object.hasOwn(declared, name) ? declared[name] : undefined;
    if (option) {
      if (given[name] !== undefined) checkValue(name, option, given[name]);
      continue;
    }
    const names = Object.keys(declared);
    const nearest = closestName(name, names);
    const hint = nearest ? `Did you mean ${nearest}?` : `It takes ${names.join(", ")}.`;
    throw usageError((named) => `Unknown option for ${owner}: ${named(name)}. ${hint}`);
  }
}

/** {@link checkOptions} for one value. */
export function checkValue(name: string, { kind, choices, least = 1, also }: Option, value: unknown): void {
  if (also?.[1](value)) return;
  const expect = (isRight: boolean, found: unknown, expected: string) => {
    if (!isRight) throw invalidOption(name, found, [expected, also?.[0]].filter(Boolean).join(", or "));
  };
  const isSeveral = (kind === "list" || kind === "numbers") && Array.isArray(value);
  for (const each of isSeveral ? value : [value]) {
    if (kind === "other") expect(false, each, "");
    else if (kind === "switch") expect(typeof each === "boolean", each, "true or false");
    else if (kind === "time")
      expect(typeof each === "string" || typeof each === "number" || each instanceof Date, each, "a time");
    else if (kind === "number" || kind === "numbers")
      expect(
        each === Infinity || (Number.isInteger(each) && each >= least),
        each,
        `a whole number from ${least} up`,
      );
    else if (!choices) expect(typeof each === "string" && each !== "", each, "text that is not empty");
    else {
      const isSplit = kind === "list" && typeof each === "string";
      for (const part of isSplit ? each.split(",").map((word) => word.trim()) : [each])
        expect(choices.includes(part), part, `one of ${choices.join(", ")}`);
    }
  }
}

/** The name that was probably meant: one that `typed` misspells or abbreviates. Case and punctuation do not count. */
export function closestName(typed: string, names: readonly string[]): string | undefined {
  const fold = (name: string) => name.toLowerCase().replace(/[\W_]/g, "");
  const word = fold(typed);
  if (word.length < 3 || word.length > 40) return undefined;
  const edits = (name: string) => damerauLevenshtein(word, fold(name)).steps;
  const [closest] = names.toSorted((a, b) => edits(a) - edits(b));
  if (closest && edits(closest) <= (word.length < 4 ? 1 : 2)) return closest;
  return names.find((name) => fold(name).startsWith(word));
}
