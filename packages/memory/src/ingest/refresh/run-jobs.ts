import type { IndexWriter } from "@backtrail/store";
import type { TaskOptions } from "../../core/options/task.js";
import type { ActivityKeeper } from "../digests/keeper.js";
import type { IngestTask, Job, JobMessage } from "../job.js";
import { runJob } from "../run-job.js";
import type { Tools } from "../tools.js";
import { roomForWorkers } from "../workers/room.js";

/** Below this, starting threads costs more than they save. */
const BYTES_FOR_WORKERS = 12 * 2 ** 20;
/** The first commit comes soon, so that the newest sessions can be searched. Later ones are fewer and cheaper. */
const FIRST_COMMIT_MS = 500;
const LONGEST_COMMIT_MS = 4000;

/** Runs jobs and writes their batches, committing as it goes. Every other step goes to `receive`. */
export async function runJobs(
  tools: Tools,
  writer: IndexWriter,
  activity: ActivityKeeper,
  jobs: Job[],
  receive: (step: JobMessage) => void,
  { onProgress, signal }: TaskOptions,
): Promise<number> {
  const total = jobs.reduce((sum, job) => sum + job.bytes, 0);
  let done = 0;
  let interval = FIRST_COMMIT_MS;
  let committedAt = Date.now();
  const handle = (step: JobMessage) => {
    if (step.type !== "batch") return receive(step);
    writer.add(step.batch);
    activity.add(step.batch.session, step.drafts);
    done += step.batch.sourceBytes;
    if (Date.now() - committedAt >= interval) {
      writer.commit();
      activity.saveDrafts();
      committedAt = Date.now();
      interval = Math.min(interval * 2, LONGEST_COMMIT_MS);
    }
    onProgress?.({
      phase: "indexing",
      done,
      total: Math.max(total, done),
      path: step.batch.progress.descriptor.sourcePath,
    });
  };

  if (total >= BYTES_FOR_WORKERS && roomForWorkers() > 0) {
    const { runInWorkers } = await import("../workers/pool.js");
    await runInWorkers<IngestTask>(
      { task: "ingest", setup: tools.setup, jobs, adapters: tools.setup.adapters },
      handle,
      signal,
      1 + total / BYTES_FOR_WORKERS,
    );
    return done;
  }
  let pausedAt = Date.now();
  for (const job of jobs) {
    for (const step of runJob(tools, job)) {
      handle(step);
      if (Date.now() - pausedAt > 50) {
        await new Promise(setImmediate);
        pausedAt = Date.now();
      }
      signal?.throwIfAborted();
    }
  }
  return done;
}
