import { getBOMEncoding, legacyHookDecode } from "@exodus/bytes/encoding-lite.js";

/**
 * The text of a file as editors and shells save it: UTF-8, or UTF-16 with a byte order mark, as Windows PowerShell
 * writes. Bytes of any other encoding become U+FFFD. This is "decode" of the WHATWG Encoding Standard.
 */
export function decodeText(bytes: Uint8Array): string {
  return legacyHookDecode(bytes);
}

/** The encoding that {@link decodeText} takes, for content that comes in pieces. */
export function encodingOf(start: Uint8Array): string {
  return getBOMEncoding(start) ?? "utf-8";
}
