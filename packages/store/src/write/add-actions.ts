import { ACTION_TYPES } from "../events/identity.js";
import { packKey, partsWhere } from "../tables/part-runs.js";
import type { Batch } from "./batch.js";
import type { Transaction } from "./transaction.js";

const SEARCH_RESULT = ACTION_TYPES.indexOf("search_result");

/** @param ids - The id of each of the batch's parts. */
export function addActions(
  transaction: Transaction,
  session: number,
  segment: number,
  batch: Batch,
  ids: readonly number[],
): void {
  const { database } = transaction;
  const earlier = (key: number) =>
    partsWhere(database, "turns.segment = ? AND instr(data, ?)", segment, packKey(key)).find(
      (part) => part.key === key,
    )?.id;
  for (const { key, type, time, signature, shape, sighting, ...at } of batch.actions) {
    const call = ids[batch.keys.lastIndexOf(at.call, at.result)] ?? earlier(at.call);
    const result = ids[at.result];
    if (call === undefined || result === undefined) continue;
    if (sighting) transaction.work.sessions.add(session);
    // The words of a reported commit and of a search result are in the result. Those of all others are in the call.
    const [part, other] = key < 0 || type === SEARCH_RESULT ? [result, call - result] : [call, result - call];
    const sql = "INSERT OR REPLACE INTO actions VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)";
    database.run(sql, session, part, key, other, type, time && Math.round(time), signature, shape, sighting);
    transaction.columns.addAction(part, shape === 0 ? type : undefined);
  }
  for (const { eventId, ruling, time, words, verdict } of batch.rulings) {
    const part = ids[batch.keys.lastIndexOf(words, verdict)] ?? earlier(words);
    if (part === undefined) continue;
    const row = [
      eventId,
      ids[verdict] ?? part,
      ruling.type,
      time && Math.round(time),
      JSON.stringify(ruling),
    ];
    database.run("INSERT OR REPLACE INTO rulings VALUES (?, ?, ?, ?, ?, ?, ?)", session, part, ...row);
    transaction.columns.addAction(part);
  }
}
