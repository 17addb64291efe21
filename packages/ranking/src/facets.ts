import { zoneOf } from "./time/calendar.js";

/** How often one value occurs. */
export interface FacetCount {
  /** The value. */
  name: string;
  /** How often. */
  count: number;
}

/** When some results happened. */
export interface TimeFacet {
  /** The earliest time, in ISO form and UTC, or `null` if there is none. */
  oldest: string | null;
  /** The latest time, likewise. */
  newest: string | null;
  /** The latest 6 local months that have any, newest first, named like `2026-01`. */
  months: FacetCount[];
  /** The latest 7 local days that have any, newest first, named like `2026-01-24`. */
  days: FacetCount[];
}

/** Counts each value, most frequent first and then by name. Absent and empty values are left out. */
export function countFacet(values: Iterable<string | null | undefined>): FacetCount[] {
  const counts = new Map<string, number>();
  for (const value of values) if (value) counts.set(value, (counts.get(value) ?? 0) + 1);
  return Array.from(counts, ([name, count]) => ({ name, count })).sort(
    (a, b) => b.count - a.count || (a.name < b.name ? -1 : 1),
  );
}

/**
 * Counts times by the reader's months and days.
 *
 * @param timestamps - Milliseconds since the epoch. Invalid ones are left out.
 * @param timeZone - An IANA name. Default: the system's zone.
 */
export function timeFacet(timestamps: readonly number[], timeZone?: string): TimeFacet {
  const zone = zoneOf(timeZone);
  // ISO dates change shape beyond the year 9999. The comparison also drops NaN.
  const times = timestamps.filter((time) => time > -6e13 && time < 2.5e14).sort((a, b) => a - b);
  const iso = (time: number | undefined) => (time === undefined ? null : new Date(time).toISOString());
  const days = times.map((time) => new Date(zone.toWall(time)).toISOString().slice(0, 10));
  const latest = (names: string[], limit: number) =>
    countFacet(names)
      .sort((a, b) => (a.name < b.name ? 1 : -1))
      .slice(0, limit);
  return {
    oldest: iso(times[0]),
    newest: iso(times.at(-1)),
    months: latest(
      days.map((day) => day.slice(0, 7)),
      6,
    ),
    days: latest(days, 7),
  };
}
