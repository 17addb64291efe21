import { Flag } from "../tables/kinds.js";
import type { Transaction } from "../write/transaction.js";

/**
 * A caller's file may relay some of a sub-agent's records, which stand in for the sub-agent's own file. Removes them
 * once that file is there too, since it has all of them and more. Returns the sub-agents that have their own file.
 */
export function dropStandIns(transaction: Transaction, session: number): Set<string> {
  const { database } = transaction;
  const turns = database.all<{ id: number; segment: number; agent: string; isOwnFile: number }>(
    `SELECT turns.id, segment, agent, role = 'agent/' || agent AS isOwnFile
     FROM turns JOIN segments ON segments.id = segment JOIN streams ON streams.id = stream
     WHERE turns.session = ? AND agent > ''`,
    session,
  );
  const withOwnFile = new Set(turns.flatMap(({ agent, isOwnFile }) => (isOwnFile ? agent : [])));
  for (const { id, segment, agent, isOwnFile } of turns) {
    if (isOwnFile || !withOwnFile.has(agent)) continue;
    const sql = "SELECT first, size, segment FROM partRuns WHERE turn = ?";
    for (const { first, size, ...run } of database.all<{ first: number; size: number; segment: number }>(
      sql,
      id,
    )) {
      if (run.segment !== segment) {
        // Spilled output goes back to waiting for a result that names it.
        transaction.setFlag(first, Flag.visible, false);
        database.run("UPDATE partRuns SET turn = NULL WHERE first = ?", first);
        continue;
      }
      const last = first + size - 1;
      for (let part = first; part <= last; part++) transaction.removePart(part);
      database.run("DELETE FROM partRuns WHERE first = ?", first);
      database.run("DELETE FROM actions WHERE session = ? AND part BETWEEN ? AND ?", session, first, last);
      database.run("DELETE FROM spills WHERE session = ? AND preview BETWEEN ? AND ?", session, first, last);
    }
    database.run("DELETE FROM turns WHERE id = ?", id);
  }
  return withOwnFile;
}
