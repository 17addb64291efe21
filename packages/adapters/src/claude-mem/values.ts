// SQLite lets any column hold any type, so no value is trusted to have its own.

export function columnText(value: unknown): string {
  if (value instanceof Uint8Array) return new TextDecoder().decode(value).trim();
  return typeof value === "string" || typeof value === "number" ? String(value).trim() : "";
}

export function parsed(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** A JSON array, the whole strings of one that was cut short, or one bare value. */
export function storedList(value: unknown): string[] {
  const text = columnText(value);
  if (text === "") return [];
  const json = /^(?:[["]|null$)/.test(text) ? parsed(text) : text;
  const isCutShort = json === undefined && /^\[\s*(?:"|$)/.test(text);
  const items = isCutShort
    ? (text.match(/"(?:[^"\\]|\\.)*"/g) ?? []).map(parsed)
    : Array.isArray(json)
      ? json
      : [json === undefined ? text : json];
  return [...new Set(items.map(columnText).filter(Boolean))];
}

/** The last moment of the year 9999, beyond which a time has no ISO form. */
const LATEST = 253_402_300_799_999;

export function rowTime(epoch: unknown, iso: unknown): number | undefined {
  return [Number(columnText(epoch)), Date.parse(columnText(iso))]
    .map(Math.floor)
    .find((time) => time > 0 && time <= LATEST);
}
