import { headline } from "@backtrail/ranking";
import { type BacktrailEvent, formatRef } from "@backtrail/schema";
import type { Place, SourceEntry, SourceName } from "@backtrail/wiki";
import type { Settings } from "../../core/settings.js";
import type { View } from "../../core/workspace.js";
import { dayOf } from "./sessions.js";

const LABELS: Readonly<Record<string, string>> = {
  milestone_session_wrapup: "wrap-up",
  investigation: "investigation",
  investigation_outcome: "outcome",
};

/** A wrap-up, or an investigation with its outcome. */
export interface Recorded {
  event: BacktrailEvent;
  /** Its own, and its outcome's. */
  ids: string[];
  entries: SourceEntry[];
}

function timeOf({ timestamp }: BacktrailEvent): number {
  return Date.parse(timestamp ?? "") || 0;
}

export function eventPlace(settings: Settings, event: BacktrailEvent): Place {
  const ref = formatRef({ type: "event", eventId: event.event_id });
  return { ref, date: dayOf(settings, timeOf(event)), label: LABELS[event.type] ?? "event" };
}

/** What an event is called when its session is not indexed. */
export function eventName(settings: Settings, event: BacktrailEvent): SourceName {
  const { event_id: id, summary, type, project } = event;
  const title = headline(summary || type, 100);
  return { kind: "event", id, date: dayOf(settings, timeOf(event)), title, ...(project && { project }) };
}

/** A field of a foreign log can hold anything. */
function textsOf(value: unknown): string[] {
  return [value].flat().filter((each): each is string => typeof each === "string" && each.trim() !== "");
}

export function recordedEvents({ snapshot, settings }: View): Recorded[] {
  const events = snapshot.events.ofTypes(Object.keys(LABELS));
  const outcomes = new Map(
    events.filter(({ type }) => type === "investigation_outcome").map((each) => [each.resolves, each]),
  );
  return events.flatMap((event): Recorded[] => {
    const place = { ...eventPlace(settings, event), time: timeOf(event) };
    const entries = (role: SourceEntry["role"], value: unknown) =>
      textsOf(value).map((text) => ({ ...place, role, text }));
    if (event.type === "milestone_session_wrapup") {
      const said = [
        ...entries("finding", event.description ?? event.summary),
        ...entries("finding", event.key_insight),
        ...entries("decision", event.decisions),
        ...entries("open", event.unresolved),
      ];
      return [{ event, ids: [event.event_id], entries: said }];
    }
    const [text] = event.type === "investigation" ? textsOf(event.hypothesis) : [];
    if (!text) return [];
    const [symptom = event.summary ?? "unknown"] = textsOf(event.symptom);
    const ended = outcomes.get(event.event_id);
    const outcome = ended && {
      ...eventPlace(settings, ended),
      verdict: textsOf(ended.outcome).join(),
      evidence: textsOf(ended.evidence).join(" "),
    };
    const ids = [event.event_id, ...(ended ? [ended.event_id] : [])];
    return [{ event, ids, entries: [{ ...place, role: "decision", text, symptom, outcome }] }];
  });
}
