import { sortedTimes } from "./facets.js";
import {
  DAY,
  HOUR,
  startOfDay,
  startOfMonth,
  startOfWeek,
  startOfYear,
  WEEK,
  zoneOf,
} from "./time/calendar.js";

/** How many things happened in one hour, day, week, month or year. */
export interface HistogramBar {
  /** Its start, in ISO form and UTC. */
  since: string;
  /** Its end, which is the next one's start. */
  before: string;
  /** How many. */
  count: number;
}

const MOST_BARS = 64;

/** Each with its longest length, and the start of the one in which a local time lies. */
const UNITS = [
  { length: HOUR, startOf: (wall: number) => Math.floor(wall / HOUR) * HOUR },
  { length: DAY, startOf: startOfDay },
  { length: WEEK, startOf: startOfWeek },
  { length: 31 * DAY, startOf: startOfMonth },
];
const YEAR = { length: 366 * DAY, startOf: startOfYear };

/**
 * Counts times by the shortest unit of the reader's calendar of which about 64 cover them all.
 *
 * @param counts - Milliseconds since the epoch, each with how often it counts. Invalid ones are left out.
 * @param timeZone - An IANA name. Default: the system's zone.
 * @returns The bars that hold any, oldest first.
 */
export function histogramOf(counts: ReadonlyMap<number, number>, timeZone?: string): HistogramBar[] {
  const zone = zoneOf(timeZone);
  const times = sortedTimes([...counts.keys()]);
  const span = (times.at(-1) ?? 0) - (times[0] ?? 0);
  const { length, startOf } = UNITS.find((unit) => span <= unit.length * MOST_BARS) ?? YEAR;
  const bars: HistogramBar[] = [];
  for (let at = 0; at < times.length; ) {
    const first = times[at] as number;
    const start = startOf(zone.toWall(first));
    // An hour is measured from its own start, since the same local hour comes twice when clocks go back.
    const since = length === HOUR ? first - (zone.toWall(first) - start) : zone.toInstant(start);
    const before = length === HOUR ? since + HOUR : zone.toInstant(startOf(start + length));
    let count = 0;
    do count += counts.get(times[at++] as number) ?? 0;
    while ((times[at] ?? Infinity) < before);
    bars.push({ since: new Date(since).toISOString(), before: new Date(before).toISOString(), count });
  }
  return bars;
}
