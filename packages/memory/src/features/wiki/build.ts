import { existsSync } from "node:fs";
import { sep } from "node:path";
import { decisionsIn } from "@backtrail/activity";
import { BacktrailError, RECALL_START } from "@backtrail/schema";
import { buildWiki, type Source, takeNotes } from "@backtrail/wiki";
import type { View, Workspace } from "../../core/workspace.js";
import { configuredDocuments, loadWikiConfig, type WikiConfig } from "./config.js";
import { eventName, type Recorded, recordedEvents } from "./events.js";
import { type Kept, readNotes, writeNotes } from "./notes-cache.js";
import { rootOf, writeWiki } from "./open.js";
import type { WikiWriteOptions } from "./options.js";
import type { WikiBuildResult } from "./schemas.js";
import { ownTurns, sessionName, sessionsInScope, TurnReader } from "./sessions.js";

/** A source that is read only if its stamp has changed. */
interface Unread extends Omit<Kept, "notes"> {
  name: string;
  read(): Source;
}

export async function build(
  workspace: Workspace,
  { dryRun = false }: WikiWriteOptions,
): Promise<WikiBuildResult> {
  const { settings } = workspace;
  const config = await loadWikiConfig(settings);
  const root = rootOf(workspace);
  const isStored = root !== null;
  const warnings: string[] = [];
  const documents = configuredDocuments(settings, config, warnings).map((document): Unread => {
    const { kind, id, date, title, entries, path, cursor } = document;
    const stamp = JSON.stringify([cursor, date, id, entries.map(({ role }) => role)]);
    return { name: path, stamp, ids: [], read: () => ({ kind, id, date, title, entries }) };
  });
  const missing = config.sources.filter(({ root }) => !existsSync(root)).map(({ root }) => root + sep);
  return writeWiki(workspace, (wiki) => {
    const before = isStored ? readNotes(settings) : new Map<string, Kept>();
    // A source that cannot be reached today keeps its pages.
    const kept = new Map(
      [...before].filter(([name]) => missing.some((root) => (name + sep).startsWith(root))),
    );
    // Without an index, all history would seem to be gone.
    if (!workspace.index() && before.size > 0)
      throw new BacktrailError(
        "index_missing",
        "There is no index to build the wiki from. Run `backtrail index`.",
      );
    let read = 0;
    workspace.read((view) => {
      for (const { name, stamp, ids, ...source } of [...historyOf(view, config), ...documents]) {
        const known = before.get(name);
        if (known?.stamp !== stamp) read++;
        kept.set(
          name,
          known?.stamp === stamp ? known : { stamp, ids, notes: takeNotes(wiki, source.read(), decisionsIn) },
        );
      }
    });
    const notes = [...kept.values()].map((each) => each.notes);
    const changes = buildWiki(wiki, notes, { ignore: config.ignore, dryRun });
    if (isStored && !dryRun && (read > 0 || kept.size !== before.size)) writeNotes(settings, kept);
    return { marker: RECALL_START, root, dryRun, ...changes, sources: kept.size, read, warnings };
  });
}

/** A wrap-up or an investigation counts as part of its session, if that is indexed. */
function historyOf(view: View, config: WikiConfig): Unread[] {
  const { snapshot, settings } = view;
  const bySession = new Map<string, Recorded[]>();
  const apart: Unread[] = [];
  for (const recorded of recordedEvents(view)) {
    const { event, ids, entries } = recorded;
    const id = event.session_id;
    if (id && snapshot.sessions.find(id)[0]?.sessionId === id)
      bySession.set(id, [...(bySession.get(id) ?? []), recorded]);
    else if (config.covers(event.cwd)) {
      const read = () => ({ ...eventName(settings, event), entries });
      apart.push({ name: `event:${event.event_id}`, stamp: ids.join(), ids: id ? [id, ...ids] : ids, read });
    }
  }
  const sessions = sessionsInScope(view, config).map((session): Unread => {
    const { provider, sessionId, modifiedAt, lastAt, turnCount, forkTurn, parentSessionId, project, title } =
      session;
    const events = bySession.get(sessionId) ?? [];
    const ids = [sessionId, ...events.flatMap((each) => each.ids)];
    const read = () => {
      const reader = new TurnReader(view, session);
      const talk = ownTurns(view, session).flatMap((turn) => reader.entries(turn));
      return {
        ...sessionName(settings, session),
        entries: [...talk, ...events.flatMap(({ entries }) => entries)],
      };
    };
    const stamp = JSON.stringify([
      modifiedAt,
      lastAt,
      turnCount,
      forkTurn,
      parentSessionId,
      project,
      title,
      ids,
    ]);
    return { name: `${provider}:${sessionId}`, stamp, ids, read };
  });
  return [...sessions, ...apart];
}
