import { existsSync, statSync } from "node:fs";
import { basename, dirname, resolve } from "node:path";
import { parseRef } from "@backtrail/schema";
import {
  type Citation,
  type Document,
  documentResolver,
  parseFileRef,
  type Resolver,
  readDocuments,
} from "@backtrail/wiki";
import type { View } from "../../core/workspace.js";
import { citedPart } from "./cited-part.js";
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
