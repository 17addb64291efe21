import type { Period } from "./calendar.js";
import { DAY, startOfMonth, startOfYear, WEEK, wallDate } from "./calendar.js";

/** A date as it stands in the question, in wall time and without slack. */
interface Mention {
  from: number;
  to: number;
  start: number;
  end: number;
}

const MONTHS = "january february march april may june july august september october november december";
const YEAR = /^(?:19[7-9]|20\d)\d$/;
const DAY_NUMBER = /^(\d\d?)(st|nd|rd|th)?$/;
const LEADS_TO_MONTH =
  /\b(?:in|about|around|during|since|until|before|after|from|of|last|early|mid|late)[ -]$/;
const LEADS_TO_YEAR =
  /\b(?:in|during|since|around|early|mid|late|(?:spring|summer|autumn|fall|winter)(?: of)?|(?:start|beginning|end) of)[ -]$/;
const COUNTED =
  /^ ?(?:ms|s|secs?|seconds|bytes|[kmg]b|px|lines|rows|files|tokens|chars|characters|items|tests)\b/;

/** The calendar date, month or year that a question names, in wall time and with its slack. */
export function absolutePeriod(question: string, now: number): Period | null {
  const lower = question.replace(/[A-Z]+/g, (capitals) => capitals.toLowerCase());
  const [first, second] = mentionsIn(lower, now);
  if (!first) return null;
  let { from, to, end } = first;
  if (second && /^ ?(?:and|to|until|through|-|–) ?$/.test(lower.slice(first.end, second.start))) {
    // In "between March and May 2023" only the second date has a year.
    const opening = mentionsIn(lower.slice(0, first.end), second.from)[0] ?? first;
    [from, to, end] = [Math.min(opening.from, second.from), Math.max(opening.to, second.to), second.end];
  }
  const lead = lower.slice(0, first.start);
  if (/\b(?:about|around|before) (?:the )?$/.test(lead)) from -= WEEK;
  return { from, to: to + WEEK, text: question.slice(first.start, end) };
}

function mentionsIn(question: string, now: number): Mention[] {
  // Dots, slashes and colons stay inside a word, so that versions, paths and ports are not read as dates.
  const words = Array.from(question.matchAll(/\w+(?:(?:[./:]|(?<!mid)-)\w+)*/g));
  const mentions: Mention[] = [];
  const years: Mention[] = [];
  for (const [i, { 0: word, index: start }] of words.entries()) {
    const end = start + word.length;
    const mention = isoDate(word, start) ?? namedDate(question, words, i, now);
    if (mention) mentions.push(mention);
    else if (
      YEAR.test(word) &&
      LEADS_TO_YEAR.test(question.slice(0, start)) &&
      !COUNTED.test(question.slice(end))
    ) {
      const from = Date.UTC(Number(word), 0);
      if (from <= now) years.push({ from, to: startOfYear(from, 1), start, end });
    }
  }
  return mentions.length > 0 ? mentions : years;
}

function isoDate(word: string, start: number): Mention | null {
  const [, year, , month, day] = /^((?:19|20)\d\d)([-/])(\d\d)(?:\2(\d\d)(?:t[\d:.z-]+)?)?$/.exec(word) ?? [];
  const from = year ? wallDate(Number(year), Number(month) - 1, Number(day ?? 1)) : null;
  return from === null
    ? null
    : { from, to: day ? from + DAY : startOfMonth(from, 1), start, end: start + word.length };
}

function namedDate(
  question: string,
  words: readonly RegExpExecArray[],
  at: number,
  now: number,
): Mention | null {
  const name = words[at]?.[0] ?? "";
  const isShort = name.length === 3 || name === "sept";
  const month = MONTHS.split(" ")
    .map((full) => (isShort ? full.slice(0, name.length) : full))
    .indexOf(name);
  if (month < 0) return null;
  const word = (i: number) => words[i]?.[0] ?? "";
  const dayBefore = word(at - 1) === "of" ? at - 2 : at - 1;
  const dayAt = [dayBefore, at + 1].find((i) => DAY_NUMBER.test(word(i)));
  const afterDay = dayAt === at + 1 ? at + 2 : at + 1;
  const yearAt = [afterDay, word(afterDay) === "of" ? afterDay + 1 : -1].find((i) => YEAR.test(word(i)));
  const start = words[Math.min(at, dayAt ?? at)]?.index ?? 0;
  const lastAt = yearAt ?? Math.max(at, dayAt ?? at);
  const end = (words[lastAt]?.index ?? 0) + word(lastAt).length;
  const lead = question.slice(0, start);

  if (yearAt === undefined) {
    const isLed =
      LEADS_TO_MONTH.test(lead) ||
      (/\b(?:between|\w+ (?:and|to)) $/.test(lead) && name !== "may" && !isShort);
    if (dayAt === undefined && !isLed) return null;
    // "step 2 may fail", "the lock we rely on may be stale"
    const isSurelyDate = /\D$/.test(word(dayAt ?? -1)) || dayAt === at + 1 || /\bon (?:the )?$/.test(lead);
    if (
      name === "may" &&
      (dayAt === undefined ? /^ (?:be|have|not|need)\b/.test(question.slice(end)) : !isSurelyDate)
    )
      return null;
  }
  const day = dayAt === undefined ? 1 : Number.parseInt(word(dayAt), 10);
  const thisYear = new Date(now).getUTCFullYear();
  const latest = /\blast $/.test(lead) ? startOfMonth(now) - 1 : now;
  const yearsBack =
    /^,? (?:of )?last year\b/.test(question.slice(end)) || Date.UTC(thisYear, month, day) > latest;
  const from = wallDate(
    yearAt === undefined ? thisYear - Number(yearsBack) : Number(word(yearAt)),
    month,
    day,
  );
  return from === null
    ? null
    : { from, to: dayAt === undefined ? startOfMonth(from, 1) : from + DAY, start, end };
}
