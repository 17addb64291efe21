import { sensitivityOf, TELLING_WORD } from "../rules/names.js";
import { NAME_KEY, VALUE_KEY } from "../rules/pairs.js";
import { secretsInLiteral } from "../rules/values.js";
import { mergeSpans, outsideMasks, type Span } from "../span.js";
import { matchAt } from "../sticky.js";
import { isJsonDocument, type JsonString, offsetMapper, stringsOf } from "./strings.js";

/** The rules that {@link findInJson} applies to decoded text. */
export interface TextRules {
  /** For each string. */
  inString(value: string): Span[];
  /** For a run of array items, joined: a patch holds a file as one item a line, and a command as one a word. */
  inItems(items: string): Span[];
}

const MAX_NAME_LENGTH = 80;
const NUMBER_FIELD = /"\s*:\s*(\d{4,64})(?=\s*[,}])/y;
const TELLING = new RegExp(TELLING_WORD, "i");
const PAIR_KEY = new RegExp(`^(?:(${NAME_KEY})|${VALUE_KEY})$`, "i");

/** The secrets in the strings of JSON text. No span splits an escape or takes in a quote. */
export function findInJson(json: string, rules: TextRules): Span[] {
  const found: Span[] = [];
  let run: Finding[] = [];
  const flush = () => {
    if (run.length > 1) addItemSpans(run, rules);
    for (const finding of run) addRawSpans(json, finding, found);
    run = [];
  };
  const addNamed = (name: string, string: JsonString) => {
    if (name.length > MAX_NAME_LENGTH || !TELLING.test(name) || string.value.includes("\n")) return;
    addRawSpans(json, { string, spans: secretsInLiteral(name, string.value) }, found);
  };

  let previous: JsonString | undefined;
  /** The `name` and `value` fields of the object that is being read, which may come in either order. */
  let pair: { name?: string; value?: JsonString } = {};
  for (const string of stringsOf(json)) {
    const separator = previous ? json.slice(previous.end + 1, string.start - 1).trim() : "";
    // A field's name follows a comma too, but is no item.
    const field = separator === ":" ? run.pop() : undefined;
    if (separator !== ",") flush();
    if (/[{}]/.test(separator)) pair = {};
    const finding = { string, spans: rules.inString(string.value) };
    if (field) {
      addRawSpans(json, field, found);
      addRawSpans(json, finding, found);
      addNamed(field.string.value, string);
      const key = PAIR_KEY.exec(field.string.value);
      if (key) pair = key[1] ? { ...pair, name: string.value } : { ...pair, value: string };
      if (key && pair.name && pair.value) addNamed(pair.name, pair.value);
    } else {
      const flag = separator === "," && string.value[0] !== "-" ? (previous?.value ?? "") : "";
      if (/^--(?!no-)[\w-]+$/.test(flag)) addNamed(flag, string);
      run.push(finding);
    }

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

function addItemSpans(run: Finding[], rules: TextRules): void {
  const items = run.map(({ string }) => string.value);
  const isCommand = /^[\w./][\w./-]*$/.test(items[0] ?? "") && items.some((item) => /^-\w|^set$/.test(item));
  const keys = mergeSpans(rules.inItems(items.join(isCommand ? " " : "\n")));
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
