import { join } from "node:path";
import { removeFile } from "@backtrail/schema/files";
import { largestSessionIn } from "../files.js";
import { backtrail } from "../processes.js";
import { duration, megabytes, row, type SpeedRow } from "../rows.js";
import type { MeasuredHistory } from "../subject.js";
import { againstBare, trialOf } from "../timing.js";

/** The commands that take in a whole session, on the largest one. */
export async function wholeSession(subject: MeasuredHistory): Promise<SpeedRow[]> {
  const { sessionId, bytes } = largestSessionIn(subject.home);
  const outputOf = (words: string[]) => join(subject.data, `measured-${words.join("")}`);
  const commands = [["tree"], ["handoff"], ["export", "--format", "html"], ["export", "--format", "jsonl"]];
  const trials = commands.map((words) =>
    trialOf(backtrail(subject, ...words, sessionId, "--output", outputOf(words))),
  );
  const { medians } = await againstBare(trials, Math.min(subject.runs, 3));
  for (const words of commands) removeFile(outputOf(words));
  return commands.map((words, at) => {
    const ms = medians[at] ?? 0;
    const measure = `${words.join(" ")}, largest session (${megabytes(bytes)})`;
    const id = words.toSpliced(1, 1).join("-");
    return row({ id, measure, figure: duration(ms), value: ms, unit: " ms", target: null });
  });
}
