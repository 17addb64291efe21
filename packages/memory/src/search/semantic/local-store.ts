import { join } from "node:path";
import { BacktrailError } from "@backtrail/schema";
import { retryWhileInUse } from "@backtrail/schema/files";
import { type FileStore, openFileStore, type VectorSpace } from "@backtrail/semantic";
import type { Settings } from "../../core/settings.js";
import { waitForLock } from "../../ingest/refresh/lock.js";

/** A server opens a memory for each calling session, and all of them share the vectors that are loaded. */
let kept: { key: string; store: FileStore } | undefined;

export function vectorFolder({ paths }: Settings): string {
  return join(paths.state, "vectors");
}

/** The store in `state/vectors/`. Its writers take turns by a lock of their own, so that they hold up no refresh. */
export async function openLocalStore(
  settings: Settings,
  { model, dimensions }: VectorSpace,
  { reset, isLongLived }: { reset?: boolean; isLongLived?: boolean } = {},
): Promise<FileStore> {
  const folder = vectorFolder(settings);
  const key = JSON.stringify([folder, model, dimensions]);
  if (isLongLived && kept?.key === key) return kept.store;
  const store = await openFileStore({
    folder,
    model,
    dimensions,
    reset,
    isLongLived,
    async withLock(write, signal) {
      const release = await waitForLock({ settings }, signal, `${folder}.lock`);
      if (release === "readOnly")
        throw new BacktrailError("read_only", `${folder} cannot be written. Check its permissions.`);
      try {
        retryWhileInUse(write);
      } finally {
        release();
      }
    },
  });
  if (isLongLived) kept = { key, store };
  return store;
}
