import type { Env } from "@backtrail/schema/log";
import type { SessionUpdate } from "@backtrail/store/internal";
import type { DigestJob } from "../../read/digests/session.js";
import type { ScanJob, ScanResult, ScanSetup } from "../../search/scan/job.js";
import type { IngestSetup, Job, Step } from "../job.js";

/** The kinds of work that threads do: what they share, what one job is, and what it reports. */
export interface Tasks {
  ingest: { setup: IngestSetup; job: Job; report: Step };
  scan: { setup: ScanSetup; job: ScanJob; report: ScanResult };
  digest: { setup: Env; job: DigestJob; report: SessionUpdate | null };
}

/** What a worker is started with. */
export type Assignment = {
  [Name in keyof Tasks]: { task: Name; setup: Tasks[Name]["setup"]; jobs: Tasks[Name]["job"][] };
}[keyof Tasks] & {
  /** The modules of third-party adapters, which each thread must load for itself. */
  adapters: readonly string[];
};

/** The cells of the counters that all threads share. */
export const Counter = { nextJob: 0, backlog: 1 } as const;

/** Kilobytes of reports that may wait for the main thread. Workers pause beyond it, which bounds memory. */
export const MAX_BACKLOG = 40_000;

export type Message =
  | { type: "report"; report: Tasks[keyof Tasks]["report"]; kilobytes: number }
  | { type: "failed"; error: { message: string; code?: string; isOurs: boolean } }
  | { type: "finished" };
