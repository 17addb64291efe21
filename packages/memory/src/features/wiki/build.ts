import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { sep } from "node:path";
import { type BacktrailEvent, parseRef, RECALL_START } from "@backtrail/schema";
import type { SessionRecord } from "@backtrail/store";
import { sourceName } from "@backtrail/store/projections";
import {
  buildWiki,
  configuredDocuments,
  loadWikiConfig,
  QUOTED_EVENTS,
  quotedEvents,
  type Source,
  type SourceEntry,
  type SourceRuling,
  takeNotes,
  type WikiConfig,
} from "@backtrail/wiki";
import type { WikiBuildResult } from "@backtrail/wiki/results";
import { projectFilter } from "../../core/options/filters.js";
import type { View, Workspace } from "../../core/workspace.js";
import { knowledgeOf } from "../../read/events/knowledge.js";
import { writeAndIndex } from "./index-pages.js";
import { practicesOf, rulingOf } from "./knowledge.js";
import { gatherPages } from "./move.js";
import { currentNotes } from "./notes-cache.js";
import { rootOf } from "./open.js";
import type { WikiBuildOptions } from "./options.js";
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
  { dryRun = false, project }: WikiBuildOptions,
): Promise<WikiBuildResult> {
  const { settings } = workspace;
  const config = await loadWikiConfig(settings);
  const warnings = dryRun ? [] : await gatherPages(workspace);
  const root = rootOf(workspace);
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
        take: () => takeNotes(wiki, read()),
      }));
    const { notes, read } = await currentNotes(workspace, sourcesOf, {
      isStored: root !== null,
      dryRun,
      keeps,
    });
    const sessions = workspace.index() ? workspace.read((view) => ownSessions(view, config)) : [];
    const practices = await practicesOf(workspace, sessions);
    const only = projectsNamed(workspace, { project });
    const changes = buildWiki(wiki, notes, { ignore: config.ignore, only, practices, dryRun });
    return { marker: RECALL_START, root, dryRun, ...changes, sources: notes.length, read, warnings };
  });
}

function projectsNamed(workspace: Workspace, options: WikiBuildOptions): string[] | undefined {
  const filter = projectFilter(workspace.settings, options);
  if (!filter.projects) return undefined;
  const sessions = workspace.read(({ snapshot }) => snapshot.sessions.list({ ...filter, limit: Infinity }));
  return [...filter.projects, ...sessions.map(({ project }) => project)];
}

/** A program's sessions hold nothing that somebody decided or asked. */
function ownSessions(view: View, config: WikiConfig): SessionRecord[] {
  return sessionsInScope(view, config).filter(({ automated }) => !automated);
}

/** What a source holds beside its talk. */
interface Recorded {
  /** Of its wrap-ups and investigations. */
  ids: string[];
  entries: SourceEntry[];
  rulings: SourceRuling[];
  struck: string[];
}

/** An event counts as part of its session, if that is indexed, and else as a source of its own. */
function historyOf(view: View, config: WikiConfig): Unread[] {
  const { snapshot, settings } = view;
  const recorded = new Map<string, Recorded>();
  const apart = new Map<string, BacktrailEvent>();
  const recordedIn = (name: string) => {
    const found = recorded.get(name) ?? { ids: [], entries: [], rulings: [], struck: [] };
    recorded.set(name, found);
    return found;
  };
  const homeOf = (event: BacktrailEvent, eventId = event.event_id) => {
    const session = snapshot.sessions.byId(event.session_id ?? "");
    const name = sourceName(session ?? { eventId });
    if (!session && !apart.has(name) && config.covers(event.cwd))
      apart.set(name, { ...event, event_id: eventId });
    return recordedIn(name);
  };
  const logged = snapshot.events.ofTypes(QUOTED_EVENTS);
  for (const { event, ids, entries } of quotedEvents(logged, (time) => dayOf(settings, time))) {
    const home = homeOf(event);
    home.ids.push(...ids);
    home.entries.push(...entries);
  }
  for (const event of knowledgeOf(view, {}).reverse()) {
    const ref = parseRef(String(event.ref));
    homeOf(event, ref?.type === "event" ? ref.eventId : undefined).rulings.push(rulingOf(settings, event));
  }
  for (const { sessionId, summary } of snapshot.rulings.struck()) {
    const session = snapshot.sessions.byId(sessionId);
    if (session) recordedIn(sourceName(session)).struck.push(summary);
  }

  const unread = (name: string, basis: unknown, read: () => Source): Unread => {
    const { ids, entries, rulings, struck } = recordedIn(name);
    const stamp = createHash("sha256")
      .update(JSON.stringify([basis, ids, rulings, struck]))
      .digest("base64url");
    return {
      name,
      stamp,
      read() {
        const source = read();
        // A turn that only repeats the wiki has no entries, and its words settle nothing.
        const labels = new Set(source.entries.map(({ label }) => label));
        const own = rulings.filter(({ label }) => !label.startsWith("turn") || labels.has(label));
        return { ...source, entries: [...source.entries, ...entries], rulings: own, struck };
      },
    };
  };
  const { stamps } = snapshot.changes.sessions();
  const sessions = ownSessions(view, config).map((session) => {
    const { parentSessionId, project, title } = session;
    const name = sourceName(session);
    return unread(name, [stamps.get(name), parentSessionId, project, title], () => {
      const reader = new TurnReader(view, session);
      const entries = ownTurns(view, session).flatMap((turn) => reader.entries(turn));
      return { ...sessionName(settings, session), entries };
    });
  });
  const events = [...apart].map(([name, event]) =>
    unread(name, null, () => ({ ...eventName(settings, event), entries: [] })),
  );
  return [...sessions, ...events];
}
