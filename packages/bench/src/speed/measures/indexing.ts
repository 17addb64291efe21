import { join } from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import type { SearchResult } from "@backtrail/memory";
import { bytesOf, filesUnder, largestSessionIn, sessionsIn, transcriptsIn } from "../files.js";
import { backtrail, type Folders, run, runJson, runWatched, start } from "../processes.js";
import { duration, megabytes, memoryRow, row, type SpeedRow } from "../rows.js";
import { runTask } from "../run-task.js";
import { type MeasuredHistory, prepareHome, removeData } from "../subject.js";

const NEWEST_SESSIONS = 3;
const POLL_MS = 100;

/** Times one full index. The floor is the faster of a run before it and a run after it. */
export async function firstIndex(subject: MeasuredHistory): Promise<SpeedRow[]> {
  removeData(subject);
  const before = await runTask("parseEverything", subject.home);
  const { ms, peakMb } = await runWatched(backtrail(subject, "index"));
  subject.indexMs = ms;
  const floorMs = Math.min(before.ms, (await runTask("parseEverything", subject.home)).ms);
  return [
    row({
      id: "index",
      measure: "First full index",
      figure: `${duration(ms)} (floor ${duration(floorMs)})`,
      value: ms / floorMs,
      unit: " × floor",
      target: { atMost: subject.kind === "real" ? 3 : 4 },
    }),
    memoryRow("index-memory", "Peak memory of that index", peakMb),
    ...(await firstWhy(subject)),
  ];
}

/** Asks about the newest commit, before any other command has used the graph. */
async function firstWhy(subject: MeasuredHistory): Promise<SpeedRow[]> {
  const [commit] = await runJson<{ commit_hash: string }[]>(
    backtrail(subject, "events", "--type", "git_commit", "--limit", "1"),
  );
  if (!commit) return [];
  const { ms, peakMb } = await runWatched(backtrail(subject, "why", commit.commit_hash));
  return [
    await indexShareRow(subject, "first-why", "The first why after that index", ms, 0.1),
    memoryRow("first-why-memory", "Peak memory of that why", peakMb),
  ];
}

/** A time that is judged by that of the first index, which is taken now unless an earlier measure has. */
export async function indexShareRow(
  subject: MeasuredHistory,
  id: string,
  measure: string,
  ms: number,
  atMost: number,
): Promise<SpeedRow> {
  if (subject.indexMs === undefined) {
    const folders = { home: subject.home, data: `${subject.data}-timed` };
    subject.indexMs = (await run(backtrail(folders, "index")).finally(() => removeData(folders))).ms;
  }
  const value = (100 * ms) / subject.indexMs;
  return row({
    id,
    measure,
    figure: duration(ms),
    value,
    unit: "% of a first index",
    target: { atMost: 100 * atMost },
  });
}

async function isSearchable(folders: Folders, sessionId: string): Promise<boolean> {
  // Without --no-refresh, the search could win the lock and do the indexing itself.
  const search = backtrail(
    folders,
    "search",
    "file test error",
    "--session",
    sessionId,
    "--no-refresh",
    "--json",
  );
  const { status, stdout } = await start(search).finished;
  return status === 0 && (JSON.parse(stdout) as SearchResult).totalHits > 0;
}

/** Uses a first index of its own, which it cuts short, since the searches would slow the timed one. */
export async function newestSearchable({ home, data }: MeasuredHistory): Promise<SpeedRow[]> {
  const folders = { home, data: `${data}-interrupted` };
  const newest = sessionsIn(home, "modifiedAt").slice(0, NEWEST_SESSIONS);
  removeData(folders);
  const started = performance.now();
  const indexer = start(backtrail(folders, "index"));
  let hasEnded = false;
  const ended = indexer.finished.finally(() => {
    hasEnded = true;
  });
  try {
    for (const { sessionId } of newest.toReversed()) {
      for (let isLastTry = false; !(await isSearchable(folders, sessionId)); isLastTry = hasEnded) {
        if (isLastTry)
          throw new Error(`Session ${sessionId} never became searchable.\n${(await ended).stderr}`);
        await pause(POLL_MS);
      }
    }
    return [
      row({
        id: "newest",
        measure: `Newest ${newest.length} sessions found by another process`,
        figure: hasEnded ? "the index had ended" : "during the first index",
        value: (performance.now() - started) / 1000,
        unit: " s",
        target: { atMost: 5 },
      }),
    ];
  } finally {
    indexer.stop();
    await ended;
    removeData(folders);
  }
}

export async function diskUse({ home, data }: MeasuredHistory): Promise<SpeedRow[]> {
  const source = bytesOf(transcriptsIn(home));
  const index = bytesOf(filesUnder(join(data, "index")));
  const archive = bytesOf(filesUnder(join(data, "archive")));
  const share = (id: string, measure: string, bytes: number, atMost: number) =>
    row({
      id,
      measure,
      figure: megabytes(bytes),
      value: (100 * bytes) / source,
      unit: "%",
      target: { atMost },
    });
  return [
    share("disk-index", "Index, of source bytes", index, 13),
    share("disk-total", "Index plus archive", index + archive, 46),
  ];
}

export async function hugeTranscript(folder: string, mb: number): Promise<SpeedRow[]> {
  // About a tenth of a session's bytes go to its sub-agents' files.
  const sessionMb = mb * 1.12;
  const folders = await prepareHome(folder, `transcript-${mb}`, (home) =>
    runTask("writeHistory", home, { mb: sessionMb, sessionMb }),
  );
  removeData(folders);
  const { ms, peakMb } = await runWatched(backtrail(folders, "index"));
  const measure = `Peak memory, one transcript of ${megabytes(largestSessionIn(folders.home).bytes)}`;
  return [memoryRow("transcript-memory", measure, peakMb, `indexed in ${duration(ms)}`)];
}
