import {
  DAY,
  HOUR,
  startOfDay,
  startOfMonth,
  startOfWeek,
  startOfYear,
  type TimeOptions,
  WEEK,
  wallDate,
  zoneOf,
} from "./calendar.js";

const ISO =
  /^(\d{4})-(\d\d)(?:-(\d\d)(?:[t ]([01]\d|2[0-3]):([0-5]\d)(?::([0-5]\d(?:\.\d+)?))? ?(z|[+-](?:[01]\d|2[0-3])(?::?[0-5]\d)?)?)?)?$/;
const AGE = /^(\d+(?:\.\d+)?) ?([a-z]+?)s?(?: ago)?$/;

/**
 * Reads a point in time, as milliseconds since the epoch, or `null` if the text names none.
 *
 * - An ISO month, date or time. Without a zone it is the reader's local time.
 * - An age: `90s`, `30m`, `2h`, `7d`, `1w`, `3mo` (30 days each), `1y` (365 days), or `3 days ago`.
 * - The start of `today`, `yesterday`, `this morning` (6:00), `this afternoon` (12:00), `this evening` (18:00),
 *   `tonight` (21:00), `this hour`, or of `this` or `last` `week` (Monday), `month` or `year`; or `now`.
 */
export function parseTime(text: string, { now = Date.now(), timeZone }: TimeOptions = {}): number | null {
  const words = text.trim().toLowerCase().replace(/\s+/g, " ");
  if (words === "now") return now;
  const iso = ISO.exec(words);
  if (iso) return fromIso(iso, timeZone);
  const age = AGE.exec(words);
  if (age) {
    // `5ms` would otherwise read as a plural of minutes.
    const unit = words.endsWith("ms") ? undefined : unitLength(age[2] ?? "");
    const instant = unit === undefined ? Number.NaN : new Date(now - Number(age[1]) * unit).getTime();
    return Number.isNaN(instant) ? null : instant;
  }
  const zone = zoneOf(timeZone);
  const wall = namedStart(words.replace(/[-_]/g, " "), zone.toWall(now));
  return wall === undefined ? null : zone.toInstant(wall);
}

function fromIso(match: RegExpExecArray, timeZone: string | undefined): number | null {
  const [, year, month, day = 1, hours = 0, minutes = 0, seconds = 0, offset] = match;
  const date = wallDate(Number(year), Number(month) - 1, Number(day));
  if (date === null) return null;
  const wall = date + Number(hours) * HOUR + Number(minutes) * 60_000 + Math.round(Number(seconds) * 1000);
  if (offset === undefined) return zoneOf(timeZone).toInstant(wall);
  const digits = offset.replace(/\D/g, "");
  const ahead = Number(digits.slice(0, 2)) * HOUR + Number(digits.slice(2)) * 60_000;
  return offset.startsWith("-") ? wall + ahead : wall - ahead;
}

function unitLength(unit: string): number | undefined {
  const lengths: [string, number][] = [
    ["s sec second", 1000],
    ["m min minute", 60_000],
    ["h hr hour", HOUR],
    ["d day", DAY],
    ["w wk week", WEEK],
    ["mo month", 30 * DAY],
    ["y yr year", 365 * DAY],
  ];
  return lengths.find(([names]) => names.split(" ").includes(unit))?.[1];
}

function namedStart(name: string, now: number): number | undefined {
  const today = startOfDay(now);
  return new Map([
    ["today", today],
    ["yesterday", today - DAY],
    ["this morning", today + 6 * HOUR],
    ["this afternoon", today + 12 * HOUR],
    ["this evening", today + 18 * HOUR],
    ["tonight", today + 21 * HOUR],
    ["this hour", Math.floor(now / HOUR) * HOUR],
    ["this week", startOfWeek(now)],
    ["last week", startOfWeek(now) - WEEK],
    ["this month", startOfMonth(now)],
    ["last month", startOfMonth(now, -1)],
    ["this year", startOfYear(now)],
    ["last year", startOfYear(now, -1)],
  ]).get(name);
}
