import { parseTime, type TimeOptions } from "@backtrail/ranking";
import { BacktrailError } from "@backtrail/schema";

// Options are checked by hand: loading zod would add a third to the time of a cold search.

/** A moment: a date, epoch milliseconds, or text such as `7d`, `yesterday` or `2026-03-01`. */
export type Time = string | number | Date;

export function invalidOption(name: string, value: unknown, expected: string): BacktrailError {
  const shown = typeof value === "string" ? JSON.stringify(value) : String(value);
  return new BacktrailError("invalid_argument", `${name} must be ${expected}, not ${shown}.`);
}

export function wholeNumber(name: string, value: number | undefined, least: number): number | undefined {
  if (value === undefined || value === Infinity || (Number.isInteger(value) && value >= least)) return value;
  throw invalidOption(name, value, `a whole number from ${least} up`);
}

export function text(name: string, value: string | undefined): string | undefined {
  if (value === undefined || (typeof value === "string" && value !== "")) return value;
  throw invalidOption(name, value, "text that is not empty");
}

/** One value or several. With `allowed`, each must be one of those, and commas separate them too. */
export function list(
  name: string,
  value: string | readonly string[] | undefined,
  allowed?: readonly string[],
): string[] | undefined {
  if (value === undefined) return undefined;
  const values = [value].flat().map((each) => text(name, each) ?? "");
  if (!allowed) return values;
  return values.flatMap((each) => each.split(",")).map((each) => oneOf(name, each.trim(), allowed));
}

/** Like `list`, for an open set of names that hold no comma. */
export function commaList(name: string, value: string | readonly string[] | undefined): string[] | undefined {
  return list(name, value)?.flatMap((each) => each.split(",").map((part) => text(name, part.trim()) ?? ""));
}

export function oneOf<Value extends string>(name: string, value: string, allowed: readonly Value[]): Value {
  const found = allowed.find((each) => each === value);
  if (found === undefined) throw invalidOption(name, value, `one of ${allowed.join(", ")}`);
  return found;
}

export function time(name: string, value: Time | undefined, clock: TimeOptions): number | undefined {
  if (value === undefined) return undefined;
  const parsed = typeof value === "string" ? parseTime(value, clock) : Number(value);
  if (parsed !== null && Number.isFinite(parsed)) return parsed;
  throw invalidOption(
    name,
    value,
    "a time such as 2026-03-01, 30m, 2h, 7d, 1w, 3mo, 1y, yesterday or last week",
  );
}
