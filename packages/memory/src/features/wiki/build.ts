import { existsSync } from "node:fs";
import { sep } from "node:path";
import { decisionsIn } from "@backtrail/activity";
import { RECALL_START } from "@backtrail/schema";
import { sourceName } from "@backtrail/store/projections";
import {
  buildWiki,
  configuredDocuments,
  loadWikiConfig,
  QUOTED_EVENTS,
  type QuotedEvent,
  quotedEvents,
  type Source,
  takeNotes,
  type WikiConfig,
} from "@backtrail/wiki";
import type { WikiBuildResult } from "@backtrail/wiki/results";
import type { View, Workspace } from "../../core/workspace.js";
import { writeAndIndex } from "./index-pages.js";
import { currentNotes } from "./notes-cache.js";
import { rootOf } from "./open.js";
import type { WikiWriteOptions } from "./options.js";
import { eventName } from "./resolver.js";
import { dayOf, ownTurns, sessionName, sessionsInScope, TurnReader } from "./sessions.js";

/** A source that is read only if its stamp has changed. */
interface Unread {
  name: string;
  stamp: string;
  read(): Source;
}

export async function build(
  workspace: Workspace,
  { dryRun = false }: WikiWriteOptions,
): Promise<WikiBuildResult> {
  const { settings } = workspace;
  const config = await loadWikiConfig(settings);
  const root = rootOf(workspace);
  const warnings: string[] = [];
  const documents = configuredDocuments(settings, config, warnings).map((document): Unread => {
    const { kind, id, date, title, entries, path, cursor } = document;
    const stamp = JSON.stringify([cursor, date, id, entries.map(({ role }) => role)]);
    return { name: path, stamp, read: () => ({ kind, id, date, title, entries }) };
  });
  const missing = config.sources.filter(({ root }) => !existsSync(root)).map(({ root }) => root + sep);
  // A source that cannot be reached today keeps its pages.
  const keeps = (name: string) => missing.some((root) => (name + sep).startsWith(root));
  return writeAndIndex(workspace, async (wiki) => {
    const sourcesOf = (view: View) =>
      [...historyOf(view, config), ...documents].map(({ read, ...source }) => ({
        ...source,
        take: () => takeNotes(wiki, read(), decisionsIn),
      }));
    const { notes, read } = await currentNotes(workspace, sourcesOf, {
      isStored: root !== null,
      dryRun,
      keeps,
    });
    const changes = buildWiki(wiki, notes, { ignore: config.ignore, dryRun });
    return { marker: RECALL_START, root, dryRun, ...changes, sources: notes.length, read, warnings };
  });
}

/** A wrap-up or an investigation counts as part of its session, if that is indexed. */
function historyOf(view: View, config: WikiConfig): Unread[] {
  const { snapshot, settings } = view;
  const bySession = new Map<string, QuotedEvent[]>();
  const apart: Unread[] = [];
  const logged = snapshot.events.ofTypes(QUOTED_EVENTS);
  for (const recorded of quotedEvents(logged, (time) => dayOf(settings, time))) {
    const { event, ids, entries } = recorded;
    const id = event.session_id;
    if (id && snapshot.sessions.byId(id)) bySession.set(id, [...(bySession.get(id) ?? []), recorded]);
    else if (config.covers(event.cwd)) {
      const read = () => ({ ...eventName(settings, event), entries });
      apart.push({ name: sourceName({ eventId: event.event_id }), stamp: ids.join(), read });
    }
  }
  const { stamps } = snapshot.changes.sessions();
  const sessions = sessionsInScope(view, config).map((session): Unread => {
    const { sessionId, parentSessionId, project, title } = session;
    const name = sourceName(session);
    const events = bySession.get(sessionId) ?? [];
    const ids = events.flatMap((each) => each.ids);
    const read = () => {
      const reader = new TurnReader(view, session);
      const talk = ownTurns(view, session).flatMap((turn) => reader.entries(turn));
      return {
        ...sessionName(settings, session),
        entries: [...talk, ...events.flatMap(({ entries }) => entries)],
      };
    };
    const stamp = JSON.stringify([stamps.get(name), parentSessionId, project, title, ids]);
    return { name, stamp, read };
  });
  return [...sessions, ...apart];
}
