// The entry of the thread that writes. Indexing blocks a thread for seconds at a time, so it must not run on the
// server's.
import { parentPort, workerData } from "node:worker_threads";
import { type Memory, openMemory, type Progress } from "@backtrail/memory";
import { type Failure, failureBody } from "../api/failure.js";
import { ROUTES, type RouteName } from "../api/routes.js";

/** A refresh, or the work of a route. */
export type ThreadTask = { name: "refresh" } | { name: RouteName; sent: Record<string, string[]> };

/** Tasks are done in order. Each ends in one `value` or `failure`. */
export type ThreadMessage =
  { progress: { done: number; total: number } } | { value: unknown } | { failure: Failure };

export interface Refreshed {
  /** A value that changes whenever history does. */
  fingerprint: string;
  isBusy: boolean;
  warnings: string[];
}

const REPORT_MS = 200;

const report = (message: ThreadMessage) => parentPort?.postMessage(message);
let memory: Memory | undefined;
let queue = Promise.resolve();
const closing = new AbortController();
const { signal } = closing;

async function refresh(memory: Memory): Promise<Refreshed> {
  let reportedAt = Date.now();
  const onProgress = ({ done, total }: Progress) => {
    if (Date.now() - reportedAt < REPORT_MS) return;
    reportedAt = Date.now();
    report({ progress: { done, total } });
  };
  const { status, warnings } = await memory.refresh({ onProgress, signal });
  // Hooks and commands refresh too, so this refresh's own result does not tell whether history changed.
  const { lastUpdate, totalRows } = await memory.indexStats();
  return { fingerprint: `${lastUpdate} ${totalRows}`, isBusy: status === "busy", warnings };
}

async function perform(task: ThreadTask): Promise<void> {
  try {
    signal.throwIfAborted();
    memory ??= await openMemory({ env: workerData });
    report({
      value: await (task.name === "refresh"
        ? refresh(memory)
        : ROUTES[task.name].answer(memory, task.sent, signal)),
    });
  } catch (error) {
    report({ failure: failureBody(error) });
  }
}

async function close(): Promise<void> {
  await memory?.close();
  parentPort?.close();
}

parentPort?.on("message", (task: ThreadTask | "close") => {
  if (task === "close") closing.abort();
  queue = queue.then(() => (task === "close" ? close() : perform(task)));
});
