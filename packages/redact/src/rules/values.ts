import type { Span } from "../span.js";
import { type Sensitivity, sensitivityOf } from "./names.js";

/** A value is judged by this many characters at most, which bounds the cost of a miss. */
export const JUDGED_LENGTH = 200;

const REFERENCE =
  /^(?:\$[{(]|\$[A-Za-z_:]+$|\$[A-Z_][A-Z\d_]*(?![a-z\d!@#%^*])|\$\d$|[#%]\{|%\(|%\w+%$|%[sdvq]\b|\{\{|\{[\w.[\]]*\}|<[^>]*>|<[A-Za-z_-]*$|\[REDACTED|-----)/;
const FILLER =
  /^(?:[*x.•…_#?-]+$|\[?(?:redacted|hidden|masked|filtered)\]?$|(?:your|insert|replace)[-_ ][a-z_ -]*$)|\.\.\.$|…$/i;
const KEYWORD =
  /^(?:true|false|null|nil|none|undefined|yes|no|on|off|string|str|text|number|int|bool|boolean|bytes|any|unknown|object|void|never|required|optional|empty|missing|invalid|incorrect|unset|default|include|omit|inherit|write|read|await|new|value)$/i;
const SECRET_WORD = /pass(?:word|wd|phrase)|pwd|secret|token|key|credential/i;
const PATH_OR_VERSION =
  /^(?:[~.]{0,2}\/[a-z._][\w.-]*(?:\/[\w.-]*)*$|\/(?:Users|Volumes)\/|[A-Za-z]:[\\/]|https?:\/\/|[\^~>=]*\d+\.\d+\.[\dx])/;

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
  if (isPlaceholder(value) || KEYWORD.test(value)) return false;
  if (PATH_OR_VERSION.test(value) && !(value.startsWith("/") && isDense(value) && /[A-Z]/.test(value)))
    return false;
  if (sensitivity === "password") return value.length >= 3;
  if (/\s/.test(value)) return false;
  return sensitivity === "secret" ? value.length >= 6 : value.length >= 8 && looksRandom(value);
}

/** Mixes digits with letters more than a name or a path does. */
export function isDense(value: string): boolean {
  return (value.match(/\d[A-Za-z]/g)?.length ?? 0) >= 2;
}

/** Has letters and digits, or changes case more often than a camelCase name. */
export function looksRandom(value: string): boolean {
  if (/\d/.test(value)) return /[A-Za-z]/.test(value);
  return value.length >= 16 && (value.match(/[a-z][A-Z]/g)?.length ?? 0) * 6 >= value.length;
}

const SCHEME = /^(?:bearer|basic|token|bot|api-?key|key|negotiate|ntlm|ssws|dpop) +/i;

/** The part to mask of a string that is given under `name`, as in a JSON field or a quoted assignment. */
export function secretInLiteral(name: string, literal: string): Span | null {
  const sensitivity = sensitivityOf(name);
  if (sensitivity === null) return null;
  const start = (sensitivity !== "password" && SCHEME.exec(literal)?.[0].length) || 0;
  const value = literal.slice(start, start + JUDGED_LENGTH);
  const isLabel =
    namesASecret(value) && (/\s|^[A-Z_]+$|^[a-z]+\.[a-z.]+$/.test(value) || isSameName(value, name));
  if (isLabel || !isSecretValue(start > 0 ? "secret" : sensitivity, value)) return null;
  return { start, end: literal.length, rule: sensitivity, byContext: true };
}

/** As in `ACCESS_TOKEN = "access_token"` and `password: "Password"`. */
function isSameName(value: string, name: string): boolean {
  const letters = (text: string) => text.toLowerCase().replace(/[^a-z]/g, "");
  return letters(name).endsWith(letters(value)) || letters(value) === `x${letters(name)}`;
}
