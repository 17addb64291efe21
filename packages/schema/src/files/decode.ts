const ENCODINGS: Record<string, string> = { "255,254": "utf-16le", "254,255": "utf-16be" };

/**
 * The text of a file as editors and shells save it: UTF-8, or UTF-16 with a byte order mark, as Windows PowerShell
 * writes. Bytes of any other encoding become U+FFFD.
 */
export function decodeText(bytes: Uint8Array): string {
  return new TextDecoder(ENCODINGS[bytes.subarray(0, 2).join()]).decode(bytes);
}
