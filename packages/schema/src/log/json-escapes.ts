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
export function unescaped(bytes: Uint8Array, origins?: Uint32Array): Uint8Array | null {
  if (!bytes.includes(BACKSLASH)) return null;
  const result = Buffer.allocUnsafe(bytes.length);
  let length = 0;
  for (let at = 0; at < bytes.length; ) {
    if (origins) origins[length] = at;
    const byte = bytes[at++] as number;
    const short = byte === BACKSLASH ? SHORT_ESCAPES[bytes[at] ?? 0] : 0;
    const unit = byte === BACKSLASH && !short ? codeUnitAt(bytes, at - 1) : -1;
    if (unit < 0) {
      result[length++] = short || byte;
      if (short) at++;
      continue;
    }
    const low = unit >> 10 === 0x36 ? codeUnitAt(bytes, at + 5) : -1;
    const units = low >> 10 === 0x37 ? [unit, low] : [unit];
    const end = length + result.write(String.fromCharCode(...units), length);
    origins?.fill(at - 1, length, end);
    length = end;
    at += units.length * 6 - 1;
  }
  if (origins) origins[length] = bytes.length;
  return length === bytes.length ? null : result.subarray(0, length);
}

/** The value of a `\uXXXX` at this offset, or -1. */
function codeUnitAt(bytes: Uint8Array, at: number): number {
  if (bytes[at] !== BACKSLASH || bytes[at + 1] !== LETTER_U) return -1;
  const digits = String.fromCharCode(...bytes.subarray(at + 2, at + 6));
  return /^[\da-f]{4}$/i.test(digits) ? Number.parseInt(digits, 16) : -1;
}
