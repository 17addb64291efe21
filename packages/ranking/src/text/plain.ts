// Control sequences, then strings such as titles and hyperlinks, then two-character escapes.
const ESCAPES =
  // biome-ignore lint/suspicious/noControlCharactersInRegex: finding them is its purpose.
  /(?:\x1b\[|\x9b)[0-?]{0,64}[ -/]{0,8}[@-~]|(?:\x1b[\]PX^_]|\x9d)[^\x07\x1b\x9c\n]{0,4096}(?:\x07|\x1b\\|\x9c)|\x1b[ -/]{0,8}[0-~]/g;
// biome-ignore lint/suspicious/noControlCharactersInRegex: finding them is its purpose.
const CONTROLS = /[\x00-\x08\x0b-\x1f\x7f-\x9f]/g;

/** Text without terminal escape sequences, such as colours. */
export function withoutEscapes(text: string): string {
  return text.includes("\x1b") || text.includes("\x9b") ? text.replace(ESCAPES, "") : text;
}

/** Text that is safe to print: no terminal escapes, and no control characters but tab and newline. */
export function printable(text: string): string {
  return withoutEscapes(text)
    .replace(/\r\n?/g, "\n")
    .replace(CONTROLS, (control) => (control === "\b" ? "" : " "))
    .toWellFormed();
}

/** The first `length` characters, without half a surrogate pair at the end. */
export function cut(text: string, length: number): string {
  return text.length <= length ? text : text.slice(0, length).replace(/[\ud800-\udbff]$/, "");
}

/** At most `length` characters, ending in `...` when cut. */
export function clipped(text: string, length: number): string {
  return text.length <= length ? text : `${text.slice(0, length - 3).replace(/[\ud800-\udbff]$/, "")}...`;
}

/** The start of a text as one printable line, of at most `length` characters. */
export function headline(text: string, length: number): string {
  return cut(
    printable(cut(text, length * 8))
      .replace(/\s+/g, " ")
      .trim(),
    length,
  );
}
