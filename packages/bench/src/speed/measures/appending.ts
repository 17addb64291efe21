import { type AddTurn, withNewTurns } from "../new-turns.js";
import { backtrail, run } from "../processes.js";
import { bareRow, type Row } from "../rows.js";
import type { Subject } from "../subject.js";
import { againstBare } from "../timing.js";

/** Each search asks for a word of the new turn, and must find it. */
export async function searchAfterAppend(subject: Subject): Promise<Row[]> {
  async function trial(add: AddTurn): Promise<number> {
    const { word, sessionId } = add((word) => `Look at ${word} again.`);
    const { ms, stdout } = await run(backtrail(subject, "search", word, "--json"));
    if (!stdout.includes(sessionId)) throw new Error(`A search missed the turn just added to ${sessionId}.`);
    return ms;
  }
  const { bareMs, medians } = await withNewTurns(subject, (add) =>
    againstBare([() => trial(add)], subject.runs * 2),
  );
  return [bareRow("append", "Search after appending 10 KB", Math.max(...medians), bareMs, 5)];
}
