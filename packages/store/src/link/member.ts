import type { ThreadFacts } from "@backtrail/schema";
import type { Database } from "../sqlite/database.js";
import { partsWhere } from "../tables/part-runs.js";
import type { StreamProgress } from "../write/batch.js";

export interface Segment {
  id: number;
  stream: number;
  generation: number;
  role: string;
  spilledPart: number | null;
  progress: Omit<StreamProgress, "parser">;
  /** By agent; `""` is the main thread. */
  facts: Map<string, ThreadFacts>;
}

export interface TurnRow {
  id: number;
  segment: number;
  agent: string;
  ordinal: number | null;
  own: number;
  undone: number;
  number: number;
  abandoned: number;
  inherited: number;
  startedAt: number | null;
}

export interface PartRow {
  id: number;
  key: number;
}

/** A session, as linking needs it. */
export interface Member {
  id: number;
  provider: string;
  sessionId: string;
  /** Oldest first: main files, then sub-agents, then side files. */
  segments: Segment[];
  facts: ThreadFacts;
  namedParent: string | null;
}

export function loadMember(database: Database, id: number): Member {
  const { provider = "", sessionId = "" } =
    database.get<{ provider: string; sessionId: string }>(
      "SELECT provider, sessionId FROM sessions WHERE id = ?",
      id,
    ) ?? {};
  const segments = loadSegments(database, id);
  const facts = factsOf(segments, "");
  const parent = facts.forkedFrom ?? facts.importedFrom ?? segments[0]?.facts.get("")?.continues?.sessionId;
  return {
    id,
    provider,
    sessionId,
    segments,
    facts,
    namedParent: parent && parent !== sessionId ? parent : null,
  };
}

/** @param mentioning - Only those that have facts about this agent. */
export function loadSegments(database: Database, session: number, mentioning?: string): Segment[] {
  type Row = Omit<Segment, "progress" | "facts"> & { progress: string; facts: string };
  const segments = database
    .all<Row>(
      `SELECT segments.id, stream, generation, role, spilledPart, progress, facts
       FROM streams JOIN segments ON stream = streams.id WHERE session = ? AND instr(facts, ?)`,
      session,
      mentioning === undefined ? "" : JSON.stringify(mentioning),
    )
    .map(
      (row): Segment => ({
        ...row,
        progress: JSON.parse(row.progress),
        facts: new Map(JSON.parse(row.facts)),
      }),
    );
  const begun = (segment: Segment) =>
    (segment.role.startsWith("main/") && segment.facts.get("")?.createdAt) || 0;
  return segments.sort(
    (a, b) =>
      rankOfRole(a.role) - rankOfRole(b.role) ||
      begun(a) - begun(b) ||
      compareText(a.progress.file.replace(/\.\w+$/, ""), b.progress.file.replace(/\.\w+$/, "")) ||
      a.generation - b.generation,
  );
}

/** A thread's facts from all of its session's files. */
export function factsOf(segments: readonly Segment[], agent: string): ThreadFacts {
  // A side file only fills gaps, except that a title there is newer than any in the transcript.
  const sides = segments.filter((segment) => segment.role.startsWith("side/"));
  const lines = segments.filter((segment) => !segment.role.startsWith("side/"));
  const merge = (from: Segment[]): ThreadFacts =>
    Object.assign({}, ...from.map((each) => each.facts.get(agent)));
  const side = merge(sides);
  const first = lines.find((segment) => segment.facts.get(agent)?.cwd)?.facts.get(agent);
  const merged = { ...side, ...merge(lines) };
  return {
    ...merged,
    cwd: merged.movedTo ?? first?.cwd ?? merged.cwd,
    createdAt: first?.createdAt ?? merged.createdAt,
    title: side.title ?? merged.title,
  };
}

export function loadTurns(database: Database, segment: number): TurnRow[] {
  // One JSON text crosses into JavaScript several times faster than a long session's rows would.
  const row = database.get<{ turns: string }>(
    `SELECT json_group_array(json_object('id', id, 'segment', segment, 'agent', agent, 'ordinal', ordinal, 'own', own,
       'undone', undone, 'number', number, 'abandoned', abandoned, 'inherited', inherited, 'startedAt', startedAt)
     ) AS turns FROM (SELECT * FROM turns WHERE segment = ? ORDER BY agent, local)`,
    segment,
  );
  return JSON.parse(row?.turns ?? "[]");
}

/** A segment's parts by turn, in order. */
export function loadParts(database: Database, segment: number): Map<number | null, PartRow[]> {
  const byTurn = new Map<number | null, PartRow[]>();
  for (const { turn, id, key } of partsWhere(
    database,
    "turns.segment = ?1 AND partRuns.segment = ?1",
    segment,
  )) {
    const parts = byTurn.get(turn);
    if (parts) parts.push({ id, key });
    else byTurn.set(turn, [{ id, key }]);
  }
  return byTurn;
}

function rankOfRole(role: string): number {
  return role === "main" ? 0 : role.startsWith("main/") ? 1 : role.startsWith("agent/") ? 2 : 3;
}

export function compareText(a: string, b: string): number {
  return a < b ? -1 : a > b ? 1 : 0;
}
