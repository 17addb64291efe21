// Records are read field by field: validating each line against a schema would cost more than parsing it.
import type { TranscriptRecord } from "../contract.js";

const NO_FIELDS: TranscriptRecord = Object.freeze({});
const NO_ITEMS: readonly unknown[] = Object.freeze([]);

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

/** A count of tokens: 0 for anything that is not a positive number. */
export function countOf(value: unknown): number {
  return Math.max(numberOf(value) ?? 0, 0);
}

/** Epoch milliseconds, from an ISO date or a number. */
export function timeOf(value: unknown): number | undefined {
  return numberOf(typeof value === "string" ? Date.parse(value) : value);
}

/** Parsed JSON, or undefined when the text is not JSON. A byte order mark is ignored. */
export function jsonOf(text: string): unknown {
  try {
    return JSON.parse(text.charCodeAt(0) === 0xfeff ? text.slice(1) : text);
  } catch {
    return undefined;
  }
}
