import { printable, withoutEscapes } from "@backtrail/ranking";
import { defuseMarkers, type Part, RECALL_END, RECALL_START, withoutRecall } from "@backtrail/schema";
import { Tombstones } from "@backtrail/schema/log";

/** The most characters of one part that are indexed. The archive keeps the rest. */
export const MAX_INDEXED_CHARACTERS = 8 * 2 ** 20;

// biome-ignore lint/suspicious/noControlCharactersInRegex: finding them is its purpose.
const UNPRINTABLE = /[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]/;
const INVISIBLE = /\p{Cf}/gu;
/** Most texts are plain ASCII without a marker, and the tests for the others are slow to compile. */
const MAY_BE_UNQUOTABLE = /[^ -~\n]|recall\]/i;
/** JSON can be parsed at any depth, but not written. */
const MAX_DEPTH = 200;

/** `printable` for every string and key in a JSON value. */
export function printableDeep<Value>(value: Value): Value {
  return cleaned(value, 0, (text) => (UNPRINTABLE.test(text) ? printable(text) : text));
}

/** Text that is safe to print between the recall markers: it is printable, and can neither close nor open them. */
export function quotable(text: string): string {
  if (!MAY_BE_UNQUOTABLE.test(text)) return text;
  const safe = UNPRINTABLE.test(text) ? printable(text) : text;
  // These show as nothing, so a marker with one inside still reads as a marker.
  const joined = safe.replace(INVISIBLE, "");
  const defused = defuseMarkers(joined);
  return defused === joined ? safe : defused;
}

/**
 * `quotable` for every string and key in a result, but for the `marker` of the result and of its direct parts.
 *
 * @param fields - One that is left as it is, and one that keeps its own outermost markers.
 */
export function quotableResult<Value>(
  value: Value,
  fields: { verbatim?: string; framed?: string } = {},
): Value {
  return cleaned(value, 0, (text, depth, key) => {
    if (key === "marker" && depth <= 2 && text === RECALL_START) return text;
    if (depth !== 1 || key === undefined) return quotable(text);
    if (key === fields.verbatim) return text;
    const [start, end] = [text.indexOf(RECALL_START), text.lastIndexOf(RECALL_END)];
    if (key !== fields.framed || start < 0 || end < start) return quotable(text);
    const inner = quotable(text.slice(start + RECALL_START.length, end));
    return `${text.slice(0, start)}${RECALL_START}${inner}${text.slice(end)}`;
  });
}

/** A JSON value that is shallow enough to be written out. */
export function withoutDeepNesting<Value>(value: Value): Value {
  return cleaned(value, 0, (text) => text);
}

type Cleaning = (text: string, depth: number, key?: string) => string;

/** Copies only the objects in which something changes, and in nearly every value nothing does. */
function cleaned<Value>(value: Value, depth: number, clean: Cleaning, key?: string): Value {
  if (typeof value === "string") return clean(value, depth, key) as Value;
  if (typeof value !== "object" || value === null) return value;
  if (depth > MAX_DEPTH) return "[nested too deeply]" as Value;
  if (Array.isArray(value)) {
    const items = value.map((each) => cleaned(each, depth + 1, clean));
    return items.every((each, at) => each === value[at]) ? value : (items as Value);
  }
  let changed: [string, unknown][] | undefined;
  const names = Object.keys(value);
  for (let at = 0; at < names.length; at++) {
    const name = names[at] as string;
    const each = (value as Record<string, unknown>)[name];
    const newName = clean(name, depth + 1);
    const newEach = cleaned(each, depth + 1, clean, name);
    if (newName === name && newEach === each) continue;
    changed ??= Object.entries(value);
    changed[at] = [newName, newEach];
  }
  return changed ? (Object.fromEntries(changed) as Value) : value;
}

/** What a search can find of a part, or null if nothing. It may be longer than what is indexed. */
export function searchableText(part: Part): string | null {
  if (part.type === "hook" || isPlaceholder(part.text)) return null;
  // An answer such as "Yes" means nothing without its question.
  const question = part.type === "prompt" && part.question?.text;
  const text = withoutEscapes(question ? `${question}\n→ ${part.text}` : part.text);
  // Only a tool's output can be Backtrail's own. A marker in what the agent wrote is a mention, and hides nothing.
  const isWritten =
    part.type === "toolCall" || part.type === "reply" || part.type === "thinking" || part.type === "plan";
  return isWritten ? text : withoutRecall(text);
}

/** Whether nothing is left of a part but the marks of what was forgotten, as of a command and its arguments. */
function isPlaceholder(text: string): boolean {
  return text.includes(Tombstones.MASK) && /^[\s/!]*$/.test(text.replaceAll(Tombstones.MASK, ""));
}

/** Whether `searchable`, the searchable text of a part, lacks output of Backtrail's that the part holds. */
export function lacksOwnOutput(part: Part, searchable: string | null): boolean {
  return (
    searchable !== null && part.text.includes("backtrail:recall]") && searchable !== withoutEscapes(part.text)
  );
}
