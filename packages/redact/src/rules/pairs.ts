import type { Span } from "../span.js";
import { endOf, matchAt } from "../sticky.js";
import { unquoted } from "./assignments.js";
import { BREAK, GUTTER } from "./lines.js";
import type { NameInText } from "./literals.js";
import { inArgument, inQuotes } from "./literals.js";

/** Regex sources, in any case, for the keys of a list of settings, as Kubernetes, ECS and CloudFormation have. */
export const NAME_KEY = "(?:parameter|option|variable|secret)?_?(?:name|key)";
export const VALUE_KEY = "(?:parameter|option|variable|secret|default)?_?value|default";

const QUOTE = String.raw`(?:\\{0,7}["'])?`;
const IS = `${QUOTE} {0,24}(?::|=>?) {0,8}`;
/** From one field to the next: a comma or a space, or a new line that starts no new item. */
const NEXT = String.raw`(?:,? {0,8}${BREAK}(?![^\n]{0,60}?[ \t→]- ["'\w]|- ["'\w])${GUTTER}|, {0,8}| {1,8})`;
const SCALAR = String.raw`(?:\\{0,7}"[^"\n]{0,200}"|'[^'\n]{0,200}'|[^\s,{}"']{1,200})`;
const OTHER_FIELD = `(?:${QUOTE}(?!(?:${NAME_KEY}|${VALUE_KEY})\\b)\\w{1,32}${IS}${SCALAR}${NEXT}){0,3}`;
const VALUE_FIELD = `${QUOTE}(?:${VALUE_KEY})${IS}`;

const NAME_FIELD = new RegExp(
  String.raw`(?<=(?<!\w)(${QUOTE}(?:${NAME_KEY})${IS}${QUOTE}(?:[\w./:-]{0,80}[/:])?))`,
  "iy",
);
const VALUE_AFTER = new RegExp(`${QUOTE}(?: {1,8}#[^\\n]{0,80})?${NEXT}${OTHER_FIELD}${VALUE_FIELD}`, "iy");
/** A diff shows the old value and the new. */
const VALUE_AGAIN = new RegExp(`[^\\n]{0,300}\\n(?=[ \\d\\t→]{0,16}\\+)${GUTTER}${VALUE_FIELD}`, "iy");
const VALUE_BEFORE = new RegExp(
  `(?<=(?<!\\w)${VALUE_FIELD}((?:${SCALAR}|\\w[^\\n"'{},:]{1,200}(?=\\r?\\n))${NEXT}${OTHER_FIELD}))`,
  "iy",
);
const XML_VALUE = new RegExp(`(?<=<name>[\\w.-]{1,64})</name>(?:${BREAK}${GUTTER})?<value>|>`, "y");
const XML_TEXT = /[^<>\n]{1,400}(?=<\/)/y;
const FLAG_VALUE = /(?<=--(?:name|key)[ =]["']?[\w./-]{1,120})["']?(?: [^\n|;]{0,120}?)? --value[ =]/y;

/** Finds the `value` that stands beside a sensitive `name`, in YAML, HCL, XML, JSON that is not whole, and flags. */
export function paired(text: string, place: NameInText): Span[] | null {
  if (matchAt(FLAG_VALUE, text, place.end)) return inArgument(text, FLAG_VALUE.lastIndex, place);
  const field = matchAt(NAME_FIELD, text, place.start)?.[1];
  if (field === undefined) return null;
  const valueAt = (at: number) =>
    inQuotes(text, at, place) ??
    unquoted(text, at, { ...place, name: place.name.toUpperCase() }, "field", true);

  if (matchAt(VALUE_AFTER, text, place.end)) {
    const at = VALUE_AFTER.lastIndex;
    const again = endOf(VALUE_AGAIN, text, at);
    return again > at ? [...valueAt(at), ...valueAt(again)] : valueAt(at);
  }
  const fieldStart = place.start - field.length;
  const before = matchAt(VALUE_BEFORE, text, fieldStart)?.[1];
  return before === undefined ? null : valueAt(fieldStart - before.length);
}

/** Where the text of `<password>…</password>`, or of the `<value>` after a `<name>`, begins and ends. */
export function elementText(text: string, { start, end }: NameInText): [start: number, end: number] | null {
  const from = endOf(XML_VALUE, text, end);
  if (from === end || (from === end + 1 && text[start - 1] !== "<")) return null;
  const to = endOf(XML_TEXT, text, from);
  return to > from ? [from, to] : null;
}
