import type { CooccurrenceGraph } from "@backtrail/memory";
import { type AddTurn, withNewTurns } from "../new-turns.js";
import { backtrail, run, runJson } from "../processes.js";
import { bareRow, type SpeedRow } from "../rows.js";
import type { MeasuredHistory } from "../subject.js";
import { againstBare } from "../timing.js";

/** The commands that read digests, each of which has a new turn to take in first. */
export async function explaining(subject: MeasuredHistory): Promise<SpeedRow[]> {
  const [busiest] = (await runJson<CooccurrenceGraph>(backtrail(subject, "cooccurrence"))).projects.nodes;
  if (!busiest) throw new Error("The activity store knows no project.");

  const timed = (command: string) => async (add: AddTurn) => {
    add((word) => `Look at ${word} again.`);
    return (await run(backtrail(subject, command, busiest.id))).ms;
  };
  async function fix(add: AddTurn): Promise<number> {
    const errorWith = (word: string) => `ReferenceError: ${word} is not defined`;
    const { word, sessionId } = add(errorWith);
    const { ms, stdout } = await run(backtrail(subject, "fix", errorWith(word), "--json"));
    if (!stdout.includes(sessionId)) throw new Error(`fix missed the error just added to ${sessionId}.`);
    return ms;
  }
  const trials = Object.entries({ related: timed("related"), maneuvers: timed("maneuvers"), fix });
  const { bareMs, medians } = await withNewTurns(subject, (add) =>
    againstBare(
      trials.map(
        ([, trial]) =>
          () =>
            trial(add),
      ),
      subject.runs,
    ),
  );
  return trials.map(([name], at) =>
    bareRow(name, `Cold ${name}, after a new turn`, medians[at] ?? Number.NaN, bareMs, 7),
  );
}
