import { PAUSE_MS, plainTitle, sessionTitle, type Topics } from "@backtrail/activity";
import { sumTokens } from "@backtrail/schema";
import { directoryKey } from "@backtrail/schema/log";
import type { SessionSummary } from "../catalog/sessions.js";
import type { Database } from "../sqlite/database.js";
import { partsWhere } from "../tables/part-runs.js";
import { Size } from "../tables/session-sizes.js";
import type { Transaction } from "../write/transaction.js";
import { markAutomated } from "./automated.js";
import type { Member } from "./member.js";
import type { ModelUsage } from "./tokens.js";

/** What linking found out about a session. */
export interface Lineage {
  parent: string | null;
  /** The parent's last turn that it shares. */
  forkTurn: number | null;
  turnCount: number;
  usage: ModelUsage[];
}

/** Writes the session's row from its files and turns. */
export function summarize({ database, sizes }: Transaction, member: Member, lineage: Lineage): void {
  const { id, facts, segments } = member;
  const totals = database.get<{
    turns: number;
    startedAt: number | null;
    lastAt: number | null;
    onlyBranch: string | null;
    lastStart: number | null;
    own: number;
    compactions: number;
  }>(
    `SELECT count(*) AS turns,
       min(startedAt) FILTER (WHERE inherited = 0) AS startedAt, max(lastAt) AS lastAt, max(startedAt) AS lastStart,
       count(DISTINCT number) FILTER (WHERE agent = '' AND NOT inherited) AS own,
       count(DISTINCT number) FILTER (WHERE agent = '' AND NOT inherited AND compacted) AS compactions,
       CASE WHEN count(DISTINCT branch) <= 1 THEN coalesce(min(branch), '') END AS onlyBranch
     FROM turns WHERE session = ?`,
    id,
  );
  const transcripts = segments.filter((segment) => segment.progress.descriptor.format === "lines");
  const current = transcripts.findLast((segment) => segment.role.startsWith("main")) ?? transcripts[0];
  // A session known only by its sub-agents still has their directory.
  const cwd =
    facts.cwd ??
    segments.flatMap((segment) => [...segment.facts.values()]).find((each) => each.cwd)?.cwd ??
    "";
  const firstMessage = promptOf(database, id, "ASC", "");
  const summary: SessionSummary = {
    cwd,
    filePath: current?.progress.descriptor.sourcePath ?? "",
    title: facts.customTitle || titleOf(database, id, facts.title) || plainTitle(firstMessage),
    model: facts.model ?? "",
    gitBranch: facts.gitBranch ?? "",
    slug: facts.slug ?? "",
    status: facts.status ?? "idle",
    firstMessage,
    lastMessage: promptOf(database, id, "DESC", "AND abandoned = 0"),
    tokens: sumTokens(lineage.usage),
    work: {
      turns: totals?.own ?? 0,
      compactions: totals?.compactions ?? 0,
      lastStart: totals?.lastStart ?? null,
      usage: lineage.usage,
    },
    pauses: (totals?.lastAt ?? 0) - (totals?.startedAt ?? 0) > PAUSE_MS ? pausesOf(database, id) : undefined,
  };
  const isListed = lineage.turnCount + (totals?.turns ?? 0) > 0;
  database.run(
    `UPDATE sessions SET parentSessionId = ?, forkTurn = ?, directory = ?, startedAt = ?,
       lastAt = ?, modifiedAt = ?, turnCount = ?, hasTurns = ?, onlyBranch = ?, summary = ? WHERE id = ?`,
    lineage.parent,
    lineage.forkTurn,
    directoryKey(cwd),
    totals?.startedAt ?? facts.createdAt ?? null,
    totals?.lastAt ?? facts.createdAt ?? null,
    transcripts.reduce((latest, segment) => Math.max(latest, segment.progress.modifiedAt), 0),
    lineage.turnCount,
    Number(isListed),
    totals?.onlyBranch === "" ? summary.gitBranch : (totals?.onlyBranch ?? null),
    JSON.stringify(summary),
    id,
  );
  markAutomated(database, sizes, member);
  sizes.set(id, Size.listed, Number(isListed));
  sizes.set(id, Size.lastAt, Math.max(Math.floor((totals?.lastAt ?? 0) / 1000), 0));
}

/** A fork is named for what it added, where that says anything. */
function titleOf(database: Database, session: number, clientTitle: string | undefined): string {
  const from = (inherited: number) => {
    const sql = `SELECT topics AS value FROM turns WHERE session = ? AND agent = '' AND inherited = ?
      AND topics IS NOT NULL ORDER BY abandoned, number`;
    const turns = database.column<string>(sql, session, inherited).map((json): Topics => JSON.parse(json));
    return sessionTitle(turns, clientTitle);
  };
  return from(0) || from(1);
}

/** The first or last prompt that says something: a bare command or "ok" serves only when there is no other. */
function promptOf(database: Database, session: number, order: "ASC" | "DESC", condition: string): string {
  const find = (telling: string) =>
    database.get<{ prompt: string }>(
      `SELECT prompt FROM turns WHERE session = ? AND agent = '' AND ${telling} ${condition}
       ORDER BY number ${order} LIMIT 1`,
      session,
    )?.prompt;
  const notCommand = "prompt NOT GLOB '!*' AND (prompt NOT GLOB '/*' OR prompt GLOB '* *')";
  return find(`length(prompt) > 5 AND ${notCommand}`) ?? find("prompt != ''") ?? "";
}

/** The long gaps in which none of its threads wrote anything. One may lie inside a turn that waited for approval. */
function pausesOf(database: Database, session: number): SessionSummary["pauses"] {
  const own = "turns.session = ?1 AND NOT inherited";
  const shortTurns = database.all<{ startedAt: number; lastAt: number }>(
    `SELECT startedAt, lastAt FROM turns WHERE ${own} AND lastAt - startedAt <= ?2`,
    session,
    PAUSE_MS,
  );
  const partsOfLong = partsWhere(database, `${own} AND lastAt - startedAt > ?2`, session, PAUSE_MS);
  const times = [
    ...shortTurns.flatMap(({ startedAt, lastAt }) => [startedAt, lastAt]),
    ...partsOfLong.flatMap(({ timestamp }) => timestamp ?? []),
  ].sort((a, b) => a - b);
  const pauses = times.flatMap((time, at): [number, number][] => {
    const next = times[at + 1] ?? time;
    return next - time > PAUSE_MS ? [[time, next]] : [];
  });
  return pauses.length > 0 ? pauses : undefined;
}
