/** The lines of UTF-8 content, which may be longer than a string can be. The last needs no line feed. */
export function splitLines(content: Buffer): string[] {
  const lines: string[] = [];
  for (let start = 0; start < content.length; ) {
    const found = content.indexOf(10, start);
    const end = found < 0 ? content.length : found;
    lines.push(content.toString("utf8", start, end));
    start = end + 1;
  }
  return lines;
}
