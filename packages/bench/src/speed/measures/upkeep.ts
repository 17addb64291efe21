import { removeTree } from "@backtrail/schema/files";
import { backtrail, run } from "../processes.js";
import { duration, row, type SpeedRow } from "../rows.js";
import type { MeasuredHistory } from "../subject.js";

/** Sync, backup, doctor and forget. It forgets in a second data folder, so the subject's stays as it is. */
export async function upkeep(subject: MeasuredHistory): Promise<SpeedRow[]> {
  const scratch = `${subject.data}-upkeep`;
  const other = { home: `${scratch}/home`, data: `${scratch}/data` };
  const needle = subject.history.needles.at(0)?.needle ?? "";
  const steps = [
    { id: "sync-first", measure: "sync, first", command: backtrail(subject, "sync", scratch) },
    { id: "sync-idle", measure: "sync, nothing new", command: backtrail(subject, "sync", scratch) },
    {
      id: "sync-new-machine",
      measure: "sync to a new machine, with its index",
      command: backtrail(other, "sync", scratch),
    },
    { id: "backup", measure: "backup", command: backtrail(subject, "backup", `${scratch}/backup`) },
    { id: "doctor", measure: "doctor", command: backtrail(subject, "doctor") },
    {
      id: "forget-text",
      measure: "forget --text, with its rebuild and check",
      command: backtrail(other, "forget", "--text", needle, "--yes"),
    },
  ];
  const rows: SpeedRow[] = [];
  try {
    for (const { id, measure, command } of steps) {
      const { ms } = await run(command);
      rows.push(row({ id, measure, figure: duration(ms), value: ms, unit: " ms", target: null }));
    }
  } finally {
    removeTree(scratch);
  }
  return rows;
}
