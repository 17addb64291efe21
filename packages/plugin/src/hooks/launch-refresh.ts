import { closeSync, openSync, readFileSync, statSync, writeSync } from "node:fs";
import { removeFile } from "@backtrail/schema/files";
import { childEnvironment, dataDirectory, type Env } from "@backtrail/schema/log";
import { logFailure, stateFile, touch } from "./state.js";

/** This file holds the process id of the detached refresh, of which only one runs at a time. */
export const LOCK = "refresh.pid";
/** This file exists when a session has started or ended since the running refresh began. */
export const WANTED = "refresh.wanted";
/** A lock is empty only while its process is being started. */
const STARTING_MS = 10_000;
/**
 * An older lock is ignored, since process ids are reused. Two refreshes do no harm: the index has a lock of its own.
 */
const OLDEST_LOCK_MS = 15 * 60_000;

/** Starts a refresh in a detached process. If one is already running, it is asked to refresh once more instead. */
export function launchRefresh(env: Env, cli: string): void {
  touch(env, WANTED);
  const lock = takeLock(stateFile(env, LOCK));
  if (lock === null) return;
  try {
    const data = dataDirectory(env);
    const { spawn } = process.getBuiltinModule("node:child_process");
    const child = spawn(process.execPath, [cli, "hook", "--refresh"], {
      // Windows cannot delete a project's folder while a process is in it.
      cwd: data,
      env: { ...childEnvironment(env), BACKTRAIL_HOME: data },
      detached: true,
      stdio: "ignore",
      windowsHide: true,
    });
    child.on("error", (error) => logFailure(env, error)).unref();
    writeSync(lock, `${child.pid ?? ""}`);
  } finally {
    closeSync(lock);
  }
}

/** The new lock's descriptor, or null while another process holds it. */
function takeLock(path: string, mayBreak = true): number | null {
  try {
    return openSync(path, "wx", 0o600);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "EEXIST") throw error;
  }
  if (!mayBreak || isHeld(path)) return null;
  removeFile(path);
  return takeLock(path, false);
}

function isHeld(path: string): boolean {
  try {
    const age = Date.now() - statSync(path).mtimeMs;
    const pid = Number(readFileSync(path, "utf8"));
    return pid > 0 ? age < OLDEST_LOCK_MS && process.kill(pid, 0) : age < STARTING_MS;
  } catch {
    return false;
  }
}
