import { sensitivityOf } from "../rules/names.js";
import { secretInLiteral } from "../rules/values.js";
import { mergeSpans, outsideMasks, type Span } from "../span.js";
import { matchAt } from "../sticky.js";
import { isJsonDocument, type JsonString, offsetMapper, stringsOf } from "./strings.js";

/** The rules that {@link findInJson} applies to decoded text. */
export interface TextRules {
  /** For each string. */
  inString(value: string): Span[];
  /** For a run of array items joined by newlines, since a diff holds a private key as one item a line. */
  inLines(lines: string): Span[];
}

const MAX_NAME_LENGTH = 80;
const NUMBER_FIELD = /"\s*:\s*(\d{4,64})(?=\s*[,}])/y;

/** The secrets in the strings of JSON text. No span splits an escape or takes in a quote. */
export function findInJson(json: string, rules: TextRules): Span[] {
  const found: Span[] = [];
  const hasPrivateKey = json.includes("PRIVATE KEY");
  let run: Finding[] = [];
  const flush = () => {
    if (run.length > 1) addLineSpans(run, rules);
    for (const finding of run) addRawSpans(json, finding, found);
    run = [];
  };

  let previous: JsonString | undefined;
  for (const string of stringsOf(json)) {
    const separator = previous ? json.slice(previous.end + 1, string.start - 1).trim() : "";
    // A field's name follows a comma too, but is no item.
    const field = separator === ":" ? run.pop() : undefined;
    if (!hasPrivateKey || separator !== ",") flush();
    if (field) addRawSpans(json, field, found);
    const spans = rules.inString(string.value);
    const name = previous?.value ?? "";
    const isNamed =
      separator === ":" || (separator === "," && /^--(?!no-)[\w-]+$/.test(name) && string.value[0] !== "-");
    const named = isNamed && name.length <= MAX_NAME_LENGTH && secretInLiteral(name, string.value);
    if (named && !string.value.includes("\n")) spans.push(named);
    run.push({ string, spans });

    const digits = matchAt(NUMBER_FIELD, json, string.end)?.[1];
    if (digits && string.value.length <= MAX_NAME_LENGTH && sensitivityOf(string.value) === "password") {
      const end = NUMBER_FIELD.lastIndex;
      found.push({ start: end - digits.length, end, rule: "password", quote: '"' });
    }
    previous = string;
  }
  flush();
  return found;
}

interface Finding {
  string: JsonString;
  /** As offsets in the string's value. */
  spans: Span[];
}

function addLineSpans(run: Finding[], rules: TextRules): void {
  const keys = mergeSpans(rules.inLines(run.map(({ string }) => string.value).join("\n")));
  let offset = 0;
  let next = 0;
  for (const { string, spans } of run) {
    const { length } = string.value;
    // Nested JSON was searched as such, and must not be cut as if it were text.
    const isNested = isJsonDocument(string.value);
    for (let key = keys[next]; key && key.start < offset + length; key = keys[++next]) {
      const piece = {
        ...key,
        start: Math.max(0, key.start - offset),
        end: Math.min(length, key.end - offset),
      };
      if (piece.start < piece.end && !isNested) spans.push(piece);
      if (key.end > offset + length) break;
    }
    offset += length + 1;
  }
}

function addRawSpans(json: string, { string, spans }: Finding, found: Span[]): void {
  if (spans.length === 0) return;
  const toRaw = offsetMapper(json, string);
  for (const span of outsideMasks(string.value, mergeSpans(spans))) {
    const quote = span.quote && JSON.stringify(span.quote).slice(1, -1);
    found.push({ ...span, start: toRaw(span.start), end: toRaw(span.end), quote });
  }
}
