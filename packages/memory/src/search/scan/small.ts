import type { ScanJob, ScanResult, ScanSetup } from "./job.js";
import { createScanner } from "./scanner.js";
import { createTimeLimit } from "./time-limit.js";

/** Reading this much takes less time than starting a thread. */
const MOST_BYTES = 4_000_000;
/** While the calling thread scans it hears no abort and serves nobody, so a slow pattern is soon left to threads. */
const PATIENCE_MS = 250;

/** Scans a small selection on the calling thread, and returns the jobs that are left for worker threads. */
export function scanIfSmall(
  setup: ScanSetup,
  jobs: ScanJob[],
  receive: (result: ScanResult) => void,
): ScanJob[] {
  if (jobs.reduce((sum, job) => sum + job.sourceBytes, 0) > MOST_BYTES) return jobs;
  const deadline = Date.now() + PATIENCE_MS;
  const scan = createScanner(
    setup,
    createTimeLimit(() => deadline - Date.now()),
  );
  for (const [at, job] of jobs.entries()) {
    try {
      receive(scan(job));
    } catch (error) {
      if ((error as { code?: string }).code !== "pattern_too_slow") throw error;
      return jobs.slice(at);
    }
  }
  return [];
}
