import { type Part, withoutRecall } from "@backtrail/schema";
import { Tombstones } from "@backtrail/schema/log";

/** The most characters of one part that are indexed. The archive keeps the rest. */
export const MAX_INDEXED_CHARACTERS = 8 * 2 ** 20;

// Control sequences, then strings such as titles and hyperlinks, then two-character escapes.
const ESCAPES =
  // biome-ignore lint/suspicious/noControlCharactersInRegex: finding them is its purpose.
  /(?:\x1b\[|\x9b)[0-?]{0,64}[ -/]{0,8}[@-~]|(?:\x1b[\]PX^_]|\x9d)[^\x07\x1b\x9c\n]{0,4096}(?:\x07|\x1b\\|\x9c)|\x1b[ -/]{0,8}[0-~]/g;
// biome-ignore lint/suspicious/noControlCharactersInRegex: finding them is its purpose.
const CONTROLS = /[\x00-\x08\x0b-\x1f\x7f-\x9f]/g;
// biome-ignore lint/suspicious/noControlCharactersInRegex: finding them is its purpose.
const UNPRINTABLE = /[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]/;
/** JSON can be parsed at any depth, but not written. */
const MAX_DEPTH = 200;

function withoutEscapes(text: string): string {
  return text.includes("\x1b") || text.includes("\x9b") ? text.replace(ESCAPES, "") : text;
}

/** Text that is safe to print: no terminal escapes, and no control characters but tab and newline. */
export function printable(text: string): string {
  return withoutEscapes(text)
    .replace(/\r\n?/g, "\n")
    .replace(CONTROLS, (control) => (control === "\b" ? "" : " "))
    .toWellFormed();
}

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

/** The first `length` characters, without half a surrogate pair at the end. */
export function cut(text: string, length: number): string {
  return text.length <= length ? text : text.slice(0, length).replace(/[\ud800-\udbff]$/, "");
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
