import { readdirSync, realpathSync, statSync } from "node:fs";
import { join } from "node:path";
import type { OpenDatabase, TranscriptAdapter } from "../contract.js";
import type { StreamIdentity } from "../stream.js";

/** A file, and what it holds. */
export interface TranscriptSource {
  path: string;
  stream: StreamIdentity;
  /** For a stream that lies in a database. */
  openDatabase?: OpenDatabase;
}

/** Options of {@link discover}. */
export interface DiscoverOptions {
  /** Called for each file or folder that exists but cannot be read. The walk goes on without it. */
  onError?: (path: string, error: unknown) => void;
  /** Without it, a client's database is a file that cannot be read. */
  openDatabase?: OpenDatabase;
}

/** Walks a client's folder in name order, following each symbolic link once. A missing root yields nothing. */
export function* discover(
  adapter: TranscriptAdapter,
  root: string,
  options: DiscoverOptions = {},
): Generator<TranscriptSource, void> {
  const visited = new Set<string>();
  const identified = new Set<string>();
  const { openDatabase } = options;

  function sourcesOf(segments: string[]): TranscriptSource[] {
    const path = join(root, ...segments);
    if (identified.has(path)) return [];
    identified.add(path);
    const streams = attempt(path, () => adapter.identify(root, segments, openDatabase)) ?? [];
    return streams.map((stream) => ({ path, stream, ...(stream.assembled && { openDatabase }) }));
  }

  function attempt<Result>(path: string, action: () => Result): Result | undefined {
    try {
      return action();
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== "ENOENT") options.onError?.(path, error);
      return undefined;
    }
  }

  function* walk(
    folder: string,
    realFolder: string | undefined,
    above: string[],
  ): Generator<TranscriptSource> {
    if (realFolder === undefined || visited.has(realFolder)) return;
    visited.add(realFolder);
    const entries = attempt(folder, () => readdirSync(folder, { withFileTypes: true })) ?? [];
    for (const entry of entries.sort((a, b) => (a.name < b.name ? -1 : 1))) {
      const path = join(folder, entry.name);
      const segments = [...above, entry.name];
      const linked = entry.isSymbolicLink();
      if (linked && !adapter.accepts(segments, true) && !adapter.accepts(segments, false)) continue;
      const kind = linked ? attempt(path, () => statSync(path)) : entry;
      if (kind?.isDirectory() && adapter.accepts(segments, true)) {
        const real = linked ? attempt(path, () => realpathSync(path)) : join(realFolder, entry.name);
        yield* walk(path, real, segments);
      } else if (kind?.isFile() && adapter.accepts(segments, false)) {
        yield* sourcesOf(adapter.ownerOf?.(segments) ?? segments);
      }
    }
  }

  yield* walk(
    root,
    attempt(root, () => realpathSync(root)),
    [],
  );
}
