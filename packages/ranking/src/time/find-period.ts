import { absolutePeriod } from "./absolute-period.js";
import { type Period, type TimeOptions, zoneOf } from "./calendar.js";
import { relativePeriod } from "./relative-period.js";

/** Every period has one of these, and most queries have none: they compile no larger pattern. */
const HINT =
  /(?:19|20)\d\d|day|ago\b|\b(?:last|past|this|previous|tonight|weekend|year|spring|summer|autumn|fall|winter|jan|feb|mar|apr|may|ju[nl]|aug|sep|oct|nov|dec)/i;
/** Longer text is pasted, and its dates are not the question's. */
const LONGEST_QUESTION = 1000;

/**
 * Finds the date or period that a question names: "in May 2023", "7 July, 2023", "on Friday", "two months ago".
 * It is meant for a boost, not a filter, so it is generous. An absolute date gets a week of slack afterwards,
 * because things are told after they happen, and a vague one gets slack on both sides. A date without a year
 * is the latest such date that has begun. The words are English.
 *
 * @example
 * findPeriod("what broke last week?")?.text; // "last week"
 * findPeriod("port 2022 may be closed"); // null
 */
export function findPeriod(
  queryText: string,
  { now = Date.now(), timeZone }: TimeOptions = {},
): Period | null {
  const question = queryText.slice(0, LONGEST_QUESTION);
  if (!HINT.test(question)) return null;
  const zone = zoneOf(timeZone);
  const wall = zone.toWall(now);
  const found = absolutePeriod(question, wall) ?? relativePeriod(question, wall);
  return found && { from: zone.toInstant(found.from), to: zone.toInstant(found.to), text: found.text };
}
