import type { StreamDescriptor } from "@backtrail/schema";
import { BacktrailError, parseLine } from "@backtrail/schema";
import type { Tombstones } from "@backtrail/schema/log";
import { textsOf } from "../folder/lines.js";
import type { Formats, RecordEvent, TranscriptFormat } from "../folder/transcript-format.js";

/** The fields that place an event, or a record of an unknown format. Masking must not change them. */
const VITAL = ["type", "role", "id", "uuid", "event_id", "sessionId", "session_id", "timestamp"];

/** What a parser makes of a record, without its words. */
function withoutWords(event: RecordEvent): unknown {
  if (event.type === "facts") return Object.keys(event.facts);
  if (event.type === "usage") return [event.input, event.output];
  return event.type === "part" ? event.timestamp : event.type;
}

/** Whether masking has changed only what a record says. */
function keepsShape(adapter: TranscriptFormat | undefined, before: string, after: string): boolean {
  const shapeOf = (line: string) => {
    const record = parseLine(line);
    if (typeof record === "string") return record;
    return JSON.stringify([
      (adapter?.vital ?? VITAL).map((field) => record[field]),
      adapter?.decode(record).map(({ type }) => type),
      adapter?.createParser({ sessionId: "", role: "main", format: "lines" }).push(record).map(withoutWords),
    ]);
  };
  return before === after || shapeOf(before) === shapeOf(after);
}

/**
 * Masks forgotten text in a transcript's line. In another client's format, or on a later day, the text can be a
 * field's name or a time. Then only the record's string values are masked, so that it stays readable.
 */
export function maskRecord(
  tombstones: Tombstones,
  adapter: TranscriptFormat | undefined,
  line: string,
): string {
  const masked = tombstones.maskJson(line);
  const record = keepsShape(adapter, line, masked) ? "blank" : parseLine(line);
  if (typeof record === "string") return masked;
  let isChanged = false;
  const spared = JSON.stringify(record, (key, value) => {
    if (typeof value !== "string" || (adapter?.vital ?? VITAL).includes(key)) return value;
    const said = tombstones.mask(value);
    isChanged ||= said !== value;
    return said;
  });
  return isChanged ? spared : line;
}

/**
 * Stops a survey when masking would break records instead of changing what they say, as forgetting `message`
 * or `2026` would. That could not be undone.
 *
 * @param what - The subject of the error's first sentence.
 */
export function guardShape(formats: Formats, what: string, remedy: string) {
  const compare = (provider: string, before: string, after: string) => {
    if (keepsShape(formats(provider), before, after)) return;
    throw new BacktrailError(
      "too_general",
      `${what} is part of the records' own format, such as a field's name, an id or a time. Masking it would make history unreadable, so nothing was changed. ${remedy}`,
    );
  };
  return {
    onChange({ provider, format }: StreamDescriptor, before: Buffer, after: Buffer) {
      if (format !== "lines") return;
      const changed = textsOf(after, format);
      for (const [at, line] of textsOf(before, format).entries()) compare(provider, line, changed[at] ?? "");
    },
    onEventChange(before: string, after: string) {
      // Masking adds an `event_id` to an event that had none, which must not count as a change of its structure.
      compare(
        "",
        before,
        before.includes('"event_id"') ? after : after.replace(/,"event_id":"[^"]*"\}$/, "}"),
      );
    },
  };
}
