import { mkdirSync, readdirSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { SemanticError, systemCodeOf } from "../../error.js";
import { pause } from "../../waiting.js";
import { removeFile } from "./remove.js";

const LONGEST_WAIT_MS = 60_000;
/** No write takes this long, so the process id in an older claim has been given to another program. */
const STALE_MS = 15 * 60_000;
const MOST_REFUSALS = 8;

/**
 * Runs synchronous work as the folder's only writer on this machine. The work is done again when Windows refuses
 * to replace or delete a file that a reader has open.
 *
 * A writer leaves a claim of its own and then looks for others. Two at once both step back; and since no claim
 * is ever taken over, clearing a dead writer's cannot race with a live one.
 *
 * The data folder's lock cannot serve here: it needs SQLite, and this store must keep writers apart when used alone.
 */
export async function withLock(
  folder: string,
  signal: AbortSignal | undefined,
  work: () => void,
): Promise<void> {
  signal?.throwIfAborted();
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  const own = `writer-${process.pid}-${Math.random().toString(36).slice(2)}.lock`;
  const deadline = Date.now() + LONGEST_WAIT_MS;
  for (let refusals = 0; ; ) {
    let rival: string | undefined;
    writeFileSync(join(folder, own), "", { mode: 0o600 });
    try {
      rival = readdirSync(folder).find((name) => name !== own && isLiveClaim(folder, name));
      if (!rival) return work();
    } catch (error) {
      if (!["EPERM", "EBUSY"].includes(systemCodeOf(error) ?? "") || ++refusals > MOST_REFUSALS) throw error;
    } finally {
      removeFile(join(folder, own));
    }
    if (rival && Date.now() > deadline)
      throw new SemanticError(
        "vector_store_unavailable",
        `Another process is writing vectors (${join(folder, rival)}). Try again later.`,
      );
    await pause(5 + Math.random() * 45 + refusals * 50, signal);
  }
}

function isLiveClaim(folder: string, name: string): boolean {
  const pid = /^writer-(\d+)-[a-z0-9]*\.lock$/.exec(name)?.[1];
  if (!pid) return false;
  const made = statSync(join(folder, name), { throwIfNoEntry: false })?.mtimeMs;
  if (made === undefined) return false;
  if (Date.now() - made < STALE_MS && isRunning(Number(pid))) return true;
  removeFile(join(folder, name));
  return false;
}

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return systemCodeOf(error) === "EPERM";
  }
}
