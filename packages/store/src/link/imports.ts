import type { Database } from "../sqlite/database.js";
import type { HistoryTurn } from "./history.js";
import type { Member, TurnRow } from "./member.js";

/** A session's main thread. */
interface MainThread {
  member: Member;
  main: readonly HistoryTurn[];
}

/**
 * For each turn that a client imported from another client's session, the turn that it copies. An import gives every
 * message a new id, time and form, so turns are paired by their prompts, in order.
 */
export function importedTurns(
  database: Database,
  copy: MainThread,
  original: MainThread,
): Map<HistoryTurn, TurnRow> {
  const prompts = new Map(
    database
      .all<{ id: number; prompt: string | null }>(
        "SELECT id, prompt FROM turns WHERE session IN (?, ?) AND agent = ''",
        copy.member.id,
        original.member.id,
      )
      .map(({ id, prompt }) => [id, prompt]),
  );
  const { createdAt = Infinity, importedTurns: marked } = copy.member.facts;
  const sources = original.main.flatMap(({ rows }) => rows[0] ?? []);
  const pairs = new Map<HistoryTurn, TurnRow>();
  let next = 0;
  for (const turn of copy.main.slice(0, marked)) {
    const [row] = turn.rows;
    if (!row || row.own === 1) continue;
    const prompt = prompts.get(row.id);
    const at = sources.findIndex(
      ({ id, startedAt }, number) =>
        number >= next &&
        prompts.get(id) === prompt &&
        (marked !== undefined || (startedAt ?? 0) <= createdAt),
    );
    if (at >= 0) next = at + 1;
    else if (marked === undefined) break;
    // The import makes turns of the first client's notices too. They belong with the turn before.
    const source = sources[Math.max(next - 1, 0)];
    if (source) pairs.set(turn, source);
  }
  return pairs;
}
