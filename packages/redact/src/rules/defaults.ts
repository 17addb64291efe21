import { type Span, shifted } from "../span.js";
import { matchAt } from "../sticky.js";
import { BREAK, GUTTER } from "./lines.js";
import type { NameInText } from "./literals.js";
import { inQuotes } from "./literals.js";
import { isUpperCase } from "./names.js";
import { secretsInLiteral } from "./values.js";

const SPACE = `(?: {0,8}${BREAK}${GUTTER}| {0,24})`;
const QUOTE = String.raw`\\{0,7}["']`;
/** The shell's `${NAME:-value}`, and Spring's `${name:value}`. */
const EXPANSION = /(?::[-=]|:(?![?+\d ])|=)([^}\n]{1,200})\}/y;
const CALLEE = new RegExp(String.raw`(?<=(\w{1,32})!?\(${SPACE}${QUOTE}(?:[\w.:-]{0,64}:)?)`, "y");
const TAKES_A_VALUE = /env|define|config|setting|propert|header|default|^(?:get|fetch|set|put|add|str)/i;
const SECOND_ARGUMENT = new RegExp(`${QUOTE},${SPACE}(?:(?:default|fallback|defaultValue) ?[=:] ?)?`, "y");
const FALLBACK = new RegExp(
  String.raw`(?:${QUOTE})?[)\]}]{0,2}${SPACE}(?:\|\||\?\?|\?:|or |(?<=\} )//|(?<=\) )\{|\| ?default[( ]|\.(?:unwrap_or|orElse|getOrElse)\(|\.unwrap_or_else\(\|_?\| ?(?:String::from\()?)${SPACE}`,
  "y",
);

/** Finds the value in `define("NAME", "value")`, and the default of a variable that is read from the environment. */
export function defaulted(text: string, place: NameInText): Span[] | null {
  if (text.endsWith("${", place.start)) {
    const value = matchAt(EXPANSION, text, place.end)?.[1];
    if (!value) return [];
    const at = EXPANSION.lastIndex - 1 - value.length;
    return inQuotes(text, at, place) ?? shifted(secretsInLiteral(place.name, value), at);
  }
  if (place.name.startsWith("-")) return null;
  if (matchAt(FALLBACK, text, place.end)) {
    const at = FALLBACK.lastIndex;
    // In a sentence, "password or 'email'" offers a choice.
    if (!/^\\*["']? (?:or|\|\|) /.test(text.slice(place.end, at)) || /[._]/.test(place.name))
      return inQuotes(text, at, place);
  }
  const callee = matchAt(CALLEE, text, place.start)?.[1];
  if (!callee || !TAKES_A_VALUE.test(callee) || !matchAt(SECOND_ARGUMENT, text, place.end)) return null;
  const spans = inQuotes(text, SECOND_ARGUMENT.lastIndex, place) ?? [];
  // `get("secret", "name")` may as well name a section and its key.
  const isSure = isUpperCase(place.name) || /env|define|propert|default/i.test(callee);
  return spans.filter(({ start, end }) => isSure || !/^[a-z_]+$/.test(text.slice(start, end)));
}
