import { type Standing, standingsOf } from "@backtrail/activity";
import { formatRef, RECALL_START } from "@backtrail/schema";
import type { EventQuery, RulingRecord, SessionRecord, Snapshot } from "@backtrail/store";
import { anchorOf } from "../../core/parts/address.js";
import type { View } from "../../core/workspace.js";
import type { RulingEvent } from "./schemas.js";

const SALIENCE = 0.8;
const standings = new WeakMap<Snapshot, Map<string, Map<string, Standing>>>();

/** Whether a type of event is `decision` or `rule`. */
export const isRulingType = (type: string) => type === "decision" || type === "rule";

/** The project within which a ruling can repeat or replace another. Empty for none. */
export const projectOfRuling = (event: { project_id?: string; project?: string }) =>
  event.project_id ?? event.project ?? "";

/** The decisions and rules that fit, newest first. Of those that say the same, one stands for all. */
export function knowledgeOf(view: View, query: EventQuery, limit = Infinity): RulingEvent[] {
  return distinctRulings(view, query, limit).map((record) => readRuling(view, record));
}

/** Those of one type that nothing has replaced: decisions newest first, and rules by how often they were said. */
export function inForce(
  view: View,
  type: RulingEvent["type"],
  query: EventQuery,
  limit: number,
): RulingEvent[] {
  const weight = (record: RulingRecord) => (type === "rule" ? standingOf(view, record).sayings.length : 0);
  return distinctRulings(view, { ...query, types: [type] }, Infinity)
    .filter((record) => !standingOf(view, record).replacedBy)
    .sort((a, b) => weight(b) - weight(a))
    .slice(0, limit)
    .map((record) => readRuling(view, record));
}

/** What a session has to keep to: its project's rules, and its own decisions, oldest first. */
export function bindingOn(view: View, session: SessionRecord, limit: number) {
  const project = session.projectId || session.project;
  const own = { sessionId: session.sessionId };
  return {
    rules: inForce(view, "rule", project ? { projects: [project] } : own, limit),
    decisions: inForce(view, "decision", own, limit).reverse(),
  };
}

/** {@link knowledgeOf}, before the events' fields are read. */
export function distinctRulings(view: View, query: EventQuery, limit: number): RulingRecord[] {
  const found = new Map<Standing, RulingRecord>();
  const records = view.snapshot.rulings.list(query).reverse();
  const ids = new Set(records.map(({ event }) => event.event_id));
  for (const record of records) {
    if (found.size >= limit) break;
    if (query.types && !query.types.includes(record.event.type)) continue;
    const standing = standingOf(view, record);
    const isShown = standing.shown === record.event.event_id || !ids.has(standing.shown);
    if (isShown && !found.has(standing)) found.set(standing, record);
  }
  return [...found.values()];
}

/** A decision or a rule with its address, its repeats and what replaced it. */
export function readRuling(view: View, record: RulingRecord): RulingEvent {
  const { event } = record;
  const { sayings, replacedBy } = standingOf(view, record);
  return {
    marker: RECALL_START,
    salience: SALIENCE,
    ...event,
    type: event.type as RulingEvent["type"],
    count: sayings.length,
    ...(sayings.length > 1 && { related_ids: sayings.filter((id) => id !== event.event_id) }),
    ...(replacedBy && { replaced_by: replacedBy }),
    ...addressesOf(view, record),
  };
}

/** Where a ruling has its words, and where the person took them up. */
export function addressesOf(
  view: View,
  { event, place }: RulingRecord,
): { ref: string; accepted_ref?: string } {
  const refOf = (id: number, field: NonNullable<typeof place>["field"], callId: string | null) => {
    const part = view.snapshot.turns.part(id);
    if (!part || !event.session_id) return undefined;
    const location = { agentId: null, turn: part.turn, field, callId };
    return formatRef({ type: "session", sessionId: event.session_id, location, anchor: anchorOf(part) });
  };
  const own = event.source === "wrapup" ? event.parent_event_id : undefined;
  const isTakenUp = place && place.verdict !== place.part && event.source !== "commit";
  return {
    ref:
      (place && refOf(place.part, place.field, place.callId)) ??
      formatRef({ type: "event", eventId: own ?? event.event_id }),
    ...(isTakenUp && { accepted_ref: refOf(place.verdict, "userMessage", null) }),
  };
}

/** A project's rulings are compared once for each snapshot. */
function standingOf({ snapshot }: View, { event }: RulingRecord): Standing {
  const project = projectOfRuling(event);
  const known = standings.get(snapshot) ?? new Map<string, Map<string, Standing>>();
  standings.set(snapshot, known);
  if (!known.has(project)) {
    const all = snapshot.rulings.list(project ? { projects: [project] } : {}).map((each) => each.event);
    known.set(project, standingsOf(project ? all : all.filter((each) => !each.project)));
  }
  return known.get(project)?.get(event.event_id) ?? { sayings: [event.event_id], shown: event.event_id };
}
