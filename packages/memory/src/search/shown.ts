import { appendFileSync, mkdirSync, readdirSync, readFileSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { removeFile } from "@backtrail/schema/files";
import type { View } from "../core/workspace.js";
import { callingSession } from "../read/sessions/resolve.js";

const FORMAT = 1;
const KEPT_MS = 30 * 86_400_000;

/** The hits that the calling session has been shown since its last compaction, kept in `state/shown/`. */
export class ShownHits {
  readonly #file: string;
  readonly #compaction: number;

  private constructor(file: string, compaction: number) {
    this.#file = file;
    this.#compaction = compaction;
  }

  /** Null when no agent is calling. */
  static of(view: View): ShownHits | null {
    const caller = callingSession(view);
    if (!caller) return null;
    const name = `${caller.sessionId.replace(/[^\w-]/g, "_").slice(0, 120)}.jsonl`;
    const compaction = caller.record ? view.snapshot.turns.lastCompaction(caller.record.id) : 0;
    return new ShownHits(join(view.settings.paths.state, "shown", name), compaction);
  }

  read(): Set<string> {
    const shown = new Set<string>();
    for (const line of attempt(() => readFileSync(this.#file, "utf8"))?.split("\n") ?? []) {
      const entry = attempt(
        () => JSON.parse(line) as { version?: number; compaction?: number; hits?: string[] } | null,
      );
      if (entry?.version !== FORMAT || entry.compaction !== this.#compaction || !Array.isArray(entry.hits))
        continue;
      for (const hit of entry.hits) shown.add(hit);
    }
    return shown;
  }

  /** False when the list cannot be written, as in a sandbox. */
  add(hits: string[]): boolean {
    if (hits.length === 0) return true;
    return (
      attempt(() => {
        if (!statSync(this.#file, { throwIfNoEntry: false })) startList(dirname(this.#file));
        appendFileSync(
          this.#file,
          // The entry starts with a newline, in case the last line was cut short.
          `\n${JSON.stringify({ version: FORMAT, compaction: this.#compaction, hits })}`,
          { mode: 0o600 },
        );
        return true;
      }) ?? false
    );
  }
}

/** A new session is the moment to drop the lists of those that ended long ago. */
function startList(folder: string): void {
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  for (const name of readdirSync(folder)) {
    if (Date.now() - statSync(join(folder, name)).mtimeMs > KEPT_MS) removeFile(join(folder, name));
  }
}

/** The list is a convenience, and no search fails for its sake. */
function attempt<Result>(action: () => Result): Result | undefined {
  try {
    return action();
  } catch {
    return undefined;
  }
}
