import { localDay } from "./format.js";

/** Every zone's days begin on a quarter of an hour. */
const QUARTER_MS = 15 * 60_000;

/** Gives the day of a time, as `2026-01-24`. Empty for a time that no calendar has. */
export function daysIn(timeZone: string | undefined): (time: number) => string {
  const format = timeZone === undefined ? undefined : new Intl.DateTimeFormat("sv", { timeZone });
  const known = new Map<number, string>();
  return (time) => {
    const quarter = Math.floor(time / QUARTER_MS);
    let day = known.get(quarter);
    if (day === undefined) {
      const iso = new Date(time).toJSON();
      day = format && iso ? format.format(time) : localDay(iso);
      known.set(quarter, day);
    }
    return day;
  };
}
