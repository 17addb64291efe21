import { withTopics } from "@backtrail/activity";
import { INTENTS } from "@backtrail/ranking";
import type { Database } from "../sqlite/database.js";
import { type ModelCall, mergeCalls, packCalls, unpackCalls } from "../tables/model-calls.js";
import type { TurnChange } from "./batch.js";
import { type TurnName, turnName } from "./turn-name.js";

interface WrittenTurn {
  id: number;
  previous: number;
  abandoned: number;
  intent: number;
}

/** Adds a turn, or amends one that an earlier batch began. */
export function writeTurn(
  database: Database,
  session: number,
  segment: number,
  change: TurnChange,
): WrittenTurn {
  const known = database.get<WrittenTurn & TurnName & { calls: Uint8Array | null; topics: string | null }>(
    "SELECT id, previous, abandoned, intent, calls, topics, prompt, queuedKey FROM turns WHERE segment = ? AND agent = ? AND local = ?",
    segment,
    change.agent,
    change.local,
  );
  const calls = new Map<number, ModelCall>();
  mergeCalls(calls, unpackCalls(known?.calls));
  mergeCalls(calls, change.calls);
  const intent = known?.intent || (change.intent ? INTENTS.indexOf(change.intent) + 1 : 0);
  const name = turnName(known ?? {}, change);
  const values = [
    change.abandoned === undefined ? null : Number(change.abandoned),
    Number(change.compacted ?? false),
    change.model ?? null,
    intent,
    change.durationMs ?? null,
    change.startedAt ?? null,
    change.lastAt ?? null,
    name.prompt ?? null,
    calls.size > 0 ? packCalls(calls.values()) : null,
    change.gitBranch ?? null,
    change.automation ?? null,
    change.topics ? JSON.stringify(withTopics(JSON.parse(known?.topics ?? "{}"), change.topics)) : null,
    change.planMade ?? null,
    change.planTaken ?? null,
    change.plannedIn ?? null,
    name.queuedKey ?? null,
  ];
  if (known) {
    database.run(
      `UPDATE turns SET undone = coalesce(?1, undone), compacted = max(?2, compacted), model = coalesce(?3, model),
         intent = ?4, durationMs = coalesce(?5, durationMs),
         startedAt = coalesce(min(?6, startedAt), ?6, startedAt), lastAt = coalesce(max(?7, lastAt), ?7, lastAt),
         prompt = ?8, calls = ?9, branch = coalesce(branch, ?10),
         automation = coalesce(automation, ?11), topics = coalesce(?12, topics), planMade = coalesce(?13, planMade),
         planTaken = coalesce(?14, planTaken), plannedIn = coalesce(?15, plannedIn), queuedKey = ?16 WHERE id = ?17`,
      ...values,
      known.id,
    );
    return { ...known, intent };
  }
  const sql = "SELECT id FROM turns WHERE segment = ? AND agent = ? AND local = ?";
  const previous = database.get<{ id: number }>(sql, segment, change.agent, change.local - 1)?.id ?? 0;
  const id = database.insert(
    `INSERT INTO turns (undone, compacted, model, intent, durationMs, startedAt, lastAt, prompt, calls,
       branch, automation, topics, planMade, planTaken, plannedIn, queuedKey, session, segment, agent, local, number, previous, ordinal, own)
     VALUES (coalesce(?, 0), ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
    ...values,
    session,
    segment,
    change.agent,
    change.local,
    change.local,
    previous,
    change.position ?? null,
    Number(change.own ?? false),
  );
  return { id, previous, abandoned: 0, intent };
}
