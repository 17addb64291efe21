import { existsSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import type { CallOptions } from "../../embedders/embedder.js";
import { quoted, SemanticError, systemCodeOf } from "../../error.js";
import { checkedPoints, checkedQuery, checkedSpace, type UnitPoint } from "../checks.js";
import { loadPointIndex } from "../point-index.js";
import type { VectorSpace, VectorStore } from "../store.js";
import { follower } from "./follower.js";
import { deleteGenerations, Generation } from "./generation.js";
import { commit, damaged, MANIFEST, type Manifest, readManifest } from "./manifest.js";
import { idTable, loadedPoints } from "./mirrors.js";
import { nearest } from "./nearest.js";
import { removeFile } from "./remove.js";
import { appendPoints, appendRemovals, emptyManifest, needsRewrite, rewrite } from "./writing.js";

/** Options of {@link openFileStore}. */
export interface FileStoreOptions extends VectorSpace {
  /** A folder for the store alone. The first `upsert` creates it. */
  folder: string;
  /** Discards what the folder's store holds, whatever its model and even if it is damaged. */
  reset?: boolean | undefined;
  /** The store will answer many queries, as in a server, so far more points are worth loading into memory. */
  isLongLived?: boolean | undefined;
  /**
   * Runs each write as the folder's only writer. Give it when several processes write to one folder. A write is
   * synchronous, and may be run again if it fails.
   */
  withLock?: ((write: () => void, signal: AbortSignal | undefined) => Promise<void>) | undefined;
}

/** How many numbers (points times dimensions) are loaded into Orama. The README gives what that costs. */
const MOST_LOADED = { shortLived: 400_000, longLived: 20_000_000 };
/** A point's id and payload cost about as much to load as this many of its numbers. */
const POINT_OVERHEAD = 400;

/** A vector store in a folder. */
export interface FileStore extends VectorStore {
  /**
   * Rewrites the files without the points that were deleted or replaced. Until then their bytes stay on disk,
   * though no query sees them. It also happens by itself once they are the majority.
   */
  compact(options?: CallOptions): Promise<void>;
}

/**
 * Opens a store in a folder. While its points can be loaded in time, Orama searches them exactly. A larger store
 * loads no index: it scans one bit for each dimension and scores the best 1,200 or more points exactly, so beyond
 * that many it may miss a near one.
 *
 * A write is stored whole or not at all, even through a crash. Readers never wait or write,
 * and every call sees what other processes have stored. It fails with `vector_store_mismatch` if the folder holds
 * another model or size.
 */
export async function openFileStore(options: FileStoreOptions): Promise<FileStore> {
  const { folder, isLongLived, withLock = async (write) => write() } = options;
  const space = checkedSpace(options);
  const table = follower(idTable);
  const rowsById = (data: Generation) => table(data).rows;
  const mostLoaded =
    MOST_LOADED[isLongLived ? "longLived" : "shortLived"] / (space.dimensions + POINT_OVERHEAD);
  let loaded: ((data: Generation) => ReturnType<typeof loadedPoints>) | undefined;

  function current(): Manifest | undefined {
    const held = readManifest(folder);
    if (!held || (held.model === space.model && held.dimensions === space.dimensions)) return held;
    throw new SemanticError(
      "vector_store_mismatch",
      `${folder} holds vectors of ${quoted(held.model)} with ${held.dimensions} dimensions, not ${space.model} with ${space.dimensions}. Use that model, or reset the store and embed again.`,
    );
  }

  /** Runs work on the committed data, or on nothing if there is none. */
  function read<T>(work: (data: Generation | undefined) => T): Promise<T> {
    return explained(folder, () => {
      for (let manifest = current(); manifest; ) {
        try {
          return using(new Generation(folder, manifest, "read"), work);
        } catch (error) {
          if (systemCodeOf(error) !== "ENOENT") throw error;
          // A writer may have replaced the generation since the manifest was read.
          const missed: string = manifest.generation;
          manifest = current();
          if (manifest?.generation === missed) throw damaged(folder, "a data file is missing");
        }
      }
      return work(undefined);
    });
  }

  function write(signal: AbortSignal | undefined, work: (data: Generation) => void): Promise<void> {
    return locked(signal, () => {
      mkdirSync(folder, { recursive: true, mode: 0o700 });
      const manifest = current() ?? emptyManifest(space);
      // A crash may have left files of another generation.
      deleteGenerations(folder, manifest.generation);
      using(new Generation(folder, manifest, "write"), work);
    });
  }

  function locked(signal: AbortSignal | undefined, work: () => void): Promise<void> {
    signal?.throwIfAborted();
    return explained(folder, () => withLock(work, signal));
  }

  function change(data: Generation, dropped: Iterable<string>, added: readonly UnitPoint[]): void {
    const held = rowsById(data);
    const rows = [...dropped].flatMap((id) => held.get(id) ?? []);
    if (rows.length + added.length === 0) return;
    appendRemovals(data, rows);
    appendPoints(data, added);
    if (needsRewrite(data.manifest)) rewrite(data);
    else {
      data.flush();
      commit(folder, data.manifest);
    }
  }

  async function clear({ signal }: CallOptions = {}): Promise<void> {
    if (!existsSync(folder)) return;
    await locked(signal, () => {
      for (const name of [MANIFEST, `${MANIFEST}.draft`]) removeFile(join(folder, name));
      deleteGenerations(folder, undefined);
    });
  }

  const exists = async () => (await explained(folder, current)) !== undefined;
  await (options.reset ? clear() : exists());
  return {
    async upsert(points, { signal } = {}) {
      const added = checkedPoints(points, space);
      if (added.length > 0)
        await write(signal, (data) =>
          change(
            data,
            added.map(({ id }) => id),
            added,
          ),
        );
    },
    async delete(ids, { signal } = {}) {
      if (ids.length > 0 && (await exists())) await write(signal, (data) => change(data, new Set(ids), []));
    },
    missing: (ids) =>
      read((data) => {
        const held = data && rowsById(data);
        return ids.filter((id) => !held?.has(id));
      }),
    ids: () => read((data) => (data ? [...rowsById(data).keys()] : [])),
    count: () => read((data) => (data ? data.manifest.rows - data.manifest.removed : 0)),
    async query(vector, queryOptions = {}) {
      const { unit, limit, filter } = checkedQuery(vector, queryOptions, space);
      const rows = (await explained(folder, current))?.rows ?? 0;
      if (rows === 0 || rows > mostLoaded) loaded = undefined;
      else {
        const createIndex = await loadPointIndex();
        loaded ??= follower(() => loadedPoints(createIndex(space.dimensions)));
      }
      return read((data) => {
        if (!data) return [];
        return loaded ? loaded(data).index.nearest(unit, limit, filter) : nearest(data, unit, limit, filter);
      });
    },
    clear,
    async compact({ signal } = {}) {
      if (await exists()) await write(signal, rewrite);
    },
  };
}

function using<T>(data: Generation, work: (data: Generation) => T): T {
  try {
    return work(data);
  } finally {
    data.close();
  }
}

/** Gives the file system's errors a code and the folder's name. */
async function explained<T>(folder: string, work: () => T | Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (cause) {
    if (!(cause instanceof Error && "syscall" in cause)) throw cause;
    throw new SemanticError(
      "vector_store_failed",
      `Could not use the vectors in ${folder}: ${quoted(cause)}`,
      { cause },
    );
  }
}
