import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { noteForgetting, readForgetting } from "@backtrail/archive";
import { removeTree } from "@backtrail/schema/files";
import { Tombstones } from "@backtrail/schema/log";
import type { VectorStore } from "@backtrail/semantic";
import type { Settings } from "../../core/settings.js";
import { semanticsOf } from "./config.js";
import { openLocalStore, vectorFolder } from "./local-store.js";
import { ownerOfPoint } from "./point-id.js";

const SERVER_WAIT_MS = 60_000;

/**
 * Removes the vectors of all that was forgotten or rewritten; `embed` makes those of what is left anew.
 * Returns a warning when a server could not be reached. The next call then tries again.
 */
export async function dropStaleVectors(settings: Settings): Promise<string[]> {
  const stale = readForgetting(settings);
  if (stale.sessionIds.length + stale.eventIds.length === 0) return [];
  const [sessionIds, eventIds] = [new Set(stale.sessionIds), new Set(stale.eventIds)];
  const tombstones = Tombstones.read(settings.env);
  const drop = async (store: VectorStore, signal?: AbortSignal) => {
    const ids = (await store.ids({ signal })).filter((id) => {
      const { sessionId, eventId = "" } = ownerOfPoint(id);
      return sessionId === undefined
        ? eventIds.has(eventId)
        : sessionIds.has(sessionId) || tombstones.covers({ sessionId });
    });
    await store.delete(ids, { signal });
  };

  await dropFromFolder(settings, drop);
  if (settings.config.embedder?.qdrant) {
    try {
      const signal = AbortSignal.timeout(SERVER_WAIT_MS);
      const { embedder, openStore } = semanticsOf(settings);
      const { length } = await embedder.embedQuery("dimensions", { signal });
      await drop(await openStore(length, { signal }), signal);
    } catch (error) {
      return [
        `Qdrant still holds vectors of what was removed. Once it and the embedder answer, run \`backtrail embed\`. ${(error as Error).message}`,
      ];
    }
  }
  noteForgetting(settings, { sessionIds: [], eventIds: [] });
  return [];
}

/** Removes vectors from the local store. It needs no embedder, which may no longer be in config.json. */
async function dropFromFolder(
  settings: Settings,
  drop: (store: VectorStore) => Promise<void>,
): Promise<void> {
  const folder = vectorFolder(settings);
  if (!existsSync(folder)) return;
  try {
    const { model, dimensions } = JSON.parse(readFileSync(join(folder, "manifest.json"), "utf8"));
    const store = await openLocalStore(settings, { model, dimensions });
    await drop(store);
    await store.compact();
  } catch {
    // Vectors that cannot be picked out go together. They can be made again.
    removeTree(folder);
  }
}
