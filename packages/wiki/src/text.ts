export function oneLine(text: string): string {
  return text.replace(/[\s\p{Cc}]+/gu, " ").trim();
}

/** At most `length` characters, ending at a word. */
export function clipped(text: string, length: number): string {
  if (text.length <= length) return text;
  return `${text.slice(0, length - 1).replace(/[\s,;:]+\S{0,30}$|[\ud800-\udbff]$/, "")}…`;
}

export function capitalised(text: string): string {
  // A name such as `iOS` or `shop-api` keeps its spelling.
  return text.replace(/^\p{Ll}(?=\p{Ll}*(?:[ ,]|$))/u, (first) => first.toUpperCase());
}
