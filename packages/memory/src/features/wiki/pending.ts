import { RECALL_START } from "@backtrail/schema";
import { expandHome } from "@backtrail/schema/log";
import {
  configuredDocuments,
  type Document,
  detectSource,
  loadWikiConfig,
  readDocuments,
} from "@backtrail/wiki";
import type { WikiPending } from "@backtrail/wiki/results";
import { clockFor, projectFilter } from "../../core/options/filters.js";
import { listOf, timeOption } from "../../core/options/values.js";
import type { Workspace } from "../../core/workspace.js";
import { callingSession, resolveTarget } from "../../read/sessions/resolve.js";
import { maskFor } from "./open.js";
import type { WikiPendingOptions } from "./options.js";
import { wikiToRead } from "./readable.js";
import { sessionName, sessionsInScope, TurnReader } from "./sessions.js";
import { pendingTurns } from "./units.js";

export async function pending(workspace: Workspace, options: WikiPendingOptions): Promise<WikiPending> {
  const { settings } = workspace;
  const since = timeOption("since", options.since, clockFor(settings, {})) ?? -Infinity;
  const limit = options.limit ?? Infinity;
  const named = options.session;
  const paths = listOf(options.paths) ?? [];
  const config = await loadWikiConfig(settings);
  const cursors = (await wikiToRead(workspace)).cursors();
  const warnings: string[] = [];

  const sessions = workspace.read((view) => {
    const caller = callingSession(view)?.sessionId;
    const candidates = named
      ? [resolveTarget(view, named).session]
      : paths.length > 0
        ? []
        : sessionsInScope(view, config, projectFilter(settings, options)).filter(
            ({ sessionId }) => sessionId !== caller,
          );
    return candidates
      .filter(({ lastAt, modifiedAt }) => (lastAt ?? modifiedAt) >= since)
      .flatMap((session) => {
        const reader = new TurnReader(view, session);
        // A turn that only updated the wiki has nothing to add to it. To save time, only sessions that mention
        // the wiki are checked for such turns.
        const mayBeUpkeep = /wiki/i.test(session.firstMessage + session.lastMessage);
        const turns = pendingTurns(view, session, cursors.get(session.sessionId)).filter(
          (turn) => !mayBeUpkeep || reader.entries(turn).length > 0,
        );
        const [first] = turns;
        if (!first) return [];
        const name = { unit: session.sessionId, project: "", ...sessionName(settings, session) };
        return { ...name, fromTurn: first.number, turns: turns.length };
      });
  });

  const configured = configuredDocuments(settings, config, paths.length > 0 || named ? [] : warnings);
  const at = (path: string): Document[] =>
    readDocuments(detectSource(expandHome(path, settings.env)), (why) => warnings.push(why)).map(
      (document) => configured.find((each) => each.path === document.path) ?? document,
    );
  const mask = maskFor(settings);
  const documents = (paths.length > 0 ? paths.flatMap(at) : named || options.project ? [] : configured)
    .filter(({ path, cursor, modifiedAt }) => cursors.get(path) !== cursor && modifiedAt >= since)
    .map(({ path, kind, id, date, title }) => {
      return { unit: path, project: "", kind, id, date, title: mask(title), fromTurn: null, turns: null };
    });

  const units = [...new Map([...sessions, ...documents].map((each) => [each.unit, each])).values()];
  units.sort((a, b) => Number(a.date > b.date) - Number(a.date < b.date));
  return { marker: RECALL_START, total: units.length, units: units.slice(0, limit), warnings };
}
