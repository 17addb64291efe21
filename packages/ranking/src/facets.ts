import { DAY, zoneOf } from "./time/calendar.js";

const MONTHS = 6;
const DAYS = 7;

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
  return facetOf(counts);
}

/** Lists values that are already counted, in the order of `countFacet`. */
export function facetOf(counts: ReadonlyMap<string, number>): FacetCount[] {
  return Array.from(counts, ([name, count]) => ({ name, count })).sort(
    (a, b) => b.count - a.count || (a.name < b.name ? -1 : 1),
  );
}

/** The valid times in ascending order. */
export function sortedTimes(times: readonly number[]): Float64Array {
  // ISO dates change shape beyond the year 9999. The comparison also drops NaN.
  return new Float64Array(times.filter((time) => time > -6e13 && time < 2.5e14)).sort();
}

/**
 * Counts times by the reader's months and days.
 *
 * @param timestamps - Milliseconds since the epoch, or a map from each to how often it counts. Invalid ones are left out.
 * @param timeZone - An IANA name. Default: the system's zone.
 */
export function timeFacet(timestamps: readonly number[] | Map<number, number>, timeZone?: string): TimeFacet {
  const zone = zoneOf(timeZone);
  const weights = timestamps instanceof Map ? timestamps : undefined;
  const given = timestamps instanceof Map ? [...timestamps.keys()] : timestamps;
  const times = sortedTimes(given);
  const iso = (time: number | undefined) => (time === undefined ? null : new Date(time).toISOString());
  const days = new Map<string, number>();
  const months = new Map<string, number>();
  let day = { number: Number.NaN, name: "" };
  for (let i = times.length - 1; i >= 0; i--) {
    const number = Math.floor(zone.toWall(times[i] as number) / DAY);
    if (number !== day.number) day = { number, name: new Date(number * DAY).toISOString().slice(0, 10) };
    const count = weights?.get(times[i] as number) ?? 1;
    const month = day.name.slice(0, 7);
    if (months.size === MONTHS && !months.has(month) && days.size === DAYS) break;
    if (days.size < DAYS || days.has(day.name)) days.set(day.name, (days.get(day.name) ?? 0) + count);
    if (months.size < MONTHS || months.has(month)) months.set(month, (months.get(month) ?? 0) + count);
  }
  const listed = (counts: Map<string, number>) => Array.from(counts, ([name, count]) => ({ name, count }));
  return { oldest: iso(times[0]), newest: iso(times.at(-1)), months: listed(months), days: listed(days) };
}

/** `Map.groupBy`, which Node 20 lacks. Groups come in order of first appearance, and items whose key is undefined are left out. */
export function groupBy<Item, Key>(
  items: Iterable<Item>,
  keyOf: (item: Item) => Key | undefined,
): Map<Key, Item[]> {
  const groups = new Map<Key, Item[]>();
  for (const item of items) {
    const key = keyOf(item);
    if (key === undefined) continue;
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return groups;
}
