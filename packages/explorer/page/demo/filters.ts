import { parseTime } from "@backtrail/ranking";

type Time = string | null | undefined;

export const isAmong = (value: string | undefined, wanted: readonly string[] | undefined) =>
  !wanted || wanted.includes(value ?? "");

export function isDuring(
  start: Time,
  end: Time,
  { since, before }: { since?: string; before?: string },
): boolean {
  return (
    (!since || Date.parse(end ?? "") >= (parseTime(since) ?? -Infinity)) &&
    (!before || Date.parse(start ?? "") < (parseTime(before) ?? Infinity))
  );
}
