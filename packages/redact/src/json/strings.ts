/** A string literal in JSON text. */
export interface JsonString {
  /** Just after the opening quote. */
  start: number;
  /** At the closing quote, or the end of the text when that was cut off. */
  end: number;
  value: string;
}

const ESCAPES: Record<string, string> = { b: "\b", f: "\f", n: "\n", r: "\r", t: "\t" };

/** The string literals of `json`, which need not be valid. */
export function* stringsOf(json: string): Generator<JsonString> {
  for (let open = json.indexOf('"'); open >= 0; ) {
    const start = open + 1;
    let end = json.indexOf('"', start);
    while (end >= 0 && isEscaped(json, end)) end = json.indexOf('"', end + 1);
    if (end < 0) end = json.length;
    const raw = json.slice(start, end);
    yield { start, end, value: raw.includes("\\") ? decode(raw) : raw };
    open = json.indexOf('"', end + 1);
  }
}

function isEscaped(json: string, at: number): boolean {
  let first = at;
  while (json[first - 1] === "\\") first--;
  return (at - first) % 2 === 1;
}

function decode(raw: string): string {
  // A throw costs microseconds, too much for each of a damaged line's many short strings.
  if (raw.length > 256) {
    try {
      return JSON.parse(`"${raw}"`);
    } catch {
      // Damaged: undo the escapes that are whole.
    }
  }
  return raw.replace(/\\(?:u([\da-fA-F]{4})|(["\\/bfnrt]))/g, (_, hex?: string, letter = "") =>
    hex ? String.fromCharCode(Number.parseInt(hex, 16)) : (ESCAPES[letter] ?? letter),
  );
}

/** Gives a function from offsets in a string's value to offsets in `json`. Offsets must not decrease. */
export function offsetMapper(json: string, { start }: JsonString): (offset: number) => number {
  let decoded = 0;
  let at = start;
  return (offset) => {
    for (; decoded < offset; decoded++) at += json[at] === "\\" ? escapeLength(json, at) : 1;
    return at;
  };
}

function escapeLength(json: string, at: number): number {
  if (/^u[\da-fA-F]{4}/.test(json.slice(at + 1, at + 6))) return 6;
  return /["\\/bfnrt]/.test(json.charAt(at + 1)) ? 2 : 1;
}

/** Whether `text` starts as an object or an array with strings in it does. */
export function opensLikeJson(text: string): boolean {
  return /^\s*(?:\{\s*"|\[\s*["[{])/.test(text);
}

/** Whether `text` is one JSON object or array, apart from a BOM. */
export function isJsonDocument(text: string): boolean {
  if (!opensLikeJson(text) || !/[\]}]/.test(text.trimEnd().slice(-1))) return false;
  try {
    JSON.parse(text.trimStart());
    return true;
  } catch {
    return false;
  }
}
