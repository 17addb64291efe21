import type { EditableRecord, RecordedStream } from "../client.js";

export const MASKS = /\[REDACTED:[a-z\d-]{1,40}\]/g;

export function isMasked(value: unknown): boolean {
  return (JSON.stringify(value) ?? "").search(MASKS) >= 0;
}

/** The value if it is an object, else an empty one. */
export function fieldsOf(value: unknown): EditableRecord {
  return typeof value === "object" && value !== null ? (value as EditableRecord) : {};
}

/** Replaces the strings in these fields, at any depth. */
export function replaceStrings(
  fields: EditableRecord,
  replace: (text: string) => unknown,
  names = Object.keys(fields),
): void {
  for (const name of names) {
    const value = fields[name];
    if (typeof value === "string") fields[name] = replace(value);
    else if (typeof value === "object" && value !== null) replaceStrings(value as EditableRecord, replace);
  }
}

/** A source's path, which may be another system's. */
export function pathSegments({ sourcePath }: RecordedStream): string[] {
  return sourcePath.split(/[/\\]/);
}
