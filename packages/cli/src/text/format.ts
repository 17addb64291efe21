export function grouped(count: number): string {
  return String(count).replace(/\B(?=(\d{3})+$)/g, ",");
}

export function counted(count: number, noun: string): string {
  return `${grouped(count)} ${noun}${count === 1 ? "" : "s"}`;
}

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

export function localDay(iso: string | null | undefined): string {
  return localTime(iso).slice(0, 10);
}

export function clipped(text: string, length: number): string {
  return text.length <= length ? text : `${text.slice(0, length - 3).replace(/[\ud800-\udbff]$/, "")}...`;
}

export function oneLine(text: string, length: number): string {
  return clipped(
    text
      .slice(0, length * 8)
      .replace(/\s+/g, " ")
      .trim(),
    length,
  );
}

export function indented(text: string, spaces: number): string {
  return text.trimEnd().replace(/^(?=.)/gm, " ".repeat(spaces));
}

/** Those that are there, with a dot between. */
export function details(...items: (string | false | null | undefined)[]): string {
  return items.filter(Boolean).join(" · ");
}

/** Safe to paste into a shell. */
export function shellWord(text: string): string {
  return /^[\w./:%#@=+-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;
}
