import { BacktrailError, type EventInput, parseRef } from "@backtrail/schema";
import type { Core } from "../../core/core.js";
import { readRuling } from "../../read/events/knowledge.js";
import type { RulingEvent } from "../../read/events/schemas.js";

/** The decision or rule that an id or its ref names. */
export async function findRuling(core: Core, idOrRef: string): Promise<RulingEvent> {
  const ref = parseRef(idOrRef);
  const eventId = ref?.type === "event" ? ref.eventId : idOrRef;
  await core.write("quick");
  return (await core.readable()).read((view) => {
    const record = view.snapshot.rulings.find(eventId);
    if (record) return readRuling(view, record);
    const message = `No decision or rule has the id ${eventId}, or it is struck already. \`events --type decision,rule\` lists them.`;
    throw new BacktrailError("event_not_found", message);
  });
}

/** The event that strikes a ruling and its repeats. It quotes none of them, so it outlives a `forget` harmlessly. */
export function strikeOf(
  { type, event_id, related_ids = [], count }: RulingEvent,
  reason?: string,
): EventInput {
  return {
    type: "strike",
    summary: reason ?? `Struck a ${type}`,
    strikes: [event_id, ...(count > 1 ? related_ids : [])],
  };
}
