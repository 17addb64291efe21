import { GUTTER, restOfLine } from "./lines.js";
import type { Name } from "./literals.js";
import { isUpperCase } from "./names.js";
import { isDense, isPlaceholder, isSecretValue, JUDGED_LENGTH, looksRandom, namesASecret } from "./values.js";
import { hasMixedWord, hasOwnDigit, isFunctionWord, isMessage } from "./wording.js";

/** How a value is tied to its name, which says how likely it is to be code: `a=b`, `a = b`, `a: b` or `Basic b`. */
export type Style = "shell" | "spaced" | "field" | "scheme";

interface Setting {
  name: string;
  isPassword: boolean;
  isEnvironment: boolean;
  style: Style;
  /** The value is followed by `,`, `;` or a closing bracket. */
  isListed: boolean;
  after: string;
  endsLine: boolean;
}

const EXPRESSION =
  /^(?:!!|\.\.\.|[!&*@$])?[A-Za-z_$][\w$]*(?:(?:[?!]?\.|::|->)[A-Za-z_$#][\w$]*)*[!?]?(?:\.?[([<]|$)/;
const TYPE_NAME = /^(?:[uif]\d+|(?:Uint|Int|Base|Sha|Utf|Ed|X|OAuth)\d+[A-Za-z]*)$/;
/** Whole words in camelCase or snake_case, with a digit here or there. */
const IDENTIFIER = /^_?[a-z]{2,}\d?(?:[A-Z][a-z]+\d?|_[a-z]+\d?)+$/;
/** A variable that is named after what it holds, as `ecdsaP256Key` is. */
const NAMED_VARIABLE = /^[a-z][A-Za-z]*\d*[A-Za-z]*(?:Key|Seed|Secret|Token|Password)$/;
/** A regular expression, a minifier's boolean, a prefix, a size, a scheme or another assignment. */
const NO_SECRET =
  /^(?:\/[\^[(\\]|![01]\b|[a-z]{2,8}[_-]$|\d+-[a-z]+$|\d\d?-\d{1,3}$|AWS4-HMAC|(?:token|key)=$|[a-z_]+=(?:true|false|\*+)$)/;

/** Unquoted, `hunter` may be a password, a variable or the next word of a sentence. */
export function isCodeOrProse(value: string, setting: Setting): boolean {
  const { name, isEnvironment, style, isListed, after, endsLine } = setting;
  if (NO_SECRET.test(value) || (style === "field" && isMessage(value, isEnvironment))) return true;
  // An argument that is passed on under its own name, or a member of an enum.
  if (isListed && (value === name || (style === "spaced" && /^\d+$/.test(value)))) return true;
  const isShellVariable = isEnvironment && style === "shell";
  const hasDigit = hasOwnDigit(value);
  const expression = EXPRESSION.exec(value)?.[0];
  if (expression === undefined) {
    if (!isShellVariable && /^(?:[a-z]{1,2}|null|void|this)[,;)}]/.test(value)) return true;
    return !hasDigit && !/[!@#$%^&*+=]/.test(value) && !endsLine && style !== "shell";
  }
  if (/[([<]$/.test(expression)) return !isDense(expression) && !(isShellVariable && hasDigit && !isListed);
  if (isShellVariable) return /^(?:process\.env|os\.environ|import\.meta)\./.test(value);
  if (/\.|::|->/.test(expression)) {
    const isMember = !hasDigit || isListed || style === "spaced" || namesASecret(value.replace(/\d/g, ""));
    return isMember && !isDense(expression);
  }
  if (TYPE_NAME.test(value) || /^(?:!!|\.\.\.|\$[a-z]+[A-Z_])/.test(value)) return true;
  if (style === "spaced" && (name.endsWith(value) || (/^;(?! ?\w+ ?=)/.test(after) && !looksDrawn(value))))
    return true;
  if (isListed && namesASecret(value.replace(setting.isPassword ? /\d$/ : /\d\d?$/, ""))) return true;
  if (isListed && NAMED_VARIABLE.test(value)) return true;
  const isInCode = isListed || /^ [}?|&]/.test(after) || (!setting.isPassword && style !== "shell");
  if (isInCode && IDENTIFIER.test(value) && value.length < 32 && !isDense(value)) return true;
  if (hasDigit || (looksRandom(value) && !namesASecret(value))) return false;

  if (isListed || /^[A-Z_]+$|^[@&*!]/.test(value)) return true;
  if (style === "shell") return namesASecret(value) && !name.startsWith("-");
  if (style === "scheme") return value.length < 8 || (!endsLine && /^[a-z]+$/.test(value));
  if (style === "spaced" || !endsLine) return true;
  return !isEnvironment && (/[A-Z_]/.test(value) || (namesASecret(value) && value.length <= name.length));
}

/** More than a variable with a number at its end. */
function looksDrawn(value: string): boolean {
  return looksRandom(value) && !/^[A-Za-z_]+\d$/.test(value);
}

const PROGRAM =
  /^(?:[\w.~-]*\/|(?:npm|npx|pnpm|yarn|bunx?|node|deno|python|pip|uv|poetry|pytest|go|cargo|make|just|docker|kubectl|helm|terraform|ansible|psql|pg_\w+|mysql\w*|redis-cli|sshpass|ssh|curl|git|gh|aws|az|gcloud|bash|sh|sudo|env|exec|java|mvn|gradle|dotnet|ruby|bundle|rails|rake|php|mix|restic|borg)\d*$)/;
const CODE_WORD =
  /^(?:await|new|not|yield|typeof|lambda|if|else|as|mut|str|string|text|varchar|import|self|this)$/i;
const NEXT_SETTING = new RegExp(String.raw`^[^\n]{0,200}\n${GUTTER}[A-Z][A-Z\d_]*=`);
const PREVIOUS_SETTING = new RegExp(String.raw`(?:^|\n)${GUTTER}[A-Z][A-Z\d_]*=[^\n]*\n[^\n]*$`);
const LEADING_MASK = /^\[REDACTED:(?:password|secret)\]/;

/**
 * The value of a setting that has a line to itself, where spaces or punctuation would end it too soon.
 * Empty when the line is not plainly that.
 */
export function wholeLineValue(text: string, at: number, { name, sensitivity }: Name, style: Style): string {
  if (sensitivity !== "password" && sensitivity !== "secret") return "";
  const line = restOfLine(text, at, JUDGED_LENGTH);
  if (line.length === JUDGED_LENGTH) return "";
  const value = line.replace(/\s+(?:#|\/\/).*|\s+\\?$/, "");
  // Earlier rules may have masked only the start of it.
  const judged = value.replace(LEADING_MASK, "x1x");
  if (!isSecretValue(sensitivity, judged) || /REDACTED|\$[{(]|`/.test(judged)) return "";
  const isVariable = isUpperCase(name) && style === "shell";
  if (!/\s/.test(judged)) return isPunctuated(judged, isVariable) ? value : "";
  if (sensitivity === "secret" && !isVariable && !/secret$/i.test(name)) return "";

  const words = judged.split(/\s+/);
  const isPlain = (word: string) => /^[\p{L}\d][\p{L}\d!@#$%^&*'+-]*[.?]?$/u.test(word);
  if (!words.every(isPlain) || words.some(isPlaceholder) || CODE_WORD.test(words[0] ?? "")) return "";
  if (isMessage(words.slice(1).join(" "), true)) return "";
  const [first = "", second = ""] = words;
  if (style === "spaced" && namesASecret(first) && /^(?:or|and)$/.test(second)) return "";
  const startsInWords = /^\p{L}+$/u.test(first);
  if (!isVariable) {
    if (isMessage(judged, isUpperCase(name)) || words.some((word) => CODE_WORD.test(word))) return "";
    return startsInWords || !isFunctionWord(second) ? value : "";
  }
  // `PASSWORD=x program` sets a variable for one command.
  if (PROGRAM.test(second) || /^(?:run|exec|test|start|build|install)$/.test(words[2] ?? "")) return "";
  const isInEnvFile =
    NEXT_SETTING.test(text.slice(at, at + 500)) ||
    PREVIOUS_SETTING.test(text.slice(Math.max(0, at - 300), at));
  const goesOn = /^[A-Z\d]/.test(second) || hasMixedWord(words.slice(1).join(" "));
  return isInEnvFile || goesOn || (startsInWords && !/^(?:is|in|and|for|to)$/.test(second)) ? value : "";
}

/** Whether one word with brackets, quotes or separators in it is a generated password, and no code or list. */
function isPunctuated(value: string, isVariable: boolean): boolean {
  const isCode = /^[\w$.:?!&>-]*[([{<](?:["'$]|[\w.]*[)\]}>]*[,;]?$)|["'](?![A-Za-z\d])|[,;]$|&&|^\/|<\//;
  if (isCode.test(value) || !/[()[\]{}<>|&;,'"\\]/.test(value) || !/[A-Za-z]/.test(value)) return false;
  if (isVariable) return !/^[\w.]+[([].*[)\]]$|[;,&][A-Z][A-Z_]{3,}=/.test(value);
  return /\d/.test(value) && /[@#%^*~!$]/.test(value) && !/[&;][A-Za-z_ ]{3,}=|^[\w.]{4,}[([]|^!/.test(value);
}
