/** A kind of work that threads do: what they share, what one job is, and what it reports. */
export interface WorkerTask {
  name: "ingest" | "scan" | "digest";
  setup: unknown;
  job: unknown;
  report: unknown;
}

/** What a worker is started with. */
export interface Assignment<Work extends WorkerTask> {
  task: Work["name"];
  setup: Work["setup"];
  jobs: Work["job"][];
  /** The modules of third-party adapters, which each thread must load for itself. */
  adapters: readonly string[];
}

/** The cells of the counters that all threads share. */
export const Counter = { nextJob: 0, backlog: 1 } as const;

/** Kilobytes of reports that may wait for the main thread. Workers pause beyond it, which bounds memory. */
export const MAX_BACKLOG = 40_000;

export type Message =
  | { type: "report"; report: unknown; kilobytes: number }
  | { type: "failed"; error: { message: string; code?: string; isOurs: boolean } }
  | { type: "finished" };
