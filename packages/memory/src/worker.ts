import { parentPort, workerData } from "node:worker_threads";
import { BacktrailError } from "@backtrail/schema";
import { loadAdapters } from "./core/adapters/registry.js";
import { loadSettings } from "./core/settings.js";
import { Workspace } from "./core/workspace.js";
import { type DigestTask, digestSession, fromArchive } from "./ingest/digests/session.js";
import { detectorFor } from "./ingest/digests/signals.js";
import type { IngestTask } from "./ingest/job.js";
import { runJob } from "./ingest/run-job.js";
import { createTools } from "./ingest/tools.js";
import { type Assignment, Counter, MAX_BACKLOG, type Message } from "./ingest/workers/protocol.js";
import type { ScanTask } from "./search/scan/job.js";
import { createScanner } from "./search/scan/scanner.js";

const { assignment, counters } = workerData as {
  assignment: Assignment<IngestTask> | Assignment<ScanTask> | Assignment<DigestTask>;
  counters: Int32Array;
};

const MIN_BACKLOG = 3000;
const LOOK_AHEAD = 1000;
/** A report without buffers counts as one kilobyte, so this is a number of sessions. */
const MOST_DIGESTS = 100;

function* claimed<Job>(jobs: Job[]): Generator<Job> {
  for (;;) {
    const job = jobs[Atomics.add(counters, Counter.nextJob, 1)];
    if (job === undefined) return;
    yield job;
  }
}

function post(message: Message, transfer: ArrayBuffer[] = []): void {
  parentPort?.postMessage(message, transfer);
}

/** @param limit - The backlog, in kilobytes, beyond which to pause. */
function report(report: unknown, buffers: ArrayBuffer[] = [], limit = MAX_BACKLOG): void {
  const kilobytes = Math.ceil(buffers.reduce((sum, buffer) => sum + buffer.byteLength, 1) / 1024);
  Atomics.add(counters, Counter.backlog, kilobytes);
  post({ type: "report", report, kilobytes }, buffers);
  for (
    let backlog = Atomics.load(counters, Counter.backlog);
    backlog > limit;
    backlog = Atomics.load(counters, Counter.backlog)
  ) {
    Atomics.wait(counters, Counter.backlog, backlog);
  }
}

async function work(): Promise<void> {
  if (assignment.task === "scan") {
    await loadAdapters(assignment.adapters);
    const scan = createScanner(assignment.setup);
    for (const job of claimed(assignment.jobs)) report(scan(job));
    return;
  }
  if (assignment.task === "digest") {
    const workspace = new Workspace(await loadSettings(assignment.setup, assignment.adapters), false);
    const detect = detectorFor(workspace.settings.config);
    for (const job of claimed(assignment.jobs))
      report(
        workspace.read((view) => digestSession(view, job, fromArchive(view, detect))),
        [],
        MOST_DIGESTS,
      );
    return workspace.close();
  }
  const tools = await createTools(assignment.setup);
  const { jobs } = assignment;
  for (const job of claimed(jobs)) {
    // A backlog that is left at the end is written by one thread alone, so less is allowed as the end nears.
    const at = jobs.indexOf(job);
    const left = jobs.slice(at, at + LOOK_AHEAD).reduce((sum, { bytes }) => sum + bytes, 0);
    const limit = Math.min(Math.max(left / 1024 / 4, MIN_BACKLOG), MAX_BACKLOG);
    for (const step of runJob(tools, job)) {
      report(step, step.type === "batch" ? [step.batch.parts.buffer, step.batch.terms.buffer] : [], limit);
    }
  }
}

work().then(
  () => post({ type: "finished" }),
  (error: NodeJS.ErrnoException) =>
    post({
      type: "failed",
      error: { message: error.message, code: error.code, isOurs: error instanceof BacktrailError },
    }),
);
