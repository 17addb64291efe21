import type { Detector, Span } from "../span.js";
import { endOf, matchAt } from "../sticky.js";
import { afterSensitiveName, type Sensitivity, sensitivityOf } from "./names.js";
import {
  isDense,
  isSecretValue,
  JUDGED_LENGTH,
  looksRandom,
  namesASecret,
  secretInLiteral,
} from "./values.js";

const NAME_BEFORE =
  /(?<=(\? ["']|[?&]|(?:API|[Aa]pi|[Ss]ecret|[Aa]ccess) )?([\w.-]{1,64})(\\{0,7}["']\]?|\*\*|`|: ?(?:str|string))?([ \t]{0,24}))/y;
const OPERATOR = /(?::=|=>|:(?!:)(?:\*\*(?= ))?|=(?![=~]))([ \t]{0,40})/y;
const FLAG = /--([A-Za-z][\w-]{0,40}) {1,8}(?!-)/y;
const OPENING_QUOTE = /[bru]?(\\{0,7}["'`])/y;
const SCHEME = /(?:bearer|basic|token|bot|api-?key|negotiate|ntlm|ssws|dpop) {1,8}/iy;
const WORD = /[^\s"'`\\]*/y;
/** Where the next field of a query or a connection string starts. */
const NEXT_FIELD = /[&;,][A-Za-z_][\w .-]{0,30}=|&&|;$|<\/|\)\]/;
const EXPRESSION = /^[!&*@]?[A-Za-z_$][\w$]*(?:(?:[?!]?\.|::|->)[A-Za-z_$#][\w$]*)*!?(?:[([<]|$)/;
const TYPE_NAME = /^(?:[uif]\d+|(?:Uint|Int|Base|Sha|Utf|Ed|X|OAuth)\d+[A-Za-z]*)$/;
const LINE_END = /[ \t]{0,40}(?:$|[\r\n#"']|\\[rn"])/y;

/** How a value is tied to its name, which says how likely it is to be code. */
type Style = "shell" | "spaced" | "field" | "flag";

/** Finds secrets by the name that they are given in env files, YAML, JSON, code, headers, queries and flags. */
export function assignmentDetector(): Detector {
  const named = afterSensitiveName(String.raw`[\\"'\x60*\] \t]{0,32}.`);
  // Rare enough to be left to `find`: an escaped tab, and a type between name and value.
  const unsure = String.raw`(?<=\\t {0,24}.|: ?str(?:ing)? {0,4}=)`;
  // Weeds out the commonest code before any JavaScript runs.
  const code = String.raw`(?! (?:await |string[,;)]|number[,;)]|[A-Za-z_.]{1,60}(?:\(| \?\?)))`;
  return {
    anchors: {
      ":": String.raw`(?:${named}|(?<=\\t:))${code}`,
      "=": `(?:${named}|${unsure})${code}`,
      "-": String.raw`(?=-[\w-]{0,40}(?:pass(?:word|wd|phrase)?|secret|token|key|auth)[ "\\])`,
    },
    find: (text, at) => (text[at] === "-" ? afterFlag(text, at) : afterOperator(text, at)),
  };
}

function afterFlag(text: string, at: number): Span | null {
  const name = matchAt(FLAG, text, at)?.[1];
  return name && !name.startsWith("no-") ? valueAt(text, FLAG.lastIndex, name, "flag") : null;
}

function afterOperator(text: string, at: number): Span | null {
  const [, lead = "", bare, , spaceBefore] = matchAt(NAME_BEFORE, text, at) ?? [];
  const operator = matchAt(OPERATOR, text, at);
  if (!bare || !operator || lead.startsWith("? ")) return null;
  const name = /^(?:key|sig)$/i.test(bare) ? lead + bare : bare;
  const start = OPERATOR.lastIndex;
  // In `TOKEN= make`, the value is empty.
  if (text[at] === "=" && !spaceBefore && operator[0] === "= " && !matchAt(OPENING_QUOTE, text, start))
    return null;
  const style = operator[0] === "=" && !spaceBefore ? "shell" : text[at] === ":" ? "field" : "spaced";
  // With no space, a colon is as likely to be part of an ARN, a scope or a `file:line`.
  if (operator[0] === ":" && !/["'\\]/.test(text.charAt(start)) && !/password$|authorization$/i.test(name))
    return null;
  return valueAt(text, start, name, style);
}

function valueAt(text: string, start: number, name: string, style: Style): Span | null {
  const sensitivity = sensitivityOf(name);
  if (sensitivity === null) return null;
  const quote = matchAt(OPENING_QUOTE, text, start)?.[1];
  if (quote) return quotedValue(text, OPENING_QUOTE.lastIndex, name, quote);
  const afterScheme = sensitivity === "password" ? start : endOf(SCHEME, text, start);
  return bareValue(text, afterScheme, name, sensitivity, afterScheme > start ? "flag" : style);
}

function quotedValue(text: string, start: number, name: string, quote: string): Span | null {
  const head = text.slice(start, start + JUDGED_LENGTH);
  const length = closingQuote(head, 0, quote);
  // In `print("password: " + value + "!")` the quote closes a string.
  if (/^(?:[\s,;)\]}]|\\n|\.\w+\()/.test(head) || head.slice(0, length).includes("${")) return null;
  const isCutOff = length < head.length && !head.startsWith(quote, length);
  if (isCutOff && /\s/.test(head.slice(0, length))) return null;
  const secret = secretInLiteral(name, head.slice(0, length));
  return secret && { ...secret, start: start + secret.start, end: closingQuote(text, start, quote) };
}

/** Where a quoted value ends: at its quote, escaped as deeply as the opening one, else with its line. */
function closingQuote(text: string, start: number, quote: string): number {
  const depth = quote.length - 1;
  let backslashes = 0;
  for (let at = start; at < text.length; at++) {
    const character = text[at];
    if (character === "\n" || character === "\r") return at;
    if (character === quote[depth]) {
      if (backslashes < depth) return at - backslashes;
      if ((backslashes - depth) % (2 * depth + 2) === 0) return at - depth;
    }
    backslashes = character === "\\" ? backslashes + 1 : 0;
  }
  return text.length;
}

function bareValue(
  text: string,
  start: number,
  name: string,
  sensitivity: Sensitivity,
  style: Style,
): Span | null {
  const head = text.slice(start, start + JUDGED_LENGTH);
  const word = head.slice(0, endOf(WORD, head, 0));
  const field = word.slice(0, NEXT_FIELD.exec(word)?.index);
  const value = field.replace(/(?<![,;)\]}])[,;)\]}]+:?$/, "");
  const isScheme = style === "flag" && sensitivity === "authorization";
  if (!isSecretValue(isScheme ? "secret" : sensitivity, value) || /^[[{(|>]|^\[REDACTED/.test(value))
    return null;

  if (sensitivity === "token" && /[(){};,^]/.test(value)) return null;

  const isListed = value !== word && !word.includes("=");
  const endsLine = matchAt(LINE_END, text, start + word.length) !== null;
  if (isCodeOrProse(value, { name, style, isListed, endsLine })) return null;
  const end = value.length === JUDGED_LENGTH ? endOf(WORD, text, start) : start + value.length;
  return { start, end, rule: sensitivity, byContext: true };
}

interface Setting {
  name: string;
  style: Style;
  /** The value is followed by `,`, `;` or a closing bracket. */
  isListed: boolean;
  endsLine: boolean;
}

/** Unquoted, `hunter` may be a password, a variable or the next word of a sentence. */
function isCodeOrProse(value: string, { name, style, isListed, endsLine }: Setting): boolean {
  const isEnvironment = /^[A-Z][A-Z\d_]*$/.test(name);
  const expression = EXPRESSION.exec(value)?.[0];
  if (expression === undefined) return !/[\d!@#$%^&*+=]/.test(value) && !endsLine && style !== "shell";
  const isShellVariable = isEnvironment && style === "shell";
  const hasDigit = /\d/.test(value);
  if (/[([<]$/.test(expression)) return !isDense(expression) && !(isShellVariable && hasDigit && !isListed);
  if (isShellVariable) return /^(?:process\.env|os\.environ|import\.meta)\./.test(value);
  if (/\.|::|->/.test(expression)) {
    const isMember = !hasDigit || isListed || style === "spaced" || namesASecret(value.replace(/\d/g, ""));
    return isMember && !isDense(expression);
  }
  if (TYPE_NAME.test(value) || (style === "spaced" && name.endsWith(value))) return true;
  if (isListed && namesASecret(value.replace(/\d$/, ""))) return true;
  if (hasDigit || (looksRandom(value) && !namesASecret(value))) return false;

  if (isListed || /^[A-Z_]+$/.test(value)) return true;
  if (style === "shell") return namesASecret(value) && !name.startsWith("-");
  if (style === "flag") return value.length < 8 || (!endsLine && /^(?:argument|parameter)/.test(value));
  if (style === "spaced" || !endsLine) return true;
  return !isEnvironment && (/[A-Z_]/.test(value) || (namesASecret(value) && value.length <= name.length));
}
