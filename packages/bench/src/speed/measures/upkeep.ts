import { removeTree } from "@backtrail/schema/files";
import { copyFiles, filesUnder, sessionsIn } from "../files.js";
import { backtrail, type Folders, runJson, runWatched } from "../processes.js";
import { duration, memoryRow, row, type SpeedRow } from "../rows.js";
import { ensureIndexed, type MeasuredHistory } from "../subject.js";
import { againstBare, trialOf } from "../timing.js";
import { indexShareRow } from "./indexing.js";

/** The targets, as shares of a first index. */
const SHARE = { session: 1 / 20, text: 1 / 2, idle: 1 / 100 };

/** Sync, backup, doctor and forget. They work on a copy of the data folder, so the subject's stays as it is. */
export async function upkeep(subject: MeasuredHistory): Promise<SpeedRow[]> {
  const scratch = `${subject.data}-upkeep`;
  const here = { home: subject.home, data: `${scratch}/data` };
  const other = { home: `${scratch}/other/home`, data: `${scratch}/other/data` };
  const sync = ["sync", `${scratch}/shared`];
  // Codex gives a sub-agent's transcript an id of its own, which names no session.
  const listed = await runJson<{ sessionId: string }[]>(backtrail(subject, "sessions", "--limit", "100000"));
  const ids = new Set(listed.map(({ sessionId }) => sessionId));
  const sessions = sessionsIn(subject.home, "bytes").filter(({ sessionId }) => ids.has(sessionId));
  const session = sessions[sessions.length >> 1]?.sessionId ?? "";
  const text =
    subject.history.needles.findLast(({ sessionId }) => sessionId !== session)?.needle ?? "zqunheardof";
  const steps: [id: string, measure: string, folders: Folders, args: string[], share?: number][] = [
    ["sync-first", "sync, first", here, sync],
    ["sync-idle", "sync, nothing new", here, sync, SHARE.idle],
    ["sync-new-machine", "sync to a new machine, with its index", other, sync],
    ["backup", "backup", here, ["backup", `${scratch}/backup`]],
    ["doctor", "doctor", here, ["doctor"]],
    [
      "forget-session",
      "forget --session, of median size",
      here,
      ["forget", "--session", session, "--yes"],
      SHARE.session,
    ],
    ["sync-send-forget", "sync that sends that forget", here, sync, SHARE.session],
    ["sync-apply-forget", "sync that carries it out on another machine", other, sync, SHARE.session],
    ["forget-text", "forget --text, with its checks", here, ["forget", "--text", text, "--yes"], SHARE.text],
  ];
  const rows: SpeedRow[] = [];
  let peak = { peakMb: 0, measure: "" };
  try {
    copyFiles(filesUnder(subject.data), subject.data, here.data);
    await ensureIndexed(here);
    for (const [id, measure, folders, args, share] of steps) {
      const { ms: firstMs, peakMb } = await runWatched(backtrail(folders, ...args));
      // Only this one can be repeated.
      const [ms = firstMs] =
        id === "sync-idle"
          ? (await againstBare([trialOf(backtrail(folders, ...args))], subject.runs)).medians
          : [];
      if (peakMb > peak.peakMb) peak = { peakMb, measure };
      rows.push(
        share
          ? await indexShareRow(subject, id, measure, ms, share)
          : row({ id, measure, figure: duration(ms), value: ms, unit: " ms", target: null }),
      );
    }
  } finally {
    removeTree(scratch);
  }
  return [...rows, memoryRow("upkeep-memory", "Peak memory of these", peak.peakMb, peak.measure)];
}
