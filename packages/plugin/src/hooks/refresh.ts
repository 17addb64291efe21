import { existsSync } from "node:fs";
import { openMemory } from "@backtrail/memory";
import { removeFile } from "@backtrail/schema/files";
import type { Env } from "@backtrail/schema/log";
import { removeOldSessionFiles } from "./hints/session-files.js";
import type { HookSetting } from "./hook-run.js";
import { LOCK, launchRefresh, WANTED } from "./launch-refresh.js";
import { logFailure, stateFile } from "./state.js";

/**
 * The work of the detached process that a session's start or end launches: it refreshes until no hook has asked
 * for more, and frees its lock. A failure leaves a line in `state/hooks.log`.
 */
export async function runRefresh({ env, cli }: HookSetting): Promise<void> {
  const [wanted, lock] = [stateFile(env, WANTED), stateFile(env, LOCK)];
  do {
    removeFile(wanted);
    await upkeep(env).catch((error) => logFailure(env, `The refresh failed: ${error?.message ?? error}`));
  } while (existsSync(wanted));
  removeFile(lock);
  // A hook may have asked between the last look and the release.
  if (existsSync(wanted)) launchRefresh(env, cli);
}

async function upkeep(env: Env): Promise<void> {
  removeOldSessionFiles(env);
  const memory = await openMemory({ env });
  try {
    if ((await memory.upkeep()).status !== "busy") return;
    // The other writer may have looked before the session's last lines were written. This waits its turn.
    await memory.index();
    await memory.upkeep();
  } finally {
    await memory.close();
  }
}
