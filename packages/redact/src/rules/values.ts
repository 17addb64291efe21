import type { Span } from "../span.js";
import { isUpperCase, type Sensitivity, sensitivityOf, snakeCaseOf } from "./names.js";
import { hasOwnDigit, isMessage } from "./wording.js";

/** A value is judged by this many characters at most, which bounds the cost of a miss. */
export const JUDGED_LENGTH = 200;

const REFERENCE =
  /^\\?(?:![a-z-]{2,16} |\$[{(]|\$[A-Za-z_:]+$|\$[A-Z_][A-Z\d_]*(?![a-z\d!@#%^*])|\$\d$|[#%]\{|%\(|%\w+%$|%[sdvq]\b|\{\{|\{[\w.[\]]*\}|<[^>]*>|<[A-Za-z_-]*$|\[REDACTED|-----|\$env:|op:\/\/|ENC\[|projects\/[\w-]+\/secrets\/|!(?:Ref|Sub|GetAtt|vault|secret)\b)/;
const FILLER =
  /^(?:[*x.•…_#?-]+$|\W?\*{3,}\W?$|(?:\[?(?:redacted|hidden|masked|filtered)\]?\.?)+$|(?:your|insert|replace|put)[-_ ][a-z_ -]*$|[a-z_.-]{1,12}[_.-](?:x{3,}|y{3,}|\*{3,})$)|\.\.\.$|…$/i;
const KEYWORD =
  /^(?:true|false|null|nil|none|undefined|yes|no|on|off|string|str|text|number|int|bool|boolean|bytes|any|unknown|object|void|never|required|optional|empty|missing|invalid|incorrect|unset|default|include|omit|inherit|write|read|await|new|value|function|latest|enabled|disabled|auto|prompt|stdin|hashed|example|placeholder|unused|not[-_ ]?(?:needed|required|used|set))$/i;
const SECRET_WORD = /pass(?:word|wd|phrase)|pwd|secret|token|key|credential/i;
const PATH_OR_VERSION =
  /^(?:[~.]{0,2}\/[a-z._][\w.-]*(?:\/[\w.-]*)*$|\/(?:Users|Volumes)\/|[A-Za-z]:[\\/]|https?:\/\/|arn:aws|0x[\da-fA-F]{40}$|[\^~>=]*\d+\.\d+\.[\dx]|[a-z][\w.-]*(?:\/[\w.-]+)*\/[\w-]*\.[a-z]{2,5}$)/;
/** A flag or a code as C and Rust write it, or a time in seconds. */
const NUMBER = /^(?:0x[\da-f_]{1,9}(?:[ul]{1,3}|_?u\d\d)?|\d+<<\d+|\d{10}\.\d+)$/i;
/** A regular expression, an alphabet or a form's validation rules: they say what a value may be. */
const PATTERN =
  /\[[^\]]{0,40}(?:a-[fz]|A-[FZ]|0-9)|\(\?[:=!]|^\^.*[+*}\])]\$$|^qr\/|XYZabcdefg|xyzABCDEFG|^(?:required|nullable|sometimes)\|/;

/** Whether a value stands for a secret instead of being one: `$TOKEN`, `<password>`, `****`, or a mask. */
export function isPlaceholder(value: string): boolean {
  return REFERENCE.test(value) || FILLER.test(value);
}

/** Whether a value is made of words that speak of a secret, as `dbPassword` and "Enter a password" are. */
export function namesASecret(value: string): boolean {
  return SECRET_WORD.test(value) && !/\d/.test(value);
}

/** Whether a literal value is worth masking under a name of this sensitivity. */
export function isSecretValue(sensitivity: Sensitivity, value: string): boolean {
  if (isPlaceholder(value) || KEYWORD.test(value) || NUMBER.test(value) || PATTERN.test(value)) return false;
  if (PATH_OR_VERSION.test(value) && !(value.startsWith("/") && isDense(value) && /[A-Z]/.test(value)))
    return false;
  if (sensitivity === "password") return value.length >= 3;
  if (sensitivity === "secret") return value.length >= 6;
  return value.length >= 8 && /^[!-~]+$/.test(value) && looksRandom(value);
}

/** Mixes digits with letters more than a name or a path does. */
export function isDense(value: string): boolean {
  return (value.match(/\d[A-Za-z]/g)?.length ?? 0) >= 2 && hasOwnDigit(value);
}

/** Words with a number among them, as in `settings-2024` and `PROJ_12`. */
const NUMBERED_NAME = /^(?:(?:[A-Z]?[a-z]{1,14}|[A-Z]{1,14}|[vV]?\d{1,4})(?:[-_./:]|$))+$/;

/** Has letters and digits, or changes case more often than a camelCase name. */
export function looksRandom(value: string): boolean {
  if (hasOwnDigit(value)) return /[A-Za-z]/.test(value) && !NUMBERED_NAME.test(value);
  return value.length >= 16 && (value.match(/[a-z][A-Z]/g)?.length ?? 0) * 6 >= value.length;
}

/** What stands before the credential in an `Authorization` header. */
export const SCHEMES = "bearer|basic|token|bot|api-?key|key|negotiate|ntlm|ssws|dpop";
const SCHEME = new RegExp(`^(?:${SCHEMES}) +`, "i");

/** The parts to mask of a string that is given under `name`, as in a JSON field or a quoted assignment. */
export function secretsInLiteral(name: string, literal: string, sensitivity = sensitivityOf(name)): Span[] {
  if (sensitivity === null) return [];
  if (sensitivity === "cookie") return secretsInCookies(literal);
  const start = (sensitivity !== "password" && SCHEME.exec(literal)?.[0].length) || 0;
  const value = literal.slice(start, start + JUDGED_LENGTH);
  if (!isSecretValue(start > 0 ? "secret" : sensitivity, value) || isLabel(value, name)) return [];
  // A key or a token has no spaces, unless a person chose it.
  if (/\s/.test(value) && sensitivity !== "password" && (start > 0 || !/secret|key|salt/i.test(name)))
    return [];
  if (/ = |\w\(\w*[,)] |^\w+\.[\w.]+\(\w*\)$|\.\.\..* /.test(value)) return [];
  return [{ start, end: literal.length, rule: sensitivity, byContext: true }];
}

/** Whether a string speaks of a secret: a message, a constant's own name, or a test's stand-in for a token. */
function isLabel(value: string, name: string): boolean {
  const isSetting = name.startsWith("-") || (isUpperCase(name) && name !== "PASSWORD");
  const letters = (text: string) => text.toLowerCase().replace(/[^a-z\d]/g, "");
  const repeatsName =
    /^[\w -]+$/.test(value) && /[a-z]/i.test(value) && letters(name).endsWith(letters(value));
  if (repeatsName || isMessage(value, isSetting)) return true;
  if (/\d/.test(value)) return false;
  // A server issues these, and never as words.
  if (/_(?:access|refresh|id)_token$/.test(snakeCaseOf(name)) && /^(?:[a-z]+[-_])+(?:token|jwt)$/.test(value))
    return true;
  if (!namesASecret(value)) return false;
  const extendsName = /^[a-z]+(?:[A-Z][a-z]+|[-_][a-z]+)$/.test(value) && /^pass/.test(value);
  return (
    /^[A-Z_]+$|^[a-z]+(?:\.[A-Za-z_]+)+$|^[#.][a-z][A-Za-z_-]*$|^(?:new|current)-password$/.test(value) ||
    extendsName ||
    (/^[\w -]+$/.test(value) && letters(value) === `x${letters(name)}`)
  );
}

const COOKIE = /(?<=^|; ?)([\w.%-]{1,64})=("?)([^\s;"'`\\]+)/g;
const COOKIE_ATTRIBUTE = /^(?:path|domain|expires|max-age|samesite|priority)$/i;
const SESSION_COOKIE = /sess|sid$|auth|token|jwt|remember|login|[cx]srf/i;

/** The values in a `Cookie` header that could open a session. `theme=dark` stays. */
export function secretsInCookies(list: string): Span[] {
  const mask = (start: number, end: number): Span => ({ start, end, rule: "cookie", byContext: true });
  if (/^[\w.%-]+$/.test(list))
    return isSecretValue("token", list.slice(0, JUDGED_LENGTH)) ? [mask(0, list.length)] : [];
  return [...list.matchAll(COOKIE)].flatMap(({ 0: pair, 1: name = "", 3: value = "", index }) => {
    const head = value.slice(0, JUDGED_LENGTH);
    const isSession = SESSION_COOKIE.test(name) && !namesASecret(head) && !/^[A-Z_]+$|^deleted$/.test(head);
    if (COOKIE_ATTRIBUTE.test(name) || !isSecretValue(isSession ? "secret" : "token", head)) return [];
    return mask(index + pair.length - value.length, index + pair.length);
  });
}
