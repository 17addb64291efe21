import { existsSync } from "node:fs";
import { RECALL_START } from "@backtrail/schema";
import type { SessionRecord } from "@backtrail/store";
import { wholeNumber } from "../options/check.js";
import { checkFilters, directoryOf, type FilterOptions } from "../options/filters.js";
import { headline } from "../parts/text.js";
import type { SessionInfo } from "../schemas/sessions.js";
import type { View } from "../workspace.js";

/** Options of `Memory.sessions`. */
export interface SessionsOptions extends FilterOptions {
  /** The most sessions to return. Default: 20. */
  limit?: number;
  /** Return only the newest session that was started in `cwd` (default: the working directory), or null. */
  current?: boolean;
}

/** A session that shows work in progress, but has not been written for this long, has died. */
const STALLED_MS = 30 * 60_000;

export function listSessions({ settings, snapshot }: View, options: SessionsOptions): SessionInfo[] {
  const filters = checkFilters(settings, options);
  const limit = wholeNumber("limit", options.limit, 1) ?? 20;
  const exactDirectory = options.current ? (filters.directory ?? directoryOf(settings, ".")) : undefined;
  return snapshot.sessions
    .list({ ...filters, exactDirectory, limit: options.current ? 1 : limit })
    .map(describeSession);
}

export function titleOf(session: SessionRecord): string {
  return headline(session.title, 120);
}

export function isoTime(time: number | null): string | null {
  return time === null || !(Math.abs(time) < 8.64e15) ? null : new Date(time).toISOString();
}

export function describeSession(session: SessionRecord): SessionInfo {
  const isBusy =
    session.status === "processing" || session.status === "thinking" || session.status === "tool_use";
  const isStalled = isBusy && Date.now() - session.modifiedAt > STALLED_MS;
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
    status: isStalled ? "idle" : session.status,
    state: session.turnCount === 0 ? "new" : isBusy && !isStalled ? "active" : "completed",
    tags: [],
    parentSessionId: session.parentSessionId,
    tokens: session.tokens,
  };
}
