import { statSync } from "node:fs";
import { join } from "node:path";
import type { CooccurrenceGraph } from "@backtrail/memory";
import { removeFile } from "@backtrail/schema/files";
import { type AddTurn, withNewTurns } from "../new-turns.js";
import { backtrail, run, runJson, runWatched } from "../processes.js";
import { bareRow, duration, megabytes, memoryRow, row, type SpeedRow } from "../rows.js";
import type { MeasuredHistory } from "../subject.js";
import { againstBare } from "../timing.js";

/** The first build of the activity store, and then its commands, each of which has a new turn to digest first. */
export async function explaining(subject: MeasuredHistory): Promise<SpeedRow[]> {
  const store = join(subject.data, "index", "activity.db");
  for (const suffix of ["", "-wal", "-shm"]) removeFile(store + suffix);
  const { ms, peakMb } = await runWatched(backtrail(subject, "cooccurrence"));
  const figure = `${duration(ms)}, ${megabytes(statSync(store).size)} on disk`;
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
  return [
    row({
      id: "activity-build",
      measure: "First build of the activity store",
      figure,
      value: ms / 1000,
      unit: " s",
      target: null,
    }),
    memoryRow("activity-memory", "Peak memory of that build", peakMb),
    ...trials.map(([name], at) =>
      bareRow(name, `Cold ${name}, after a new turn`, medians[at] ?? Number.NaN, bareMs, 8),
    ),
  ];
}
