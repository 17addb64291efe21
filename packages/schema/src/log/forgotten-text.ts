import { createRequire } from "node:module";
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
const [QUOTE, BACKSLASH] = [0x22, 0x5c];

/** Loading it takes milliseconds, which a hook need not spend until a place looks right. */
const crypto = () => createRequire(import.meta.url)("node:crypto") as typeof import("node:crypto");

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

function addMatches(bytes: Uint8Array, { length, salt, hash }: TextPrint, spans: Span[]): void {
  if (bytes.length < length) return;
  const base = baseOf(salt);
  const wanted = Number.parseInt(hash.slice(0, 4), 16);
  let [rolling, power] = [0, 1];
  for (let at = 0; at < length; at++) {
    rolling = Math.imul(rolling + (bytes[at] as number), base);
    power = Math.imul(power, base);
  }
  for (let end = length; ; end++) {
    if (rolling >>> 16 === wanted && hash.endsWith(digest(salt, bytes.subarray(end - length, end))))
      spans.push([end - length, end]);
    if (end === bytes.length) return;
    const change = ((bytes[end] as number) - Math.imul(bytes[end - length] as number, power)) | 0;
    rolling = Math.imul((rolling + change) | 0, base);
  }
}

/** Where the texts are, as written or in any JSON escaping. No span splits an escape. */
export function findTexts(bytes: Uint8Array, prints: readonly TextPrint[], layer = 0): Span[] {
  const written: Span[] = [];
  for (const print of prints) addMatches(bytes, print, written);
  const inner = layer < MAX_LAYERS ? unescaped(bytes) : null;
  if (!inner) return written;
  const escaped = findTexts(inner, prints, layer + 1);
  if (written.length + escaped.length === 0) return written;

  const origins = new Uint32Array(inner.length + 1);
  unescaped(bytes, origins);
  const isBoundary = new Uint8Array(bytes.length + 1);
  for (const origin of origins) isBoundary[origin] = 1;
  return [
    ...written.map(([start, end]): Span => [isBoundary.lastIndexOf(1, start), isBoundary.indexOf(1, end)]),
    ...escaped.map(([start, end]): Span => [origins[start] as number, origins[end] as number]),
  ];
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
