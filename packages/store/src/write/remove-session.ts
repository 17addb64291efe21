import { releaseCounterparts } from "../events/counterparts.js";
import { relativesOf } from "../link/family.js";
import { loadMember } from "../link/member.js";
import { settleProjects } from "../link/projects.js";
import type { Transaction } from "./transaction.js";

/** Takes a session out of the index. Its relatives are linked again, so that copies of its messages show. */
export function removeSession(transaction: Transaction, session: number): void {
  const { database, touched } = transaction;
  const member = loadMember(database, session);
  for (const relative of relativesOf(database, member)) touched.add(relative);
  touched.delete(session);
  releaseCounterparts(transaction, session);

  const runs = database.all<{ first: number; size: number }>(
    `SELECT first, size FROM turns JOIN partRuns ON turn = turns.id WHERE session = ?1
     UNION SELECT spilledPart, 1 FROM streams JOIN segments ON stream = streams.id
       WHERE session = ?1 AND spilledPart IS NOT NULL`,
    session,
  );
  for (const { first, size } of runs) {
    for (let part = first; part < first + size; part++) transaction.removePart(part);
    database.run("DELETE FROM partRuns WHERE first = ?", first);
  }
  const place = database.get<Record<string, string | number>>(
    "SELECT root, project, projectId, hasBranch FROM places WHERE session = ?",
    session,
  );
  database.run("DELETE FROM segments WHERE stream IN (SELECT id FROM streams WHERE session = ?)", session);
  for (const table of [
    "streams",
    "turns",
    "inheritance",
    "places",
    "promptKeys",
    "spills",
    "skips",
    "files",
    "actions",
    "rulings",
  ]) {
    database.run(`DELETE FROM ${table} WHERE session = ?`, session);
  }
  database.run("DELETE FROM sessions WHERE id = ?", session);
  transaction.sizes.clear(session);
  // Other sessions may have taken their project from this one.
  const isShared = "SELECT 1 FROM places WHERE (root, project, projectId, hasBranch) = (?, ?, ?, ?)";
  if (place && !database.get(isShared, ...Object.values(place))) settleProjects(database);
}
