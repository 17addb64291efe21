import { groupBy } from "@backtrail/ranking";
import { type CachedTokens, sumCachedTokens } from "@backtrail/schema";
import type { Database } from "../sqlite/database.js";
import { type ModelCall, mergeCalls, unpackCalls } from "../tables/model-calls.js";
import type { Member, TurnRow } from "./member.js";

/** The tokens of one model, which is "" when not known. */
export type ModelUsage = CachedTokens & { model: string };

interface Costs {
  id: number;
  model: string | null;
  calls: Uint8Array | null;
  counted: string | null;
}

/** Gives each model call of a family to the first turn that holds it. Sessions must come ancestors first. */
export class TokenLinker {
  readonly #database: Database;
  readonly #ofAncestors = new Set<number>();

  constructor(database: Database) {
    this.#database = database;
  }

  /**
   * Returns the session's own tokens by model, and whether its turns repeat each other's calls.
   *
   * @param rows - The turns that may own a call, in order.
   */
  link(member: Member, rows: readonly TurnRow[]): { usage: ModelUsage[]; hasRepeats: boolean } {
    const session = member.id;
    const totals = runningTotals(member, rows);
    const costly = totals.size > 0 ? "" : " AND calls IS NOT NULL";
    const sql = `SELECT id, model, calls, counted FROM turns WHERE session = ?${costly}`;
    const costs = new Map(this.#database.all<Costs>(sql, session).map((row) => [row.id, row]));
    const calls = new Map<number, ModelCall>();
    const keysOfTurn = new Map<number, number[]>();
    let hasRepeats = false;
    for (const { id, own } of rows) {
      const held = unpackCalls(costs.get(id)?.calls).filter(({ key }) => own || !this.#ofAncestors.has(key));
      const keys = held.map(({ key }) => key).filter((key) => !calls.has(key));
      keysOfTurn.set(id, keys);
      hasRepeats ||= keys.length < held.length;
      mergeCalls(calls, held);
    }
    const usage = [...costs.values()].flatMap(({ id, model, counted }) => {
      const own = keysOfTurn.get(id)?.flatMap((key) => calls.get(key) ?? []) ?? [];
      const owned = byModel([...own, totals.get(id) ?? []].flat(), model ?? "");
      const json = JSON.stringify(owned);
      if (json !== counted) this.#database.run("UPDATE turns SET counted = ? WHERE id = ?", json, id);
      return owned;
    });
    for (const key of calls.keys()) this.#ofAncestors.add(key);
    return { usage: byModel(usage, ""), hasRepeats };
  }
}

/** The totals of a client that records no single calls, by the last turn of the thread that each is for. */
function runningTotals(member: Member, rows: readonly TurnRow[]): Map<number, CachedTokens> {
  const lastTurns = new Map(rows.map(({ agent, id }) => [agent, id]));
  const totals = new Map<number, CachedTokens>();
  for (const { facts } of member.segments) {
    for (const [agent, { tokens }] of facts) {
      const turn = lastTurns.get(agent);
      if (tokens && turn !== undefined) totals.set(turn, tokens);
    }
  }
  return totals;
}

function byModel(items: readonly (CachedTokens & { model?: string })[], usual: string): ModelUsage[] {
  return Array.from(
    groupBy(items, ({ model }) => model ?? usual),
    ([model, each]) => ({ model, ...sumCachedTokens(each) }),
  );
}
