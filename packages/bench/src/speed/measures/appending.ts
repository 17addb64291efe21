import { type AddTurn, withNewTurns } from "../new-turns.js";
import { backtrail, run } from "../processes.js";
import { bareRow, type SpeedRow } from "../rows.js";
import type { MeasuredHistory } from "../subject.js";
import { againstBare } from "../timing.js";

/** Measures a search right after a turn was added. It asks for a word of that turn, and must find it. */
export async function searchAfterAppend(subject: MeasuredHistory): Promise<SpeedRow[]> {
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
