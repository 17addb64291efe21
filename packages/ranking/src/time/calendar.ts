/** An hour, in milliseconds. */
export const HOUR = 3_600_000;
/** A day on a wall clock, in milliseconds. */
export const DAY = 24 * HOUR;
/** A week on a wall clock, in milliseconds. */
export const WEEK = 7 * DAY;

/** Where and when the reader is. */
export interface TimeOptions {
  /** The present, in milliseconds since the epoch. Default: the system's clock. */
  now?: number;
  /** An IANA name such as `Europe/Paris`; an unknown one throws a `RangeError`. Default: the system's zone. */
  timeZone?: string | undefined;
}

/**
 * Converts between instants and wall times. A wall time is what the zone's clocks show, written as if it were
 * UTC, so that every day has 24 hours and calendar arithmetic is plain addition.
 */
interface Zone {
  toWall(instant: number): number;
  /** A time that the clocks showed twice is the first; one that they skipped moves forward. */
  toInstant(wall: number): number;
}

/** The zone of a name, or the system's. `Intl` takes tens of milliseconds to start, so only a name uses it. */
export function zoneOf(timeZone: string | undefined): Zone {
  const offsetAt =
    timeZone === undefined
      ? (instant: number) => -new Date(instant).getTimezoneOffset() * 60_000
      : namedOffset(timeZone);
  return {
    toWall: (instant) => instant + offsetAt(instant),
    toInstant(wall) {
      const before = offsetAt(wall - DAY);
      const after = offsetAt(wall + DAY);
      return offsetAt(wall - before) !== before && offsetAt(wall - after) === after
        ? wall - after
        : wall - before;
    },
  };
}

function namedOffset(timeZone: string): (instant: number) => number {
  const format = new Intl.DateTimeFormat("en-US", { timeZone, timeZoneName: "longOffset" });
  return (instant) => {
    const [, sign, hours = 0, minutes = 0] = /GMT([+-])(\d\d):(\d\d)/.exec(format.format(instant)) ?? [];
    return (sign === "-" ? -60_000 : 60_000) * (Number(hours) * 60 + Number(minutes));
  };
}

/** The wall time at which a date starts, or `null` if there is no such date. Months count from 0. */
export function wallDate(year: number, month: number, day: number): number | null {
  const date = new Date(Date.UTC(year, month, day));
  const exists = date.getUTCFullYear() === year && date.getUTCMonth() === month && date.getUTCDate() === day;
  return exists ? date.getTime() : null;
}

/** The midnight before a wall time. */
export function startOfDay(wall: number): number {
  return Math.floor(wall / DAY) * DAY;
}

/** The start of the Monday before a wall time. */
export function startOfWeek(wall: number): number {
  return startOfDay(wall) - ((new Date(wall).getUTCDay() + 6) % 7) * DAY;
}

/** The start of a wall time's month, or of one some months later. */
export function startOfMonth(wall: number, later = 0): number {
  const date = new Date(wall);
  return Date.UTC(date.getUTCFullYear(), date.getUTCMonth() + later);
}

/** The start of a wall time's year, or of one some years later. */
export function startOfYear(wall: number, later = 0): number {
  return Date.UTC(new Date(wall).getUTCFullYear() + later, 0);
}

/** A stretch of time that a question names. */
export interface Period {
  /** Its start, in milliseconds since the epoch. */
  from: number;
  /** Its end, exclusive. */
  to: number;
  /** The words that name it, as typed. */
  text: string;
}
