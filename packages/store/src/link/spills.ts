import { Flag } from "../tables/kinds.js";
import { partById, saveRun } from "../tables/part-runs.js";
import type { Transaction } from "../write/transaction.js";
import { replacedSegments } from "./history.js";
import type { Member } from "./member.js";

/**
 * Lets each side file of tool output stand in for the preview that names it. A file that no tool result names,
 * such as a hook's long output, stays out of every search.
 */
export function placeSpills(transaction: Transaction, member: Member): void {
  const { database } = transaction;
  const replaced = replacedSegments(member.segments);
  for (const { id, role, spilledPart } of member.segments) {
    if (spilledPart === null) continue;
    const preview = database
      .column<number>(
        "SELECT preview AS value FROM spills WHERE session = ? AND role = ? ORDER BY 1",
        member.id,
        role,
      )
      .map((part) => partById(database, part))
      .find(Boolean);
    const sql = "SELECT id, previous, intent, inherited FROM turns WHERE id = ?";
    const turn =
      preview &&
      database.get<{ id: number; previous: number; intent: number; inherited: number }>(sql, preview.turn);
    const spilled = partById(database, spilledPart);
    if (!preview || !turn || !spilled) continue;
    const { timestamp, recordId } = preview;
    if (spilled.turn !== preview.turn) {
      saveRun(database, [{ ...spilled, turn: preview.turn, timestamp, recordId }]);
      transaction.columns.runs.move(spilledPart, { turn: turn.id, previousTurn: turn.previous });
    }
    transaction.columns.setDetails(spilledPart, { time: timestamp, label: turn.intent });
    transaction.setFlag(spilledPart, Flag.visible, turn.inherited === 0 && !replaced.has(id));
    transaction.setFlag(spilledPart, Flag.abandoned, transaction.has(preview.id, Flag.abandoned));
    transaction.setFlag(preview.id, Flag.visible, false);
  }
}
