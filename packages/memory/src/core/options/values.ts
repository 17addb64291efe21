import { parseTime, type TimeOptions } from "@backtrail/ranking";
import { invalidOption, type Time } from "@backtrail/schema/options";

type List = string | readonly string[] | undefined;

/** The values of an option that takes one or several. */
export function listOf(value: List): string[] | undefined {
  return value === undefined ? undefined : [value].flat();
}

/** Like `listOf`, for names that hold no comma, so that commas separate them too. */
export function commaList(name: string, value: List): string[] | undefined {
  const names = listOf(value)?.flatMap((each) => each.split(",").map((part) => part.trim()));
  if (names?.includes("")) throw invalidOption(name, "", "text that is not empty");
  return names;
}

/** Epoch milliseconds. */
export function timeOption(name: string, value: Time | undefined, clock: TimeOptions): number | undefined {
  if (value === undefined) return undefined;
  const parsed = typeof value === "string" ? parseTime(value, clock) : Number(value);
  if (parsed !== null && Number.isFinite(parsed)) return parsed;
  throw invalidOption(
    name,
    value,
    "a time such as 2026-03-01, 30m, 2h, 7d, 1w, 3mo, 1y, yesterday or last week",
  );
}
