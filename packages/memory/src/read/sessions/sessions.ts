import { existsSync } from "node:fs";
import { headline } from "@backtrail/ranking";
import { RECALL_START } from "@backtrail/schema";
import type { SessionRecord } from "@backtrail/store";
import { checkFilters } from "../../core/options/filters.js";
import { directoryOf } from "../../core/options/places.js";
import { commaList } from "../../core/options/values.js";
import type { View } from "../../core/workspace.js";
import { type MarkFilters, type SessionsOptions, sessionsOptions } from "./options.js";
import type { SessionInfo } from "./schemas.js";

export function listSessions(view: View, options: SessionsOptions): SessionInfo[] {
  const { settings, snapshot } = view;
  const filters = { ...checkFilters(settings, options), sessionIds: markedSessions(view, options) };
  const limit = options.limit ?? sessionsOptions.limit.default;
  const exactDirectory = options.current ? (filters.directory ?? directoryOf(settings, ".")) : undefined;
  const query = { ...filters, exactDirectory, limit: options.current ? 1 : limit };
  if (options.automated !== undefined || (!options.current && !options.foldAutomated))
    return describeSessions(view, snapshot.sessions.list(query));
  const own = snapshot.sessions.list({ ...query, automated: false });
  if (options.current) return describeSessions(view, own);
  const modifiedSince = own.length < limit ? undefined : own.at(-1)?.modifiedAt;
  const between = snapshot.sessions.list({ ...query, automated: true, modifiedSince, limit: Infinity });
  return describeSessions(
    view,
    [...own, ...between].sort((a, b) => b.modifiedAt - a.modifiedAt),
  );
}

/** The ids of the sessions that the filters on tags and states let through, or undefined when none is given. */
export function markedSessions({ snapshot }: View, { tag, state }: MarkFilters): string[] | undefined {
  if (tag === undefined && state === undefined) return undefined;
  return snapshot.lifecycles.select({ tags: commaList("tag", tag), states: commaList("state", state) });
}

export function titleOf(session: SessionRecord): string {
  return headline(session.title, 120);
}

export function isoTime(time: number | null): string | null {
  return time === null || !(Math.abs(time) < 8.64e15) ? null : new Date(time).toISOString();
}

function describeSessions(view: View, sessions: readonly SessionRecord[]): SessionInfo[] {
  const { lifecycles } = view.snapshot;
  const forked = new Set(view.snapshot.sessions.forked(sessions.map(({ sessionId }) => sessionId)));
  return sessions.map((session) =>
    Object.assign(describe(session, lifecycles.statusOf(session)), lifecycles.of(session), {
      resumed: session.pauses !== undefined,
      forked: forked.has(session.sessionId),
      transitions: lifecycles
        .transitionsOf(session)
        .map(({ state, time }) => ({ state, timestamp: isoTime(time) ?? "" })),
    }),
  );
}

function describe(session: SessionRecord, status: string) {
  // A refresh passes over a compressed file while the plain one exists, and has no cause to look again.
  const source = [session.filePath, `${session.filePath}.zst`].find((path) => existsSync(path));
  return {
    marker: RECALL_START,
    sessionId: session.sessionId,
    provider: session.provider,
    source: session.provider,
    title: titleOf(session),
    project: session.project,
    projectId: session.projectId,
    cwd: session.cwd,
    gitBranch: session.gitBranch,
    filePath: source ?? session.filePath,
    sourceExists: source !== undefined,
    timestamp: isoTime(session.startedAt) ?? "",
    lastMessageAt: isoTime(session.lastAt) ?? "",
    mtime: session.modifiedAt,
    model: session.model,
    slug: session.slug,
    firstMessage: session.firstMessage,
    lastMessage: session.lastMessage,
    turnCount: session.turnCount,
    status,
    parentSessionId: session.parentSessionId,
    automated: session.automated,
    tokens: session.tokens,
  };
}

export function describeSession(view: View, session: SessionRecord): SessionInfo {
  return describeSessions(view, [session])[0] as SessionInfo;
}
