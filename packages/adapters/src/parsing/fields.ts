// Records are read field by field: validating each line against a schema would cost more than parsing it.
import type { TranscriptRecord } from "../stream.js";

const NO_FIELDS: TranscriptRecord = Object.freeze({});
const NO_ITEMS: readonly unknown[] = Object.freeze([]);
const WITHOUT_ZONE = /^(\d{4}-\d\d-\d\d)[T ]([\d:.]+)$/;
/** As seconds these are the years 2001 to 5138; as milliseconds, the early 1970s. */
const EPOCH_SECONDS = { from: 1e9, to: 1e11 };
const YEAR_10000 = 253_402_300_800_000;

/** Whether a value is a JSON object. */
export function isObject(value: unknown): value is TranscriptRecord {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** The value if it is an object, else an empty one. */
export function objectOf(value: unknown): TranscriptRecord {
  return isObject(value) ? value : NO_FIELDS;
}

/** The value if it is an array, else an empty one. */
export function arrayOf(value: unknown): readonly unknown[] {
  return Array.isArray(value) ? value : NO_ITEMS;
}

/** The value if it is a string that is not empty. */
export function stringOf(value: unknown): string | undefined {
  return typeof value === "string" && value !== "" ? value : undefined;
}

/** The value if it is a finite number. */
export function numberOf(value: unknown): number | undefined {
  return typeof value === "number" && Number.isFinite(value) ? value : undefined;
}

/** A count: 0 for anything that is not a positive number. */
export function countOf(value: unknown): number {
  return Math.max(numberOf(value) ?? 0, 0);
}

/** The sum of those values that are numbers. Undefined when the client recorded none of them. */
export function totalOf(...values: unknown[]): number | undefined {
  let total: number | undefined;
  for (const value of values) if (numberOf(value) !== undefined) total = (total ?? 0) + countOf(value);
  return total;
}

/** Epoch milliseconds, from those, epoch seconds or an ISO date. A time with no zone is UTC, as in an event. */
export function timeOf(value: unknown): number | undefined {
  let time = numberOf(value) ?? Number.NaN;
  if (typeof value === "string") time = Date.parse(value.replace(WITHOUT_ZONE, "$1T$2Z"));
  else if (time >= EPOCH_SECONDS.from && time < EPOCH_SECONDS.to) time = Math.round(time * 1000);
  return time >= 0 && time < YEAR_10000 ? time : undefined;
}

/** Parsed JSON, or undefined when the text is not JSON. A byte order mark is ignored. */
export function jsonOf(text: string): unknown {
  try {
    return JSON.parse(text.charCodeAt(0) === 0xfeff ? text.slice(1) : text);
  } catch {
    return undefined;
  }
}
