import { unescaped } from "./json-escapes.js";
import { folded, MAX_URL_LAYERS, PERCENT, urlDecoded } from "./text-forms.js";
import { finderOf, type Match, type TextPrint } from "./text-prints.js";

/** Stands where something was forgotten. It has the form of a secret's mask, so redaction leaves it alone. */
export const FORGOTTEN = "[REDACTED:forgotten]";

type Span = [start: number, end: number];

/** How many layers of JSON inside JSON strings are seen through. */
const MAX_LAYERS = 8;
/** Masking is repeated, because a mask and the text around it can together spell a forgotten text again. */
const MAX_PASSES = 4;
const LONGEST_ESCAPE = "\\u0000".length;
/**
 * Stretches that are closer than this are searched as one, since starting another costs about as much as hashing the
 * gap.
 */
const SHORTEST_GAP = 512;
const QUOTE = 0x22;
const BACKSLASH = 0x5c;

/** Finds and masks forgotten texts. */
export class TextMatcher {
  readonly #findExact: (bytes: Buffer) => Match[];
  readonly #findFolded: ((bytes: Buffer) => Match[]) | null;
  /** The most bytes that a text can take between two escapes. */
  readonly #reach: number;
  readonly #onCopy: ((copy: string) => void) | undefined;

  /**
   * @param exactPrints - Of texts that are matched byte for byte.
   * @param foldedPrints - Of texts that are matched in any form.
   * @param onCopy - Hears each copy of the latter that is found, as it is written.
   */
  constructor(
    exactPrints: readonly TextPrint[],
    foldedPrints: readonly TextPrint[],
    onCopy?: (copy: string) => void,
  ) {
    const longest = (prints: readonly TextPrint[]) =>
      prints.reduce((most, { length }) => Math.max(most, length), 0);
    this.#findExact = finderOf(exactPrints);
    this.#findFolded = foldedPrints.length > 0 ? finderOf(foldedPrints) : null;
    this.#reach = Math.max(longest(exactPrints), longest(foldedPrints) * "%2500".length) + LONGEST_ESCAPE;
    this.#onCopy = onCopy;
  }

  /** Where the texts are, as written or in any JSON escaping. No span splits an escape. */
  find(bytes: Buffer, layer = 0): Span[] {
    const written = this.#findWritten(bytes);
    if (layer >= MAX_LAYERS) return written;
    if (written.length > 0) return this.#findEscaped(bytes, layer, written);
    return aroundByte(bytes, BACKSLASH, this.#reach, (stretch) => this.#findEscaped(stretch, layer, []));
  }

  /** Returns `bytes` itself when it holds none of the texts. With `isJson`, what was valid JSON stays valid. */
  mask(bytes: Buffer, isJson: boolean): Buffer {
    let masked = bytes;
    for (let pass = 0; pass < MAX_PASSES; pass++) {
      const spans = this.find(masked);
      if (spans.length === 0) break;
      const marked = new Uint8Array(masked.length);
      for (const [start, end] of spans) marked.fill(1, start, end);
      const next = replaceMarked(masked, marked, isJson && isValidJson(masked));
      if (next.equals(masked)) break;
      masked = next;
    }
    return masked;
  }

  #findWritten(bytes: Buffer): Span[] {
    const copies = this.#findAnyForm(bytes, 0);
    if (this.#onCopy) for (const [start, end] of copies) this.#onCopy(bytes.toString("utf8", start, end));
    return [...this.#findExact(bytes).map(([start, end]): Span => [start, end]), ...copies];
  }

  #findAnyForm(bytes: Buffer, urlLayer: number): Span[] {
    if (!this.#findFolded) return [];
    const matches = this.#findFolded(folded(bytes));
    const origins = new Uint32Array(matches.length > 0 ? bytes.length + 1 : 0);
    if (matches.length > 0) folded(bytes, origins);
    const plain = matches.flatMap(([first, end, { wraps }]): Span[] => {
      const span: Span = [origins[first] as number, (origins[end - 1] as number) + 1];
      return wraps || !/[\r\n]/.test(bytes.toString("latin1", ...span)) ? [span] : [];
    });
    if (urlLayer >= MAX_URL_LAYERS) return plain;
    return [
      ...plain,
      ...aroundByte(bytes, PERCENT, this.#reach, (stretch) => this.#findUrlEncoded(stretch, urlLayer)),
    ];
  }

  #findUrlEncoded(bytes: Buffer, urlLayer: number): Span[] {
    const inner = urlDecoded(bytes);
    const spans = inner ? this.#findAnyForm(inner, urlLayer + 1) : [];
    if (!inner || spans.length === 0) return [];
    const origins = new Uint32Array(inner.length + 1);
    urlDecoded(bytes, origins);
    return spans.map(([start, end]) => [origins[start] as number, origins[end] as number]);
  }

  /** What is found once a layer of escapes is undone, and the `written` spans widened to whole escapes. */
  #findEscaped(bytes: Buffer, layer: number, written: Span[]): Span[] {
    const inner = unescaped(bytes);
    const escaped = inner ? this.find(inner, layer + 1) : [];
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
}

/** Searches only within `reach` of the byte that starts an escape, since decoding shows nothing new elsewhere. */
function aroundByte(bytes: Buffer, byte: number, reach: number, find: (stretch: Buffer) => Span[]): Span[] {
  const spans: Span[] = [];
  const gap = 2 * reach + SHORTEST_GAP;
  for (let first = bytes.indexOf(byte); first >= 0; ) {
    let last = first;
    // Jumping ahead and searching back is quicker than visiting each escape, since most are close together.
    for (let next = first; ; last = next) {
      next = bytes.lastIndexOf(byte, last + gap);
      if (next === last) break;
    }
    const from = Math.max(first - reach, 0);
    for (const [start, end] of find(bytes.subarray(from, last + reach)))
      spans.push([from + start, from + end]);
    first = bytes.indexOf(byte, last + 1);
  }
  return spans;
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
