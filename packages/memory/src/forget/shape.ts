import { parseLine, type TranscriptRecord } from "@backtrail/adapters";
import { BacktrailError } from "@backtrail/schema";
import { textsOf } from "../ingest/source-frames.js";
import type { Settings } from "../settings.js";
import type { SurveyOptions } from "./sweep.js";

/** Without these a record has no place in its conversation. */
const VITAL = [
  "type",
  "uuid",
  "parentUuid",
  "id",
  "event_id",
  "sessionId",
  "session_id",
  "timestamp",
  "ordinal",
];

/**
 * Stops a survey when masking would break records instead of changing what they say, as forgetting `message`
 * or `2026` would. That could not be undone.
 *
 * @param what - The subject of the error's first sentence.
 */
export function guardShape(
  { adapters }: Settings,
  what: string,
  remedy: string,
): Pick<SurveyOptions, "onChange" | "onEventChange"> {
  const compare = (
    before: string,
    after: string,
    partsOf: (record: TranscriptRecord) => { type: string }[],
  ) => {
    const shapeOf = (line: string) => {
      const record = parseLine(line);
      if (typeof record === "string") return record;
      return JSON.stringify([VITAL.map((field) => record[field]), partsOf(record).map(({ type }) => type)]);
    };
    if (before === after || shapeOf(before) === shapeOf(after)) return;
    throw new BacktrailError(
      "too_general",
      `${what} is part of the records' own format, such as a field's name, an id or a time. Masking it would make history unreadable, so nothing was changed. ${remedy}`,
    );
  };
  return {
    onChange({ provider, format }, before, after) {
      if (format !== "lines") return;
      const changed = textsOf(after, format);
      const partsOf = (record: TranscriptRecord) => adapters.get(provider)?.decode(record) ?? [];
      for (const [at, line] of textsOf(before, format).entries()) compare(line, changed[at] ?? "", partsOf);
    },
    onEventChange(before, after) {
      // A masked event gains the id that its content gave it.
      compare(
        before,
        before.includes('"event_id"') ? after : after.replace(/,"event_id":"[^"]*"\}$/, "}"),
        () => [],
      );
    },
  };
}
