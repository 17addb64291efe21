import { Flag } from "../tables/kinds.js";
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
    const preview = database.get<{
      id: number;
      turn: number;
      time: number | null;
      recordId: string | null;
      place: number;
      intent: number;
      inherited: number;
    }>(
      `SELECT parts.id, turn, time, recordId, place, intent, inherited
       FROM spills JOIN parts ON parts.id = preview JOIN turns ON turns.id = turn
       WHERE spills.session = ? AND role = ? ORDER BY preview LIMIT 1`,
      member.id,
      role,
    );
    if (!preview) continue;
    const sql = "UPDATE parts SET turn = ?1, time = ?2, recordId = ?3 WHERE id = ?4 AND turn IS NOT ?1";
    database.run(sql, preview.turn, preview.time, preview.recordId, spilledPart);
    transaction.move(spilledPart, preview);
    transaction.setFlag(spilledPart, Flag.visible, preview.inherited === 0 && !replaced.has(id));
    transaction.setFlag(spilledPart, Flag.abandoned, transaction.has(preview.id, Flag.abandoned));
    transaction.setFlag(preview.id, Flag.visible, false);
  }
}
