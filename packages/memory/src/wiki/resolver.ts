import { existsSync, statSync } from "node:fs";
import { basename, dirname, resolve } from "node:path";
import { BacktrailError, parseRef } from "@backtrail/schema";
import type { PartRecord, SessionRecord } from "@backtrail/store";
import {
  type Citation,
  type Document,
  documentResolver,
  parseFileRef,
  type Resolver,
  readDocuments,
} from "@backtrail/wiki";
import { anchorOf, locationOf } from "../parts/address.js";
import { findTarget } from "../sessions/resolve.js";
import type { View } from "../workspace.js";
import { eventName, eventPlace } from "./events.js";
import { dayOf, refOf, sessionName } from "./sessions.js";

/** The unit at a path: a configured one, or else the Markdown file or the folder of session docs that lies there. */
export function documentAt(configured: readonly Document[], given: string): Document | undefined {
  const path = resolve(given);
  const known = configured.find((each) => each.path === path);
  if (known || !existsSync(path)) return known;
  if (statSync(path).isDirectory()) {
    const name = basename(path).replace(/[^\w]/g, "\\$&");
    const dirPattern = String.raw`(?=${name}$)(\d{4}-\d\d-\d\d)[-_ ]*(.*)`;
    return readDocuments({ kind: "session-docs", root: dirname(path), dirPattern })[0];
  }
  return /\.(?:md|markdown)$/i.test(path)
    ? readDocuments({ kind: "arbitrary-md", root: path })[0]
    : undefined;
}

/** Resolves refs to turns, events and Markdown files. Each comes back in the form that lasts, with its anchor. */
export function resolverFor(view: View, documents: readonly Document[]): Resolver {
  const inDocuments = documentResolver(documents);
  const known = new Map<string, Citation | null>();
  const lookUp = (ref: string) => {
    const file = parseFileRef(ref);
    if (!file) return inHistory(view, ref);
    const own = () => documentAt([], dirname(file.path)) ?? documentAt([], file.path) ?? [];
    return inDocuments(ref) ?? documentResolver([own()].flat())(ref);
  };
  return (ref) => {
    if (!known.has(ref)) known.set(ref, lookUp(ref));
    return known.get(ref) ?? null;
  };
}

function inHistory(view: View, ref: string): Citation | null {
  const { snapshot, settings, parts } = view;
  const parsed = parseRef(ref);
  if (parsed?.type === "event") {
    const event = snapshot.turns.event(snapshot.turns.partOfEvent(parsed.eventId) ?? -1);
    if (!event) return null;
    const session = snapshot.sessions
      .find(event.session_id ?? "")
      .find(({ sessionId }) => sessionId === event.session_id);
    const source = session ? sessionName(settings, session) : eventName(settings, event);
    return { ...eventPlace(settings, event), source };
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

/** The part that a ref names. Unlike `context`, it makes no allowance: all that the ref says must be there. */
export function citedPart(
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
