import { BacktrailError } from "@backtrail/schema";
import { isInUse } from "@backtrail/schema/files";
import { failureOf, tryLock } from "@backtrail/store";
import type { Workspace } from "../../core/workspace.js";

const LOCK_WAIT_MS = 120_000;
const LOCK_POLL_MS = 100;

/** Waits up to two minutes for the writer's lock, or another. */
export async function waitForLock(
  { settings: { paths } }: Pick<Workspace, "settings">,
  signal: AbortSignal | undefined,
  path = paths.lock,
): Promise<(() => void) | "readOnly"> {
  for (const deadline = Date.now() + LOCK_WAIT_MS; ; signal?.throwIfAborted()) {
    const lock = tryLock(path);
    if (lock !== "busy") return lock;
    if (Date.now() > deadline) {
      throw new BacktrailError(
        "busy",
        `Another process has been writing to ${paths.data} for two minutes. Try again when it has finished.`,
      );
    }
    await new Promise((resolve) => setTimeout(resolve, LOCK_POLL_MS));
  }
}

/** Runs a task as the data folder's one writer. The task must not refresh, since that takes the lock too. */
export async function withWriterLock<Result>(
  workspace: Workspace,
  signal: AbortSignal | undefined,
  task: () => Result | Promise<Result>,
): Promise<Result> {
  let lock: (() => void) | "readOnly" = "readOnly";
  try {
    if (!workspace.isInMemory) lock = await waitForLock(workspace, signal);
    if (lock === "readOnly") throw readOnlyError(workspace);
    return await task();
  } catch (error) {
    throw explained(workspace, error);
  } finally {
    if (lock !== "readOnly") lock();
  }
}

export function readOnlyError({ settings }: Workspace, cause?: unknown): BacktrailError {
  const detail = cause instanceof Error ? ` (${cause.message})` : "";
  const message = `${settings.paths.data} cannot be written${detail}. Check its permissions, or set BACKTRAIL_HOME to another folder.`;
  return new BacktrailError("read_only", message, { cause });
}

export function explained(workspace: Workspace, error: unknown): unknown {
  if (isInUse(error) && /^(?:rename|unlink|rmdir)$/.test((error as NodeJS.ErrnoException).syscall ?? "")) {
    const message = `A file cannot be replaced or deleted (${(error as Error).message}). Close the program that has it open, or check its permissions, and try again.`;
    return new BacktrailError("file_in_use", message, { cause: error });
  }
  const failure = failureOf(error);
  const isFileInTheWay = /^(?:ENOTDIR|EEXIST)$/.test((error as NodeJS.ErrnoException | null)?.code ?? "");
  if (failure === "readOnly" || isFileInTheWay) return readOnlyError(workspace, error);
  if (failure !== "full") return error;
  const state = (error as Error).message.includes("I/O error") ? "full or failing" : "full";
  const message = `The disk that holds ${workspace.settings.paths.data} is ${state}. Free some space; the next run goes on from here.`;
  return new BacktrailError("disk_full", message, { cause: error });
}
