import { type BacktrailEvent, formatRef } from "@backtrail/schema";
import type { Place, SourceEntry } from "../source.js";

/** Gives the day of a time in epoch milliseconds, as `2026-03-04`. */
export type DayOf = (time: number) => string;

const LABELS: Readonly<Record<string, string>> = {
  milestone_session_wrapup: "wrap-up",
  investigation: "investigation",
  investigation_outcome: "outcome",
};

/** The types of event that pages quote. */
export const QUOTED_EVENTS = Object.keys(LABELS);

/** A wrap-up, or an investigation with its outcome. */
export interface QuotedEvent {
  event: BacktrailEvent;
  /** Its own, and its outcome's. */
  ids: string[];
  entries: SourceEntry[];
}

function eventTime({ timestamp }: BacktrailEvent): number {
  return Date.parse(timestamp ?? "") || 0;
}

/** How a claim cites an event. */
export function eventPlace(event: BacktrailEvent, dayOf: DayOf): Place {
  const ref = formatRef({ type: "event", eventId: event.event_id });
  return { ref, date: dayOf(eventTime(event)), label: LABELS[event.type] ?? "event" };
}

/** A field of a foreign log can hold anything. */
function textsOf(value: unknown): string[] {
  return [value].flat().filter((each): each is string => typeof each === "string" && each.trim() !== "");
}

/** What wrap-ups and investigations say, as entries of a source. */
export function quotedEvents(events: readonly BacktrailEvent[], dayOf: DayOf): QuotedEvent[] {
  const outcomes = new Map(
    events.filter(({ type }) => type === "investigation_outcome").map((each) => [each.resolves, each]),
  );
  return events.flatMap((event): QuotedEvent[] => {
    const place = { ...eventPlace(event, dayOf), time: eventTime(event) };
    const entries = (role: SourceEntry["role"], value: unknown) =>
      textsOf(value).map((text) => ({ ...place, role, text }));
    if (event.type === "milestone_session_wrapup") {
      const said = [
        ...entries("finding", event.description ?? event.summary),
        ...entries("finding", event.key_insight),
        ...entries("open", event.unresolved),
      ];
      return [{ event, ids: [event.event_id], entries: said }];
    }
    const [text] = event.type === "investigation" ? textsOf(event.hypothesis) : [];
    if (!text) return [];
    const [symptom = event.summary ?? "unknown"] = textsOf(event.symptom);
    const ended = outcomes.get(event.event_id);
    const outcome = ended && {
      ...eventPlace(ended, dayOf),
      verdict: textsOf(ended.outcome).join(),
      evidence: textsOf(ended.evidence).join(" "),
    };
    const ids = [event.event_id, ...(ended ? [ended.event_id] : [])];
    return [{ event, ids, entries: [{ ...place, role: "decision", text, symptom, outcome }] }];
  });
}
