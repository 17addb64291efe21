import { unescaped } from "./json-escapes.js";

/** Stands where something was forgotten. It has the form of a secret's mask, so redaction leaves it alone. */
export const FORGOTTEN = "[REDACTED:forgotten]";

/** All that is kept of a forgotten text. */
export interface TextPrint {
  /** In bytes of UTF-8. */
  length: number;
  /** 32 hex digits. */
  salt: string;
  /** Four hex digits of a rolling hash, which rule out nearly every place cheaply, and then a SHA-256. */
  hash: string;
}

type Span = [start: number, end: number];

/** How many layers of JSON inside JSON strings are seen through. */
const MAX_LAYERS = 8;
/** A mask and its neighbours can spell the text anew. */
const MAX_PASSES = 4;
const LONGEST_ESCAPE = "\\u0000".length;
/** Starting on another stretch costs about as much as hashing this many bytes. */
const SHORTEST_GAP = 512;
const QUOTE = 0x22;
const BACKSLASH = 0x5c;

/** Loading it takes milliseconds, which a hook need not spend until a place looks right. */
const crypto = () => process.getBuiltinModule("node:crypto");

export function printOf(text: string): TextPrint {
  const bytes = Buffer.from(text);
  const salt = crypto().randomBytes(16).toString("hex");
  const base = baseOf(salt);
  const rolling = bytes.reduce((hash, byte) => Math.imul(hash + byte, base), 0);
  const hash = (rolling >>> 16).toString(16).padStart(4, "0") + digest(salt, bytes);
  return { length: bytes.length, salt, hash };
}

function baseOf(salt: string): number {
  return Number.parseInt(salt.slice(0, 8), 16) | 1;
}

function digest(salt: string, bytes: Uint8Array): string {
  return crypto().createHash("sha256").update(salt).update(bytes).digest("hex");
}

/** The ends of the windows whose rolling hash starts with these 16 bits. All history passes through this loop. */
function candidates(bytes: Buffer, length: number, base: number, wanted: number): number[] {
  const ends: number[] = [];
  const size = bytes.length;
  let rolling = 0;
  let power = 1;
  for (let at = 0; at < length; at++) {
    rolling = Math.imul(rolling + (bytes[at] as number), base);
    power = Math.imul(power, base);
  }
  for (let end = length; end < size; end++) {
    if (rolling >>> 16 === wanted) ends.push(end);
    const change = (bytes[end] as number) - Math.imul(bytes[end - length] as number, power);
    rolling = Math.imul(rolling + change, base);
  }
  if (rolling >>> 16 === wanted) ends.push(size);
  return ends;
}

function findWritten(bytes: Buffer, { length, salt, hash }: TextPrint): Span[] {
  if (bytes.length < length) return [];
  return candidates(bytes, length, baseOf(salt), Number.parseInt(hash.slice(0, 4), 16))
    .filter((end) => hash.endsWith(digest(salt, bytes.subarray(end - length, end))))
    .map((end) => [end - length, end]);
}

/** Where the texts are, as written or in any JSON escaping. No span splits an escape. */
export function findTexts(bytes: Buffer, prints: readonly TextPrint[], layer = 0): Span[] {
  const written = prints.flatMap((print) => findWritten(bytes, print));
  if (layer >= MAX_LAYERS) return written;
  if (written.length > 0) return findEscaped(bytes, prints, layer, written);
  const reach = prints.reduce((longest, { length }) => Math.max(longest, length), 0) + LONGEST_ESCAPE;
  return stretchesWithEscapes(bytes, reach).flatMap(([from, to]) =>
    findEscaped(bytes.subarray(from, to), prints, layer, []).map(
      ([start, end]): Span => [from + start, from + end],
    ),
  );
}

/** What is found once a layer of escapes is undone, and the `written` spans widened to whole escapes. */
function findEscaped(bytes: Buffer, prints: readonly TextPrint[], layer: number, written: Span[]): Span[] {
  const inner = unescaped(bytes);
  const escaped = inner ? findTexts(inner, prints, layer + 1) : [];
  if (!inner || written.length + escaped.length === 0) return written;
  const origins = new Uint32Array(inner.length + 1);
  unescaped(bytes, origins);
  const isBoundary = new Uint8Array(bytes.length + 1);
  for (const origin of origins) isBoundary[origin] = 1;
  return [
    ...written.map(([start, end]): Span => [isBoundary.lastIndexOf(1, start), isBoundary.indexOf(1, end)]),
    ...escaped.map(([start, end]): Span => [origins[start] as number, origins[end] as number]),
  ];
}

/** Only within `reach` of a backslash can undoing escapes show something new. */
function stretchesWithEscapes(bytes: Buffer, reach: number): Span[] {
  const stretches: Span[] = [];
  const gap = 2 * reach + SHORTEST_GAP;
  for (let first = bytes.indexOf(BACKSLASH); first >= 0; ) {
    let last = first;
    // It strides ahead and looks back, since most backslashes are close to the next.
    for (let next = first; ; last = next) {
      next = bytes.lastIndexOf(BACKSLASH, last + gap);
      if (next === last) break;
    }
    stretches.push([Math.max(first - reach, 0), Math.min(last + reach, bytes.length)]);
    first = bytes.indexOf(BACKSLASH, last + 1);
  }
  return stretches;
}

/** Returns `bytes` itself when it holds none of the texts. With `isJson`, what was valid JSON stays valid. */
export function maskTexts(bytes: Buffer, prints: readonly TextPrint[], isJson: boolean): Buffer {
  let masked = bytes;
  for (let pass = 0; pass < MAX_PASSES; pass++) {
    const spans = findTexts(masked, prints);
    if (spans.length === 0) break;
    const marked = new Uint8Array(masked.length);
    for (const [start, end] of spans) marked.fill(1, start, end);
    const next = replaceMarked(masked, marked, isJson && isValidJson(masked));
    if (next.equals(masked)) break;
    masked = next;
  }
  return masked;
}

/** In JSON, only the insides of strings take a mask, and a number that is touched becomes 0. */
function replaceMarked(bytes: Buffer, marked: Uint8Array, isJson: boolean): Buffer {
  const pieces: Buffer[] = [];
  let copied = 0;
  const replace = (start: number, end: number, text: string) => {
    if (start > copied || pieces.length === 0) pieces.push(bytes.subarray(copied, start), Buffer.from(text));
    copied = end;
  };
  let isInString = !isJson;
  for (let at = 0; at < bytes.length; ) {
    let end = at + 1;
    if (isJson && bytes[at] === QUOTE) isInString = !isInString;
    else if (isInString) {
      if (isJson && bytes[at] === BACKSLASH) end++;
      if (marked[at]) replace(at, end, FORGOTTEN);
    } else if (/[-\d]/.test(String.fromCharCode(bytes[at] as number))) {
      while (/[-+.\deE]/.test(String.fromCharCode(bytes[end] ?? 0))) end++;
      if (marked.subarray(at, end).includes(1)) replace(at, end, "0");
    }
    at = end;
  }
  return Buffer.concat([...pieces, bytes.subarray(copied)]);
}

function isValidJson(bytes: Buffer): boolean {
  try {
    JSON.parse(bytes.toString().trimStart());
    return true;
  } catch {
    return false;
  }
}
