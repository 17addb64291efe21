// A forgotten text is not stored, so its copies cannot be searched for by pattern. Instead, the text and history are
// both folded to one form, and the folded text's hash is looked for.
import { printOf, randomSalt, type TextPrint } from "./text-prints.js";

export const ESCAPE = 0x1b;
export const PERCENT = 0x25;
/** A shorter piece of base64 would turn up by chance in images. */
const SHORTEST_BASE64 = 7;
/** A shorter text would turn up by chance across two lines, as `1234` does in a list of numbers. */
const SHORTEST_WRAPPED = 12;
/** The rolling hash covers at most this many bytes, so that all longer texts are found in one pass over history. */
const LONGEST_WINDOW = 48;
/** An address that is passed as a parameter of another is encoded twice. */
export const MAX_URL_LAYERS = 2;

/** For each byte: itself in lower case, or 0 where `folded` must look closer. */
const FOLDED_BYTES = Uint8Array.from({ length: 256 }, (_, byte) => {
  if (byte === 10 || byte === 13 || byte === ESCAPE || (byte >= 0xc3 && byte <= 0xd6)) return 0;
  return byte >= 65 && byte <= 90 ? byte + 32 : byte;
});

/**
 * UTF-8 text in lower case, without line breaks and colour codes. Stored hashes depend on this, so it must not change.
 *
 * @param origins - Receives, for each byte of the result, the offset that it came from.
 */
export function folded(bytes: Buffer, origins?: Uint32Array): Buffer {
  const size = bytes.length;
  const result = Buffer.allocUnsafe(size);
  let length = 0;
  for (let at = 0; at < size; at++) {
    const byte = bytes[at] as number;
    const simple = FOLDED_BYTES[byte] as number;
    if (origins) origins[length] = at;
    if (simple !== 0) result[length++] = simple;
    else if (byte === ESCAPE) at = endOfColourCode(bytes, at) - 1;
    else if (byte !== 10 && byte !== 13) {
      // Latin, Greek, Cyrillic and Armenian letters take two bytes.
      const next = bytes[at + 1] ?? 0;
      const code = ((byte & 0x1f) << 6) | (next & 0x3f);
      const lower = byte > 0 && next >> 6 === 2 ? String.fromCharCode(code).toLowerCase() : "";
      if (lower.length !== 1 || Buffer.byteLength(lower) !== 2) result[length++] = byte;
      else {
        if (origins) origins[length + 1] = at + 1;
        length += result.write(lower, length);
        at++;
      }
    }
  }
  return result.subarray(0, length);
}

/** Such as `ESC [ 1;31 m`, or the `ESC ( B` that `tput` writes. */
function endOfColourCode(bytes: Buffer, start: number): number {
  if (bytes[start + 1] === 0x28) return start + 3;
  if (bytes[start + 1] !== 0x5b) return start + 1;
  let at = start + 2;
  while ((bytes[at] ?? 0) >= 0x30 && (bytes[at] ?? 0) <= 0x3f) at++;
  return at + 1;
}

/**
 * Bytes with one layer of URL encoding undone, or null when they have none.
 *
 * @param origins - Receives, for each byte of the result and for its end, the offset that it came from.
 */
export function urlDecoded(bytes: Buffer, origins?: Uint32Array): Buffer | null {
  const result = Buffer.allocUnsafe(bytes.length);
  let length = 0;
  for (let at = 0; at < bytes.length; at++) {
    if (origins) origins[length] = at;
    const digits = bytes[at] === PERCENT ? bytes.toString("latin1", at + 1, at + 3) : "";
    const isEncoded = digits !== "" && /^[\da-f]{2}$/i.test(digits);
    result[length++] = isEncoded ? Number.parseInt(digits, 16) : (bytes[at] as number);
    if (isEncoded) at += 2;
  }
  if (origins) origins[length] = bytes.length;
  return length === bytes.length ? null : result.subarray(0, length);
}

const ENCODINGS = { url: "URL-encoded", base64: "in base64", escaped: "escaped for HTML or a shell" };
type Encoding = "plain" | keyof typeof ENCODINGS;

/** The spellings of a text that folding does not bring together, by their folded bytes read as Latin-1. */
export function spellingsOf(text: string): Map<string, Encoding> {
  const spellings = new Map<string, Encoding>();
  const add = (spelling: string, encoding: Encoding) => {
    const key = keyOf(Buffer.from(spelling));
    if (key !== "" && !spellings.has(key)) spellings.set(key, encoding);
  };
  const plain = [text, text.replace(/[^\S\r\n]+$/gm, ""), text.normalize("NFC"), text.normalize("NFD")];
  for (const spelling of [...plain, text.toUpperCase()]) add(spelling, "plain");
  add(text.replaceAll(" ", "+"), "url");
  if (!/[\r\n]/.test(text)) for (const spelling of escapedSpellings(text)) add(spelling, "escaped");
  for (const lineEnd of ["\n", "\r\n"]) {
    for (const piece of base64Pieces(Buffer.from(text.replace(/\r\n?|\n/g, lineEnd)))) {
      add(piece, "base64");
      add(piece.replaceAll("+", "-").replaceAll("/", "_"), "base64");
    }
  }
  return spellings;
}

/** As XML, a web page and a shell's `printf %q` write it. */
function escapedSpellings(text: string): string[] {
  const xml = text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
  const quoted = xml.replaceAll('"', "&quot;");
  return [
    xml,
    ...["'", "&#39;", "&#x27;", "&apos;"].map((apostrophe) => quoted.replaceAll("'", apostrophe)),
    text.replace(/[ !"$&'()*,;<>?[\\\]^`{|}]/g, "\\$&"),
  ];
}

/** For each of the three offsets that bytes can have in base64, the characters that depend on those bytes alone. */
function base64Pieces(bytes: Buffer): string[] {
  return [0, 1, 2]
    .map((offset) =>
      Buffer.concat([Buffer.alloc(offset), bytes])
        .toString("base64")
        .slice(Math.ceil((offset * 4) / 3), Math.floor(((offset + bytes.length) * 4) / 3)),
    )
    .filter((piece) => piece.length >= SHORTEST_BASE64);
}

function keyOf(bytes: Buffer): string {
  return folded(bytes).toString("latin1");
}

/** The prints by which every form of these texts is found in folded history. */
export function foldedPrintsOf(texts: readonly string[]): TextPrint[] {
  const salt = randomSalt();
  return texts.flatMap((text) => {
    const spellings = [...spellingsOf(text)];
    // Each length of window costs a pass over history.
    const window = Math.min(LONGEST_WINDOW, ...spellings.map(([key]) => key.length));
    return spellings.map(([key, encoding]) => ({
      ...printOf(Buffer.from(key, "latin1"), salt, window),
      ...((encoding === "base64" || key.length >= SHORTEST_WRAPPED || /[\r\n]/.test(text)) && {
        wraps: true,
      }),
    }));
  });
}

/** For each text, the ways in which it is written among some copies, in words such as `in base64`. */
export function formsOfCopies(texts: readonly string[], copies: Iterable<string>): string[][] {
  const readings = [...copies].flatMap((copy) => {
    const layers: Buffer[] = [Buffer.from(copy)];
    for (const bytes of layers) {
      const inner = layers.length <= MAX_URL_LAYERS && urlDecoded(bytes);
      if (inner) layers.push(inner);
    }
    return layers.map((bytes, layer) => ({ copy, key: keyOf(bytes), isDecoded: layer > 0 }));
  });
  return texts.map((text) => {
    const spellings = spellingsOf(text);
    const forms = readings.flatMap(({ copy, key, isDecoded }) => {
      const encoding = spellings.get(key);
      return encoding ? formOf(text, copy, isDecoded && encoding === "plain" ? "url" : encoding) : [];
    });
    return [...new Set(forms)];
  });
}

function formOf(text: string, copy: string, encoding: Encoding): string {
  if (encoding !== "plain") return ENCODINGS[encoding];
  if (copy.normalize() === text.normalize()) return "as given";
  if (copy.includes("\x1b")) return "with colour codes";
  return copy.replace(/\s/g, "") === text.replace(/\s/g, "") ? "with other line ends" : "in another case";
}
