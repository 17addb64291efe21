import { headline } from "@backtrail/ranking";
import { BacktrailError, type BacktrailEvent, parseRef } from "@backtrail/schema";
import type { PartRecord, SessionRecord } from "@backtrail/store";
import {
  type Citation,
  type Document,
  eventPlace,
  fileResolver,
  type Resolver,
  type SourceName,
} from "@backtrail/wiki";
import { anchorOf, locationOf } from "../../core/parts/address.js";
import type { Settings } from "../../core/settings.js";
import type { View } from "../../core/workspace.js";
import { findTarget } from "../../read/sessions/resolve.js";
import { dayOf, refOf, sessionName } from "./sessions.js";

/** Resolves refs to turns, events and Markdown files. A turn's ref comes back with its anchor, so that it outlives a rebuild. */
export function resolverFor(view: View, documents: readonly Document[]): Resolver {
  const inDocuments = fileResolver(documents);
  const known = new Map<string, Citation | null>();
  return (ref) => {
    if (!known.has(ref)) known.set(ref, inDocuments(ref) ?? inHistory(view, ref));
    return known.get(ref) ?? null;
  };
}

/** What an event is called when its session is not indexed. */
export function eventName(settings: Settings, event: BacktrailEvent): SourceName {
  const { event_id: id, summary, type, project, timestamp } = event;
  const date = dayOf(settings, Date.parse(timestamp ?? ""));
  return { kind: "event", id, date, title: headline(summary || type, 100), ...(project && { project }) };
}

function inHistory(view: View, ref: string): Citation | null {
  const { snapshot, settings, parts } = view;
  const parsed = parseRef(ref);
  if (parsed?.type === "event") {
    const event = snapshot.turns.event(snapshot.turns.partOfEvent(parsed.eventId) ?? -1);
    if (!event) return null;
    const session = snapshot.sessions.byId(event.session_id ?? "");
    const source = session ? sessionName(settings, session) : eventName(settings, event);
    return { ...eventPlace(event, (time) => dayOf(settings, time)), source };
  }
  const found = parsed && citedPart(view, ref);
  if (!found) return null;
  const { session, record, turn } = found;
  return {
    ref: refOf(session, record, parts.read(record), turn),
    date: dayOf(settings, record.timestamp ?? session.startedAt),
    label: `${record.agentId ? "sub-agent, " : ""}turn ${turn}`,
    source: sessionName(settings, session),
  };
}

/** The part that a ref names. `context` falls back on the nearest place, but a citation must be exact. */
function citedPart(
  view: View,
  ref: string,
): { session: SessionRecord; record: PartRecord; turn: number } | null {
  const { snapshot, parts } = view;
  try {
    const { session, location, anchor } = findTarget(view, ref) ?? {};
    if (!session) return null;
    const [turn] =
      location?.turn == null ? [] : snapshot.turns.turns(session.id, location.agentId, location.turn);
    const records = turn ? snapshot.turns.parts(turn) : [];
    const isNamed = (record: PartRecord) => {
      const { field, callId } = locationOf(record, parts.read(record));
      return field === location?.field && callId === location.callId;
    };
    const anchored = anchor ? records.filter((each) => anchorOf(each) === anchor) : records;
    const record =
      location?.field && (!anchor || anchored.length > 1) ? anchored.findLast(isNamed) : anchored[0];
    if (record && turn) return { session, record, turn: turn.number };
    const [moved] = anchor ? snapshot.turns.partsOfRecord(session.id, anchor) : [];
    return moved ? { session, record: moved, turn: moved.turn } : null;
  } catch (error) {
    if (error instanceof BacktrailError) return null;
    throw error;
  }
}
