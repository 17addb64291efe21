import { type Span, shifted } from "../span.js";
import { endOf, matchAt } from "../sticky.js";
import { BREAK, GUTTER, startsLine } from "./lines.js";
import type { NameInText } from "./literals.js";
import { endOfWord, inQuotes, type Name } from "./literals.js";
import { isUpperCase } from "./names.js";
import { isCodeOrProse, type Style, wholeLineValue } from "./unquoted.js";
import { isSecretValue, JUDGED_LENGTH, looksRandom, SCHEMES, secretsInCookies } from "./values.js";

/** What may close a name: a quote, Markdown, a prompt's default or a type. */
const CLOSER = String.raw`(?:\\{0,7}["']\]?|\*\*|\x60|\[\]| \[(?:None|\*+\w{0,4})\]|(?:: ?| )(?:&(?:'static )?)?(?:str|[Ss]tring\??|SecretStr)(?= {0,4}=))?`;
const OPERATOR = new RegExp(
  String.raw`${CLOSER}([ \t]{0,24})(:=|=>|\?{1,2}=|\|\|=|<-(?= )|:(?!:)(?:\*\*(?= ))?|=(?![=~]))([ \t]{0,40})`,
  "y",
);
const SCHEME = new RegExp(`(?:${SCHEMES}) {1,8}`, "iy");
/** Where the next field of a query, a connection string or minified code starts. */
const NEXT_FIELD = /[&;,][A-Za-z_][\w .-]{0,30}=|,[A-Za-z_]{1,30}:|&&|;$|<\/|\)\]/;
const LINE_END = /[ \t]{0,40}(?:$|[\r\n#"']|\\[rn"])/y;
const COOKIE_LIST = /(?:[\w.%-]{1,64}=[^\s;]{0,4096}(?:; ?|(?!\S))){1,64}|[^\s;]{0,4096}/y;
const BLOCK_SCALAR = new RegExp(String.raw`[|>]-?${BREAK}${GUTTER}(?<=  )(?=\S+(?:$|\r|\n))`, "y");
/** `getenv("NAME", ` and its like, where the name itself tells nothing. */
const LOOKUP = /[\w.:]{0,24}env[\w.]{0,12}\((["'])\w{1,64}\1, ?/iy;

/** Finds the value of `name = value` and `name: value` in env files, YAML, JSON, code, headers and queries. */
export function assigned(text: string, place: NameInText): Span[] | null {
  const [, spaceBefore, operator = "", spaceAfter] = matchAt(OPERATOR, text, place.end) ?? [];
  if (!operator) return null;
  const start = OPERATOR.lastIndex;
  const before = text.slice(Math.max(0, place.start - 3), place.start);
  if (/\? ["']$/.test(before)) return [];
  const isColon = operator === ":" || operator === ":**";
  const style = operator === "=" && !spaceBefore ? "shell" : isColon ? "field" : "spaced";
  const quoted = inQuotes(text, start, place) ?? inQuotes(text, endOf(LOOKUP, text, start), place);
  if (quoted) return quoted;
  // In `TOKEN= make`, the value is empty.
  if (style === "shell" && spaceAfter) return [];
  if (place.sensitivity === "cookie") {
    const list = text.slice(start, endOf(COOKIE_LIST, text, start));
    return list.includes("=") || style === "shell" ? shifted(secretsInCookies(list), start) : [];
  }
  const isTight = operator === ":" && !spaceAfter;
  if (isTight && !isHeader(text, place, before, start)) return [];
  return unquoted(text, endOf(BLOCK_SCALAR, text, start), place, style, startsLine(text, place.start));
}

/** With no space, a colon is as likely to be part of an ARN, a scope, a `file:line` or minified code. */
function isHeader(text: string, { name }: NameInText, before: string, start: number): boolean {
  if (/[:/{,]$/.test(before)) return false;
  if (/password$|authorization$/i.test(name)) return true;
  const head = text.slice(start, start + JUDGED_LENGTH);
  const word = head.slice(0, endOfWord(head, 0));
  return /^[\w+/=.~-]{8,}$/.test(word) && !/^\d+-/.test(word) && looksRandom(word);
}

/** The secret in an unquoted value. One whose name starts its line may run to the line's end. */
export function unquoted(text: string, at: number, named: Name, style: Style, isAlone: boolean): Span[] {
  const { name, sensitivity } = named;
  const start = sensitivity === "password" ? at : endOf(SCHEME, text, at);
  const hasScheme = start > at;
  const masked = (end: number): Span[] => [{ start, end, rule: sensitivity, byContext: true }];
  const whole = isAlone && !hasScheme ? wholeLineValue(text, start, named, style) : "";
  if (whole) return masked(start + whole.length);

  const head = text.slice(start, start + JUDGED_LENGTH);
  const word = head.slice(0, endOfWord(head, 0));
  const field = word.slice(0, NEXT_FIELD.exec(word)?.index);
  const value = field.replace(/(?<![,;)\]}])[,;)\]}]+:?$/, "");
  const isCredential = hasScheme && sensitivity === "authorization";
  if (!isSecretValue(isCredential ? "secret" : sensitivity, value) || /^[[{(|>]/.test(value)) return [];
  if (sensitivity === "token" && /[(){};,^]/.test(value)) return [];

  const setting = {
    name,
    isPassword: sensitivity === "password",
    isEnvironment: isUpperCase(name),
    style: hasScheme ? "scheme" : style,
    isListed: value !== word && !word.includes("="),
    after: head.slice(value.length),
    endsLine: matchAt(LINE_END, text, start + word.length) !== null,
  } as const;
  if (isCodeOrProse(value, setting)) return [];
  return masked(value.length === JUDGED_LENGTH ? endOfWord(text, start) : start + value.length);
}
