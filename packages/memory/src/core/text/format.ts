import { clipped } from "@backtrail/ranking";

/** A whole number with commas, as `12,345`. */
export function withCommas(count: number): string {
  return String(count).replace(/\B(?=(\d{3})+$)/g, ",");
}

/** A count and its noun, as `1 hit` or `2 hits`. */
export function counted(count: number, noun: string): string {
  return `${withCommas(count)} ${noun}${count === 1 ? "" : "s"}`;
}

/** A size in KB, MB or GB. */
export function size(bytes: number): string {
  if (bytes < 1e6) return `${Math.ceil(bytes / 1e3)} KB`;
  return bytes < 1e9 ? `${(bytes / 1e6).toFixed(1)} MB` : `${(bytes / 1e9).toFixed(2)} GB`;
}

/** The reader's own day and time, as `2026-01-24 20:08`. Empty when unknown. */
export function localTime(iso: string | null | undefined): string {
  const date = new Date(iso ?? "");
  if (Number.isNaN(date.getTime())) return "";
  return new Date(date.getTime() - date.getTimezoneOffset() * 60_000)
    .toISOString()
    .slice(0, 16)
    .replace("T", " ");
}

/** The reader's own day, as `2026-01-24`. Empty when unknown. */
export function localDay(iso: string | null | undefined): string {
  return localTime(iso).slice(0, 10);
}

/** Keeps the start and the end, since a log says last how it ended. `remedy` says how to see the rest. */
export function abridged(text: string, length: number, remedy?: string): string {
  if (text.length <= length) return text;
  const head = text.slice(0, length * 0.6).replace(/\n.{0,80}$| \S{0,30}$|[\ud800-\udbff]$/, "");
  const tail = text.slice(-length * 0.4).replace(/^.{0,80}\n(?=.)|^\S{0,30} (?=.)|^[\udc00-\udfff]/, "");
  return `${head}\n[${counted(text.length - head.length - tail.length, "character")} cut${remedy ? `: ${remedy}` : ""}]\n${tail}`;
}

/** Breaks one line at its spaces. A word longer than `width` stays whole. */
export function wrapped(text: string, width: number): string[] {
  if (text.length <= width) return [text];
  return text.match(new RegExp(`\\S.{0,${Math.max(width, 20) - 1}}(?=\\s|$)|\\S+`, "g")) ?? [];
}

/** The start of a text, on one line. */
export function oneLine(text: string, length: number): string {
  return clipped(
    text
      .slice(0, length * 8)
      .replace(/\s+/g, " ")
      .trim(),
    length,
  );
}

/** Indents every line that is not empty. */
export function indented(text: string, spaces: number): string {
  return text.trimEnd().replace(/^(?=.)/gm, " ".repeat(spaces));
}

/** Joins the items that are present, with a dot between them. */
export function details(...items: (string | false | null | undefined)[]): string {
  return items.filter(Boolean).join(" · ");
}

/** Safe to paste into a shell. */
export function shellWord(text: string): string {
  return /^[\w./-][\w./:%@=+-]*$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;
}

export const MOST_LISTED = 20;

/** A heading and the first items below it. Nothing when there are none. */
export function headedList(heading: string, items: readonly string[]): string[] {
  const rest = items.length - MOST_LISTED;
  if (items.length === 0) return [];
  return [
    heading,
    ...items.slice(0, MOST_LISTED).map((item) => `  ${item}`),
    ...(rest > 0 ? [`  and ${rest} more (--json lists all)`] : []),
  ];
}
