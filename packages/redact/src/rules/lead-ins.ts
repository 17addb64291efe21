import type { Span } from "../span.js";
import { endOf, matchAt } from "../sticky.js";
import { BREAK, GUTTER, restOfLine } from "./lines.js";
import type { NameInText } from "./literals.js";
import { inArgument, inQuotes } from "./literals.js";
import { isDense, JUDGED_LENGTH, secretsInLiteral } from "./values.js";
import { hasMixedWord } from "./wording.js";

const GAP = String.raw`(?:[ \t]|\\+t){1,24}`;
const NETRC_GAP = `(?:${GAP}|[ \\t]{0,8}${BREAK}${GUTTER}(?:\\\\+t){0,4})`;
/** Commands and directives whose next two words are a name and its value. */
const SETTER =
  /(?<=(?:(?<![A-Za-z_]|\w-)|\\[nt]-?)(?:ENV|[Ss]et[Ee]nv|setx|#define|set -[gxU]{1,3}|fastcgi_param|(?:proxy_set|add)_header|(?:config(?:ure)?|CONFIG|secrets?|env|vars?|variables?)[ :](?:set|SET|add|put)|git config|ngrok(?: config)?)(?: --?[\w-]{1,24}){0,3} {1,8}(?:\\*["'])?(?:[\w./:@-]{0,120}[:/])?)/y;
/** A sentence has "login and password" too. */
const NETRC = new RegExp(
  String.raw`(?<=(?:machine|login)${GAP}(?!(?:and|or|with|by|via|using|the|[&/+]) )\S{1,120}${NETRC_GAP})`,
  "y",
);
const NETRC_ENTRY = /(?:machine|default)(?:\s|\\+[nt])[\s\S]{0,240}$/;
const NAME_FIELD = /(?<=(?:name|key)[\\"' ]{0,32}(?::|=>?|>| )[\\"' ]{0,16}(?:[\w./:-]{0,80}[/:])?)/iy;
const SQL =
  /(?: (?:WITH \w{1,40} )?BY(?: PASSWORD)? | FOR \S{1,120} ?= ?(?:PASSWORD ?\()?| ?\(| {1,8}E?)(?=\\*["'])/iy;
const SQL_STATEMENT = /\b(?:(?:create|alter) (?:user|role|login)|grant|set password|mysqladmin)\b[^;]*$/i;
const ORACLE_SQL = / BY (?=[A-Za-z][\w$#]{2,64}(?:;|\s+[A-Z]{4}|["\n]|$))/iy;
const SENTENCE = / (?:is|was):? /y;
const BEFORE_VALUE = /(?:\\*["'])?[ \t]{1,24}(?:\\\r?\n[ \t]{0,24})?(?:(?:--body|-b)[ =])?/y;

/** A flag, or a directive of Redis. */
function takesNextWord(name: string): boolean {
  return /^--(?!no-)|^-(?:[A-Z][a-z]|\w*pass(?:word)?$)|^(?:requirepass|masterauth)$/.test(name);
}

/** Whether the words around a name may tie a value to it without punctuation, escaped or not. */
export function hasLeadIn(text: string, { name, sensitivity, start, end }: NameInText): boolean {
  if (takesNextWord(name) || matchAt(SETTER, text, start) || matchAt(NAME_FIELD, text, start)) return true;
  if (/^(?:password|identified)$/i.test(name) && (matchAt(SQL, text, end) || matchAt(ORACLE_SQL, text, end)))
    return true;
  if (name === "password" && matchAt(NETRC, text, start)) return true;
  return sensitivity !== "cookie" && matchAt(SENTENCE, text, end) !== null;
}

/** Finds the value that follows its name as a word: in flags, Dockerfiles, `config set`, `.netrc`, SQL and prose. */
export function introduced(text: string, place: NameInText): Span[] | null {
  const { name, start, end } = place;
  const before = text.slice(Math.max(0, start - 300), start);
  if (/^(?:password|identified)$/i.test(name)) {
    const setting = { name: "SQL_PASSWORD", sensitivity: "password" } as const;
    const isStatement = SQL_STATEMENT.test(before);
    const isShouted = name === "IDENTIFIED" || (name === "PASSWORD" && /[A-Z]{4} $|= ?$/.test(before));
    if ((isStatement || isShouted) && matchAt(SQL, text, end)) return inQuotes(text, SQL.lastIndex, setting);
    if (isStatement && matchAt(ORACLE_SQL, text, end)) return inArgument(text, ORACLE_SQL.lastIndex, setting);
    if (/^i/i.test(name)) return null;
  }
  if (matchAt(SENTENCE, text, end)) return inSentence(text, SENTENCE.lastIndex, place);

  const isNetrc = name === "password" && matchAt(NETRC, text, start) !== null && NETRC_ENTRY.test(before);
  const at = endOf(BEFORE_VALUE, text, end);
  if (at === end || !(isNetrc || takesNextWord(name) || matchAt(SETTER, text, start))) return null;
  // A flag in quotes of its own is being spoken of.
  if (name.startsWith("-") && !/\s/.test(text.charAt(end))) return null;
  // In C, what stands without quotes is a number or code.
  if (/#define +$/.test(before)) return inQuotes(text, at, place);
  const spans = inArgument(text, at, place);
  // Docker gives the variable the rest of the line.
  const line = /\bENV +$/.test(before) ? restOfLine(text, at, JUDGED_LENGTH).trimEnd() : "";
  if (!/^\w[^"'`=]* [^"'`=]*$/.test(line) || /\S[ \t]+ENV +$/.test(before.replace(/\d+\t/g, "")))
    return spans;
  return secretsInLiteral(name, line).length > 0
    ? [{ start: at, end: at + line.length, rule: place.sensitivity, byContext: true }]
    : spans;
}

/** As in "the password is hunter2". Only a word that no sentence would have is taken. */
function inSentence(text: string, at: number, place: NameInText): Span[] {
  return inArgument(text, at, place).flatMap((span) => {
    const value = text.slice(span.start, Math.min(span.end, span.start + JUDGED_LENGTH));
    const isSecret =
      place.sensitivity === "password" ? hasMixedWord(value) : value.length >= 16 && isDense(value);
    if (!isSecret || /[\s(]/.test(value)) return [];
    return value.endsWith(".") ? { ...span, end: span.end - 1 } : span;
  });
}
