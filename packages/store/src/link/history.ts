import { groupBy } from "@backtrail/ranking";
import type { Member, PartRow, Segment, TurnRow } from "./member.js";

/** One turn of a thread as a reader sees it. Its position in the thread is its number. */
export interface HistoryTurn {
  /** The same turn in each generation or copy of the file. */
  rows: TurnRow[];
  abandoned: boolean;
  /** Its rows are an ancestor's: the fork points at them and has no copy. */
  borrowed: boolean;
}

/** A session's threads by agent; `""` is the main one. */
export type History = Map<string, HistoryTurn[]>;

interface HistorySources {
  turnsOf(segment: Segment): TurnRow[];
  partsOf(turn: TurnRow): PartRow[];
  /** The main thread of an ancestor, if it is indexed. */
  mainThreadOf(sessionId: string): HistoryTurn[] | undefined;
}

/** Joins a session's files and their generations into threads. A turn never loses its number. */
export function buildHistory(member: Member, sources: HistorySources): History {
  const history: History = new Map([["", []]]);
  const continued = new Set<number>();
  for (const segment of member.segments) {
    const continues = segment.facts.get("")?.continues;
    const main = history.get("") ?? [];
    if (continues && !continued.has(segment.stream)) {
      continued.add(segment.stream);
      if (main.length > 0) undoFrom(main, continues.position);
      else main.push(...borrow(sources.mainThreadOf(continues.sessionId) ?? [], continues.position, member));
    }
    for (const [agent, rows] of groupBy(sources.turnsOf(segment), ({ agent }) => agent)) {
      const thread = history.get(agent) ?? [];
      history.set(agent, thread);
      addRows(thread, rows, sources);
    }
  }
  abandonVanished(history, member.segments);
  return history;
}

function addRows(thread: HistoryTurn[], rows: TurnRow[], { partsOf }: HistorySources): void {
  const earlier = new Map<number, HistoryTurn>();
  for (const turn of thread) {
    if (turn.borrowed) continue;
    for (const row of turn.rows) for (const part of partsOf(row)) earlier.set(part.key, turn);
  }
  for (const row of rows) {
    const same = earlier.size > 0 ? earlier.get(partsOf(row)[0]?.key ?? Number.NaN) : undefined;
    if (same) Object.assign(same, { rows: [...same.rows, row], abandoned: row.undone === 1 });
    else thread.push({ rows: [row], abandoned: row.undone === 1, borrowed: false });
  }
}

function ordinalOf(turn: HistoryTurn): number {
  return turn.rows[0]?.ordinal ?? -1;
}

function undoFrom(thread: HistoryTurn[], position: number): void {
  for (const turn of thread) if (ordinalOf(turn) >= position) turn.abandoned = true;
}

/** The parent's turns up to the fork, as they stood then: the parent may have reverted them since. */
function borrow(parent: HistoryTurn[], position: number, fork: Member): HistoryTurn[] {
  const borrowed: HistoryTurn[] = [];
  let highest = -1;
  for (const turn of parent) {
    const isRevert = ordinalOf(turn) >= 0 && ordinalOf(turn) <= highest;
    if (isRevert && (turn.rows[0]?.startedAt ?? 0) > (fork.facts.createdAt ?? Infinity)) break;
    if (isRevert) undoFrom(borrowed, ordinalOf(turn));
    highest = ordinalOf(turn);
    borrowed.push({ rows: turn.rows, abandoned: turn.rows.at(-1)?.undone === 1, borrowed: true });
  }
  return borrowed.slice(0, borrowed.findLastIndex((turn) => ordinalOf(turn) < position) + 1);
}

/** The segments that a later generation of their stream has replaced. */
export function replacedSegments(segments: readonly Segment[]): Set<number> {
  const latest = new Map<number, number>();
  for (const { stream, generation } of segments)
    latest.set(stream, Math.max(generation, latest.get(stream) ?? 0));
  return new Set(
    segments.filter((each) => each.generation !== latest.get(each.stream)).map((each) => each.id),
  );
}

/** The same for transcripts. One that is left without any turn was damaged and not rewound, so it replaces nothing. */
export function replacedTranscripts(history: History, segments: readonly Segment[]): Set<number> {
  const withTurns = new Set(
    [...history.values()].flat().flatMap(({ rows }) => rows.map((row) => row.segment)),
  );
  return replacedSegments(segments.filter(({ id }) => withTurns.has(id)));
}

function abandonVanished(history: History, segments: readonly Segment[]): void {
  const replaced = replacedTranscripts(history, segments);
  if (replaced.size === 0) return;
  for (const turn of [...history.values()].flat()) {
    if (turn.rows.every((row) => replaced.has(row.segment))) turn.abandoned = true;
  }
}
