import { ACTION_TYPES } from "../events/identity.js";
import type { Database } from "../sqlite/database.js";
import { packKey, partsWhere } from "../tables/part-runs.js";
import type { Batch } from "./batch.js";

/** The words of these events are in the result. Those of all others are in the call. */
const TOLD_BY_RESULT = ["git_commit", "search_result"].map((type) => ACTION_TYPES.indexOf(type));

/** @param ids - The id of each of the batch's parts. */
export function addActions(
  database: Database,
  session: number,
  segment: number,
  batch: Batch,
  ids: readonly number[],
): void {
  const earlier = (key: number) =>
    partsWhere(database, "turns.segment = ? AND instr(data, ?)", segment, packKey(key)).find(
      (part) => part.key === key,
    )?.id;
  for (const { key, type, time, signature, shape, ...at } of batch.actions) {
    const call = ids[batch.keys.lastIndexOf(at.call, at.result)] ?? earlier(at.call);
    const result = ids[at.result];
    if (call === undefined || result === undefined) continue;
    const [part, other] = TOLD_BY_RESULT.includes(type) ? [result, call - result] : [call, result - call];
    const sql = "INSERT OR REPLACE INTO actions VALUES (?, ?, ?, ?, ?, ?, ?, ?)";
    database.run(sql, session, part, key, other, type, time && Math.round(time), signature, shape);
  }
}
