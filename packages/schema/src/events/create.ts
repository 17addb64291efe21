import { BacktrailError } from "../error.js";
import { randomId } from "../ids.js";
import { isRecord } from "../record.js";
import type { BacktrailEvent } from "./envelope.js";
import { EVENT_FORMAT, isLogHeader } from "./header.js";
import { normalizeEvent } from "./normalize.js";
import { toTimestamp } from "./timestamp.js";

/** What an author gives to make an event: a type, and any other fields. */
export type EventInput = Partial<BacktrailEvent> & { type: string };

/** An event that Backtrail made, which always has a time. */
export type CreatedEvent = BacktrailEvent & { timestamp: string };

/**
 * Completes an event with a random id, the present time and the format version, where they are missing.
 * It checks the envelope only: {@link defineEventType} also checks a type's own fields.
 *
 * @throws {@link BacktrailError} `invalid_event` without a type, or with a field that would be lost.
 */
export function createEvent(input: EventInput): CreatedEvent {
  if (!isRecord(input) || typeof input.type !== "string" || input.type.trim() === "") {
    throw invalid('it has no type. Give one, such as { "type": "custom_deploy" }');
  }
  if (isLogHeader(input)) throw invalid('"backtrail_log" is reserved for log headers. Rename the field');
  const time = input.timestamp || input.ts || Date.now();
  const timestamp = toTimestamp(time);
  if (timestamp === undefined) {
    throw invalid(
      `its timestamp ${JSON.stringify(time)} is no time. Use ISO 8601, such as 2026-03-04T09:00:00Z`,
    );
  }
  const event = normalizeEvent({
    format_version: EVENT_FORMAT,
    event_id: undefined,
    ...input,
    ...(input.event_id || input.id ? {} : { event_id: `evt-${randomId()}` }),
    timestamp,
  });
  if (event === null) throw invalid('its type is "unknown". Give it a real one');
  for (const [field, value] of Object.entries(input)) {
    if (value != null && value !== "" && value !== "unknown" && event[field] === undefined) {
      throw invalid(`its ${field} is of the wrong kind. Correct it or leave it out`);
    }
  }
  return { ...event, timestamp };
}

function invalid(reason: string): BacktrailError {
  return new BacktrailError("invalid_event", `The event is invalid: ${reason}.`);
}
