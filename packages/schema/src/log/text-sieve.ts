// While a text itself is at hand, most of history can be ruled out several times faster than by its prints.
import { ESCAPE, PERCENT, spellingsOf } from "./text-forms.js";

/** Without the letters of JSON's short escapes, so that `\n` counts as little as a line break does. */
const SYMBOLS = "0123456789acdeghijklmopqsuvwxyz";
const SYMBOL_BITS = 5;
const [SHORTEST_ANCHOR, LONGEST_ANCHOR] = [3, 6];
/** For each byte, one more than its position among the symbols in either case, or 0. */
const CODES = Uint8Array.from({ length: 256 }, (_, byte) =>
  byte < 128 ? SYMBOLS.indexOf(String.fromCharCode(byte).toLowerCase()) + 1 : 0,
);

/**
 * Makes the function that gives the stretches of some bytes in which a copy of these texts may stand. A copy has a
 * text's symbols in their order with none between, unless it holds a numeric escape or a colour code.
 *
 * @param reach - The most bytes that a copy can take.
 * @returns Undefined when a text has too few symbols.
 */
export function textSieve(
  texts: readonly string[],
  reach: number,
): ((bytes: Buffer) => Buffer[]) | undefined {
  const spellings = texts.flatMap((text) => [...spellingsOf(text).keys()].map(symbolsOf));
  const length = spellings.reduce((least, symbols) => Math.min(least, symbols.length), LONGEST_ANCHOR);
  if (length < SHORTEST_ANCHOR) return undefined;
  const mask = 2 ** (length * SYMBOL_BITS) - 1;
  // The end of a secret is less common than its start, which is often a known prefix.
  const anchors = new Set(
    spellings.map((symbols) => symbols.reduce((recent, code) => (recent << SYMBOL_BITS) | code, 0) & mask),
  );
  const isWanted = new Uint8Array(2 ** 16);
  for (const anchor of anchors) isWanted[slotOf(anchor)] = 1;

  return (bytes) => {
    const spans: [from: number, to: number][] = [];
    for (const at of suspectsIn(bytes, mask, isWanted, anchors)) {
      const last = spans.at(-1);
      if (last && at - reach <= last[1]) last[1] = at + reach;
      else spans.push([Math.max(at - reach, 0), at + reach]);
    }
    return spans.map((span) => bytes.subarray(...span));
  };
}

function symbolsOf(key: string): number[] {
  return [...Buffer.from(key, "latin1")].flatMap((byte) => CODES[byte] || []);
}

function slotOf(anchor: number): number {
  return Math.imul(anchor, 0x9e3779b1) >>> 16;
}

const SHIFTS = CODES.map((code) => (code > 0 ? SYMBOL_BITS : 0));

/** The offsets at which an anchor ends or an escape stands, in order. All history passes through this loop. */
function suspectsIn(
  bytes: Buffer,
  mask: number,
  isWanted: Uint8Array,
  anchors: ReadonlySet<number>,
): number[] {
  const found = escapesIn(bytes);
  const size = bytes.length;
  for (let at = 0, recent = 0; at < size; at++) {
    const byte = bytes[at] as number;
    recent = ((recent << (SHIFTS[byte] as number)) | (CODES[byte] as number)) & mask;
    if (isWanted[slotOf(recent)] === 1 && anchors.has(recent)) found.push(at);
  }
  return found.sort((a, b) => a - b);
}

function escapesIn(bytes: Buffer): number[] {
  const found: number[] = [];
  const add = (start: number | string, isEscape: (at: number) => boolean) => {
    for (let at = bytes.indexOf(start); at >= 0; at = bytes.indexOf(start, at + 1))
      if (isEscape(at)) found.push(at);
  };
  add("\\u", () => true);
  add(PERCENT, (at) => /^[\da-f]{2}/i.test(bytes.toString("latin1", at + 1, at + 3)));
  add(ESCAPE, (at) => bytes[at + 1] === 0x5b || bytes[at + 1] === 0x28);
  return found;
}
