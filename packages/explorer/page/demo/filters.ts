import { parseTime } from "@backtrail/ranking";
import { ApiError } from "../api/request";

type Time = string | null | undefined;

export const isAmong = (value: string | undefined, wanted: readonly string[] | undefined) =>
  !wanted || wanted.includes(value ?? "");

function timeOf(text: string): number {
  const time = parseTime(text);
  if (time === null) throw new ApiError("invalid_argument", `“${text}” is no date or age.`);
  return time;
}

export function isDuring(
  start: Time,
  end: Time,
  { since, before }: { since?: string; before?: string },
): boolean {
  return (
    (!since || Date.parse(end ?? "") >= timeOf(since)) &&
    (!before || Date.parse(start ?? "") < timeOf(before))
  );
}
