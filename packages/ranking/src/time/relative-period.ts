import type { Period } from "./calendar.js";
import { DAY, HOUR, startOfDay, startOfMonth, startOfWeek, startOfYear, WEEK } from "./calendar.js";

type Range = [from: number, to: number];

const NUMBERS = "one two three four five six seven eight nine ten eleven twelve";
const WEEKDAYS = "monday tuesday wednesday thursday friday saturday sunday";
/** The month in which each starts, in the northern hemisphere. */
const SEASONS: Readonly<Record<string, number>> = { spring: 2, summer: 5, autumn: 8, fall: 8, winter: 11 };

/** The period that a question names by counting back from now, in wall time and with its slack. */
export function relativePeriod(question: string, now: number): Period | null {
  const today = startOfDay(now);
  const count = `(\\d{1,3}|an?|(?:a )?couple(?: of)?|(?:a )?few|several|${NUMBERS.replaceAll(" ", "|")})`;
  const unit = "(hour|day|week|month|year)s?";
  const rules: [pattern: string, read: (first: string, second: string) => Range][] = [
    [`${count} ${unit} (?:ago|back)`, (amount, name) => ago(amount, name, now)],
    [`(?:last|past) ${count} ${unit}`, (amount, name) => [now - countOf(amount)[1] * lengthOf(name), now]],
    ["day before yesterday", () => [today - 2 * DAY, today - DAY]],
    ["yesterday|last night", () => [today - DAY, today + 6 * HOUR]],
    ["today|tonight|this (?:morning|afternoon|evening)", () => [today, today + DAY]],
    ["the other day", () => [today - WEEK, today]],
    [
      `(?:on|last|this|since|past) (${WEEKDAYS.replaceAll(" ", "|")})( last week)?`,
      (name, week) => weekday(name, week !== "", today),
    ],
    ["(?:last|this|past|over the|at the) weekend", () => weekend(today)],
    [`(?:past|(?:in|over|within|during) the last) ${unit}(?! of)`, (name) => [now - lengthOf(name), now]],
    [
      `(early|late|mid|(?:start|beginning|middle|end) of)[ -](?:in )?(this|last) year`,
      (portion, which) => portionOfYear(portion, startOfYear(now, which === "this" ? 0 : -1)),
    ],
    [
      "(early|late|(?:start|beginning|middle|end) of) (?:in )?the year",
      (portion) => latestPortion(portion, now),
    ],
    [
      `(last|this|past|(?:in|over|during|from) the) (${Object.keys(SEASONS).join("|")})(?! boot|,? (?:of )?\\d{4})`,
      (which, name) => season(name, which === "last", now),
    ],
    ["(this|last|previous) quarter(?! of)", (which) => quarter(which === "this" ? 0 : -1, now)],
    [
      "(this|last|previous) (week|month|year)(?! of)",
      (which, name) => calendarUnit(name, which === "this" ? 0 : -1, now),
    ],
  ];
  for (const [pattern, read] of rules) {
    const match = new RegExp(`(?<![\\w./-])(?:${pattern})(?![\\w(/-]|\\.\\w)`, "i").exec(question);
    if (!match) continue;
    const [from, to] = read(match[1]?.toLowerCase() ?? "", match[2]?.toLowerCase() ?? "");
    return { from, to, text: match[0] };
  }
  return null;
}

function lengthOf(unit: string): number {
  return { hour: HOUR, day: DAY, week: WEEK, month: 30 * DAY }[unit] ?? 365 * DAY;
}

/** The least and the most that an amount may mean. */
function countOf(amount: string): Range {
  if (amount.includes("couple")) return [2, 3];
  if (amount.includes("few") || amount === "several") return [2, 6];
  const count = /^\d/.test(amount) ? Number(amount) : Math.max(1, NUMBERS.split(" ").indexOf(amount) + 1);
  return [count, count];
}

/** People round: "two months ago" is anything from six to ten weeks. */
function ago(amount: string, unit: string, now: number): Range {
  const [least, most] = countOf(amount);
  const length = lengthOf(unit);
  if (unit === "day") return [startOfDay(now) - (most + 1) * DAY, startOfDay(now) - (least - 2) * DAY];
  return [now - (most + 0.6) * length, now - (least - 0.6) * length];
}

function weekday(name: string, isLastWeek: boolean, today: number): Range {
  const inThisWeek = startOfWeek(today) + WEEKDAYS.split(" ").indexOf(name) * DAY;
  const day = isLastWeek || inThisWeek >= today ? inThisWeek - WEEK : inThisWeek;
  return [day, day + DAY + 6 * HOUR];
}

function weekend(today: number): Range {
  const monday = startOfWeek(today);
  // Asked at a weekend, it may mean this one or the one before.
  return [monday - 2 * DAY, today >= monday + 5 * DAY ? today + DAY : monday + DAY];
}

function calendarUnit(unit: string, later: number, now: number): Range {
  if (unit === "week") return [startOfWeek(now) + later * WEEK, startOfWeek(now) + (later + 1) * WEEK];
  const startOf = unit === "month" ? startOfMonth : startOfYear;
  return [startOf(now, later), startOf(now, later + 1)];
}

function portionOfYear(portion: string, year: number): Range {
  const first = /^(?:late|end)/.test(portion) ? 8 : portion.startsWith("mid") ? 4 : 0;
  return [startOfMonth(year, first), startOfMonth(year, first + 4) + WEEK];
}

function latestPortion(portion: string, now: number): Range {
  const range = portionOfYear(portion, startOfYear(now));
  return range[0] <= now ? range : portionOfYear(portion, startOfYear(now, -1));
}

/** The latest one that has begun, or with `isOver` the latest that has ended. */
function season(name: string, isOver: boolean, now: number): Range {
  let start = startOfMonth(startOfYear(now), SEASONS[name]);
  while (startOfMonth(start, isOver ? 3 : 0) > now) start = startOfMonth(start, -12);
  // By the sun it ends three weeks later than by the month.
  return [start, startOfMonth(start, 3) + 3 * WEEK];
}

function quarter(later: number, now: number): Range {
  const start = startOfMonth(now, 3 * later - (new Date(now).getUTCMonth() % 3));
  return [start, startOfMonth(start, 3)];
}
