const BACKSLASH = 0x5c;
const LETTER_U = 0x75;

/** For the byte after a backslash, the byte that the two stand for, or 0. */
const SHORT_ESCAPES = new Uint8Array(256);
for (const [letter, meaning] of ['""', "\\\\", "//", "b\b", "f\f", "n\n", "r\r", "t\t"])
  SHORT_ESCAPES[letter?.charCodeAt(0) ?? 0] = meaning?.charCodeAt(0) ?? 0;

/**
 * UTF-8 text with one layer of JSON escapes undone, or null when it has none. It need not be JSON.
 *
 * @param origins - Receives, for each byte of the result and for its end, the offset that it came from.
 */
export function unescaped(bytes: Buffer, origins?: Uint32Array): Buffer | null {
  const size = bytes.length;
  const result = Buffer.allocUnsafe(size);
  let length = 0;
  for (let at = 0; at < size; ) {
    if (origins) origins[length] = at;
    const byte = bytes[at++] as number;
    if (byte !== BACKSLASH || at === size) {
      result[length++] = byte;
      continue;
    }
    const short = SHORT_ESCAPES[bytes[at] as number] as number;
    const character = short ? "" : characterAt(bytes, at - 1);
    if (character === "") {
      result[length++] = short || byte;
      if (short) at++;
      continue;
    }
    const end = length + result.write(character, length);
    origins?.fill(at - 1, length, end);
    length = end;
    at += character.length * 6 - 1;
  }
  if (origins) origins[length] = size;
  return length === size ? null : result.subarray(0, length);
}

/** What a `\uXXXX` at this offset stands for, with the second half of a surrogate pair. Empty when there is none. */
function characterAt(bytes: Buffer, at: number): string {
  const unit = codeUnitAt(bytes, at);
  const low = unit >> 10 === 0x36 ? codeUnitAt(bytes, at + 6) : -1;
  if (low >> 10 === 0x37) return String.fromCharCode(unit, low);
  return unit < 0 ? "" : String.fromCharCode(unit);
}

/** The value of a `\uXXXX` at this offset, or -1. */
function codeUnitAt(bytes: Buffer, at: number): number {
  if (bytes[at] !== BACKSLASH || bytes[at + 1] !== LETTER_U) return -1;
  const digits = bytes.toString("latin1", at + 2, at + 6);
  return /^[\da-f]{4}$/i.test(digits) ? Number.parseInt(digits, 16) : -1;
}
