import { type BacktrailEvent, formatRef } from "@backtrail/schema";
import type { SessionFilter } from "@backtrail/store";
import type { View } from "../../core/workspace.js";
import { firstText } from "./items.js";
import type { Investigation } from "./schemas.js";

/** Each with its latest outcome, newest first. */
export function investigationsIn({ snapshot }: View, filter: SessionFilter): Investigation[] {
  const outcomes = new Map(
    snapshot.events.ofTypes(["investigation_outcome"]).map((event) => [event.resolves, event]),
  );
  return snapshot.events
    .logged({ ...filter, types: ["investigation"] })
    .flatMap(({ type, part, eventId }) => {
      const event = type === "investigation" ? snapshot.turns.event(part) : undefined;
      return event ? investigationOf(event, outcomes.get(eventId)) : [];
    });
}

export function investigationOf(event: BacktrailEvent, end?: BacktrailEvent): Investigation {
  return {
    id: event.event_id,
    symptom: firstText(event.symptom, event.summary),
    hypothesis: firstText(event.hypothesis),
    project: event.project ?? "",
    timestamp: event.timestamp ?? null,
    ref: formatRef({ type: "event", eventId: event.event_id }),
    outcome: firstText(end?.outcome, "open"),
    evidence: firstText(end?.evidence) || null,
  };
}

export function openIn(view: View, filter: SessionFilter): Investigation[] {
  return investigationsIn(view, filter).filter(({ outcome }) => outcome === "open");
}
