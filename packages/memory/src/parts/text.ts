import { cut, printable, withoutEscapes } from "@backtrail/ranking";

import { type Part, withoutRecall } from "@backtrail/schema";
import { Tombstones } from "@backtrail/schema/log";

/** The most characters of one part that are indexed. The archive keeps the rest. */
export const MAX_INDEXED_CHARACTERS = 8 * 2 ** 20;

// biome-ignore lint/suspicious/noControlCharactersInRegex: finding them is its purpose.
const UNPRINTABLE = /[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]/;
/** JSON can be parsed at any depth, but not written. */
const MAX_DEPTH = 200;

/** `printable` for every string and key in a JSON value. */
export function printableDeep<Value>(value: Value): Value {
  if (isPrintable(value, 0)) return value;
  return copyOf(value, 0, (text) => (UNPRINTABLE.test(text) ? printable(text) : text));
}

/** A copy of a JSON value that is shallow enough to be written out. */
export function withoutDeepNesting<Value>(value: Value): Value {
  return copyOf(value, 0, (text) => text);
}

/** Nearly every reply is, and then need not be copied. */
function isPrintable(value: unknown, depth: number): boolean {
  if (typeof value === "string") return !UNPRINTABLE.test(value);
  if (typeof value !== "object" || value === null) return true;
  if (depth > MAX_DEPTH) return false;
  if (Array.isArray(value)) return value.every((each) => isPrintable(each, depth + 1));
  for (const key in value) {
    if (UNPRINTABLE.test(key) || !isPrintable((value as Record<string, unknown>)[key], depth + 1))
      return false;
  }
  return true;
}

function copyOf<Value>(value: Value, depth: number, copyText: (text: string) => string): Value {
  if (typeof value === "string") return copyText(value) as Value;
  if (typeof value !== "object" || value === null) return value;
  if (depth > MAX_DEPTH) return "[nested too deeply]" as Value;
  const inner = (each: unknown) => copyOf(each, depth + 1, copyText);
  if (Array.isArray(value)) return value.map(inner) as Value;
  return Object.fromEntries(Object.entries(value).map(([key, each]) => [inner(key), inner(each)]));
}

/** What a search can find of a part, or null if nothing. It may be longer than what is indexed. */
export function searchableText(part: Part): string | null {
  if (part.type === "hook" || part.text === Tombstones.MASK) return null;
  const text = withoutEscapes(part.text);
  // Only output can be Backtrail's own. An agent that writes the marker is writing about it.
  const isWritten = part.type === "toolCall" || part.type === "reply" || part.type === "thinking";
  return isWritten ? text : withoutRecall(text);
}

/** One short line. */
export function headline(text: string, length: number): string {
  return cut(
    printable(cut(text, length * 8))
      .replace(/\s+/g, " ")
      .trim(),
    length,
  );
}

export { cut, printable };

/** Whether `searchable`, the searchable text of a part, lacks output of Backtrail's that the part holds. */
export function lacksOwnOutput(part: Part, searchable: string | null): boolean {
  return (
    searchable !== null && part.text.includes("backtrail:recall]") && searchable !== withoutEscapes(part.text)
  );
}
