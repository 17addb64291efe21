import { parseTime } from "@backtrail/ranking";
import type { Address } from "../app/address";

/** Every way in which an address names a period. */
export const NO_PERIOD: Address = Object.fromEntries(
  ["since", "before", "on", "from", "to", "days", "zoom"].map((key) => [key, undefined]),
);

/** Such as `2026-03-01`, in the reader's own zone. */
export function localDay(time: number): string {
  return new Date(time - new Date(time).getTimezoneOffset() * 60_000).toISOString().slice(0, 10);
}

export function dayAfter(day: string): string | undefined {
  const start = parseTime(day);
  // Half a day more is inside the next day, however the clocks change.
  return start === null ? undefined : localDay(start + 36 * 3_600_000);
}

function endsOf({ since, before, on, from, to }: Address) {
  return { since: since ?? on ?? from, before: before ?? (on && dayAfter(on)) ?? to };
}

/**
 * The period of an address, as a route takes it. A date is the reader's, whose zone the server may not share. An age,
 * or text that is no time, goes as it is.
 */
export function periodIn(address: Address): { since?: string; before?: string } {
  const sent = (text?: string) => {
    const time = text && /^\d{4}-/.test(text) ? parseTime(text) : null;
    return time === null ? text || undefined : new Date(time).toISOString();
  };
  const { since, before } = endsOf(address);
  return { since: sent(since), before: sent(before) };
}

/** The same in milliseconds. An open end is infinite. */
export function spanIn(address: Address): { start: number; end: number } {
  const { since = "", before = "" } = endsOf(address);
  return { start: parseTime(since) ?? -Infinity, end: parseTime(before) ?? Infinity };
}

/** The part of an address that goes along to another view. */
export function keptPeriod(address: Address): Address {
  return Object.fromEntries(Object.keys(NO_PERIOD).map((key) => [key, address[key]]));
}

/** A time for an address: a plain date where it is the start of one. */
export function timeText(time: number): string | undefined {
  if (!Number.isFinite(time)) return undefined;
  return parseTime(localDay(time)) === time ? localDay(time) : new Date(time).toISOString();
}
