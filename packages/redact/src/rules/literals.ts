import { type Span, shifted } from "../span.js";
import { endOf, matchAt } from "../sticky.js";
import type { Sensitivity } from "./names.js";
import { isSecretValue, JUDGED_LENGTH, namesASecret, secretsInLiteral } from "./values.js";
import { isFunctionWord } from "./wording.js";

/** A name that marks its value as a secret. */
export interface Name {
  name: string;
  sensitivity: Sensitivity;
}

/** Cookies can be long, and each is judged by itself. */
const COOKIES_LENGTH = 8192;
const OPENING_QUOTE = /[bruN@$]?(\\{0,7}["'`])/y;
/** A backslash belongs to a word unless it starts an escape. */
const WORD = /[^\s"'`\\]*(?:\\(?![\snrtu"'`\\[\]<>]|$)[^\s"'`\\]*){0,8}/y;

/** Where the unquoted word at `start` ends. */
export function endOfWord(text: string, start: number): number {
  return endOf(WORD, text, start);
}

/** The secrets in the quoted string at `at`. Null when no quote opens there. */
export function inQuotes(text: string, at: number, { name, sensitivity }: Name): Span[] | null {
  const quote = matchAt(OPENING_QUOTE, text, at)?.[1];
  if (!quote) return null;
  const start = OPENING_QUOTE.lastIndex;
  const head = text.slice(start, start + (sensitivity === "cookie" ? COOKIES_LENGTH : JUDGED_LENGTH));
  const length = closingQuote(head, 0, quote);
  const literal = head.slice(0, length);
  // In `print("password: " + value + "!")` the quote closes a string.
  const closes = /^(?:\s|\\n|\.\w+\(|[,;)\]}]+(?:[\s,;)\]}.]|$)|\+[\w.]+\+$)/.test(literal);
  if (closes || (sensitivity !== "cookie" && /\$\{[^}]*\}|\$\{$/.test(literal))) return [];
  const isCutOff = length < head.length && !head.startsWith(quote, length);
  if (isCutOff && /\s|^[,;)\]}]/.test(literal)) return [];
  const spans = shifted(secretsInLiteral(name, literal, sensitivity), start);
  if (length < head.length || sensitivity === "cookie") return spans;
  return spans.map((span) => ({ ...span, end: closingQuote(text, start, quote) }));
}

/** Where a quoted value ends: at its quote, escaped as deeply as the opening one, else with its line. */
function closingQuote(text: string, start: number, quote: string): number {
  const depth = quote.length - 1;
  let backslashes = 0;
  for (let at = start; at < text.length; at++) {
    const character = text[at];
    if (character === "\n" || character === "\r") return at;
    if (character === quote[depth]) {
      // SQL and YAML write a quote twice to keep it.
      if (quote === "'" && text[at + 1] === "'" && at > start) at++;
      else if (backslashes < depth) return at - backslashes;
      else if ((backslashes - depth) % (2 * depth + 2) === 0) return at - depth;
    }
    backslashes = character === "\\" ? backslashes + 1 : 0;
  }
  return text.length;
}

/** The secret in a command's argument, quoted or not. Prose about a command has plain words in that place. */
export function inArgument(text: string, at: number, name: Name): Span[] {
  const quoted = inQuotes(text, at, name);
  if (quoted) return quoted;
  const head = text.slice(at, at + JUDGED_LENGTH);
  const word = head.slice(0, endOfWord(head, 0));
  const value = word.replace(/(?:&&|\|\|).*|[,;)\]]{1,8}$/, "");
  if (name.sensitivity === "cookie") return shifted(secretsInLiteral("", value, "cookie"), at);
  if (
    !isSecretValue(name.sensitivity, value) ||
    /^(?:[-[{(|<>=]|\d?>|@[\w./-]+$|file:)|^[^A-Za-z\d]+$/.test(value)
  )
    return [];
  if (/^[A-Za-z_/-]+[.:?]?$/.test(value) && isProse(value, head.slice(value.length))) return [];
  const end = value.length === JUDGED_LENGTH ? endOfWord(text, at) : at + value.length;
  return [{ start: at, end, rule: name.sensitivity, byContext: true }];
}

function isProse(word: string, after: string): boolean {
  if (
    /^[A-Z_]+$|[.:?]$/.test(word) ||
    isFunctionWord(word) ||
    /^(?:pass|pw|pwd|password|token|key)$/.test(word)
  )
    return true;
  if (/[a-z][A-Z]/.test(word) && !namesASecret(word)) return false;
  // A help text describes a flag after a wide gap, and a sentence goes on in words.
  const [, gap = "", next = ""] = /^(,? +)([A-Za-z]+)(?![\w/@=:-]|\.\w)/.exec(after) ?? [];
  return gap.length > 1 || isFunctionWord(next) || (next !== "" && /(?:[^s]s|ed|ing|ly)$/.test(word));
}

/** A sensitive name where it stands in a text. */
export interface NameInText extends Name {
  start: number;
  end: number;
}
