import { availableParallelism, totalmem } from "node:os";
import { Worker } from "node:worker_threads";
import { BacktrailError } from "@backtrail/schema";
import { type Assignment, Counter, type Message, type WorkerTask } from "./protocol.js";
import { roomForWorkers } from "./room.js";

/** A worker needs a tenth of this. The rest is left to the user's own programs. */
const MEMORY_PER_WORKER = 2 ** 30;

/**
 * Runs jobs on worker threads, in order of the list, and hands each report to `receive` on this thread.
 *
 * @param worth - How many threads the work repays, since each compiles the code anew. Default: one for each job.
 */
export async function runInWorkers<Work extends WorkerTask>(
  assignment: Assignment<Work>,
  receive: (report: Work["report"]) => void,
  signal: AbortSignal | undefined,
  worth = Infinity,
): Promise<void> {
  signal?.throwIfAborted();
  const counters = new Int32Array(new SharedArrayBuffer(8));
  const memory = Math.min(totalmem(), process.constrainedMemory() || Infinity);
  // A scan gets a thread even where there is little room, since only a thread can be stopped in the middle of a pattern.
  const room = Math.max(1, Math.min(roomForWorkers(), Math.floor(memory / MEMORY_PER_WORKER)));
  const count = Math.min(availableParallelism(), room, Math.ceil(worth), assignment.jobs.length);
  const workers = Array.from(
    { length: count },
    () =>
      // The host's own flags, such as --input-type, would stop the worker from loading.
      new Worker(new URL("./worker.js", import.meta.url), {
        workerData: { assignment, counters },
        execArgv: [],
        resourceLimits: { maxYoungGenerationSizeMb: 24, codeRangeSizeMb: 32 },
      }),
  );
  const outcome = new AbortController();
  try {
    await new Promise<void>((resolve, reject) => {
      let running = workers.length;
      const fail = (error: unknown) => {
        outcome.abort();
        reject(error);
      };
      const handle = (message: Message) => {
        if (message.type === "finished" && --running === 0) resolve();
        if (message.type === "failed") throw revive(message.error);
        if (message.type !== "report") return;
        receive(message.report);
        Atomics.sub(counters, Counter.backlog, message.kilobytes);
        Atomics.notify(counters, Counter.backlog);
        signal?.throwIfAborted();
      };
      signal?.addEventListener("abort", () => fail(signal.reason), { signal: outcome.signal });
      for (const worker of workers) {
        worker.on("error", fail).on("message", (message: Message) => {
          try {
            if (!outcome.signal.aborted) handle(message);
          } catch (error) {
            fail(error);
          }
        });
      }
      if (running === 0) resolve();
    });
  } finally {
    outcome.abort();
    // No worker may still be writing the archive when the caller gives up the lock.
    await Promise.all(workers.map((worker) => worker.terminate()));
  }
}

function revive({ message, code, isOurs }: Extract<Message, { type: "failed" }>["error"]): Error {
  return isOurs && code ? new BacktrailError(code, message) : Object.assign(new Error(message), { code });
}
