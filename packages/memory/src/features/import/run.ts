import { createReadStream, existsSync } from "node:fs";
import { resolve } from "node:path";
import type { Client } from "@backtrail/adapters";
import { BacktrailError } from "@backtrail/schema";
import { isLogHeader, readJsonLines } from "@backtrail/schema/log";
import type { SessionRecord } from "@backtrail/store";
import { appendUnknown, type ImportedEvent } from "../../core/append-unknown.js";
import type { Core } from "../../core/core.js";
import { directoryOf } from "../../core/options/places.js";
import { counted } from "../../core/text/format.js";
import type { ImportOptions } from "./options.js";
import type { ImportResult } from "./schemas.js";

const LINES_NAMED = 5;

/** One run of an import: what it has read, and what it could not. */
export class ImportRun {
  readonly sources: string[] = [];
  readonly warnings: string[] = [];
  readonly core: Core;
  readonly #options: ImportOptions;
  #sessions: SessionRecord[] | undefined;

  constructor(core: Core, options: ImportOptions) {
    this.core = core;
    this.#options = options;
  }

  /** The absolute form of a path that the user gave, which must exist. */
  locate(path: string): string {
    const absolute = resolve(directoryOf(this.core.workspace.settings, path));
    if (existsSync(absolute)) return absolute;
    throw new BacktrailError("not_found", `${absolute} does not exist. Check the path.`);
  }

  /** Each client that offers more than transcripts, with its folders. */
  async clients(): Promise<{ provider: string; client: Client; roots: string[] }[]> {
    const { adapters, roots } = this.core.workspace.settings;
    const loaded = [...adapters].map(async ([provider, adapter]) => {
      const client = await adapter.loadClient?.();
      const own = roots.flatMap((root) => (root.provider === provider ? root.path : []));
      return client ? [{ provider, client, roots: own }] : [];
    });
    return (await Promise.all(loaded)).flat();
  }

  /** Every session, after a refresh. */
  async sessions(): Promise<SessionRecord[]> {
    if (this.#sessions) return this.#sessions;
    const { onProgress, signal } = this.#options;
    const { status, warnings } = await this.core.write("quick", { onProgress, signal });
    this.warnings.push(...warnings);
    if (status === "busy")
      this.warnings.push("Another process is indexing, so some sessions may be unknown yet.");
    this.#sessions = this.core.workspace.read(({ snapshot }) => snapshot.sessions.list({ limit: Infinity }));
    return this.#sessions;
  }

  /** What `read` makes of each line of a file. Lines that it gives null for are named in a warning. */
  async *records<Item>(file: string, read: (value: unknown) => Item | null): AsyncGenerator<Item> {
    const bad: number[] = [];
    try {
      for await (const lines of readJsonLines(createReadStream(file))) {
        for (const { number, value } of lines) {
          const item = read(value);
          if (item !== null) yield item;
          else if (!isLogHeader(value)) bad.push(number);
        }
      }
      this.sources.push(file);
    } catch (error) {
      this.skip(file, error);
    }
    if (bad.length === 0) return;
    const named = bad.slice(0, LINES_NAMED).join(", ") + (bad.length > LINES_NAMED ? ", ..." : "");
    this.warnings.push(
      `${file}: skipped ${counted(bad.length, "line")} that held no JSON record of this kind (${named}).`,
    );
  }

  /** Goes on without a file that the system would not read. */
  skip(file: string, error: unknown): void {
    if (!(error instanceof Error && "syscall" in error)) throw error;
    this.warnings.push(`${file} cannot be read (${error.message}).`);
  }

  async finish(events: Iterable<ImportedEvent> | AsyncIterable<ImportedEvent>): Promise<ImportResult> {
    const { dryRun = false, project, signal } = this.#options;
    async function* untilAborted() {
      for await (const event of events) {
        signal?.throwIfAborted();
        yield event;
      }
    }
    const tally = await appendUnknown(this.core.workspace, untilAborted(), { dryRun, project });
    return { dryRun, sources: this.sources, ...tally, warnings: this.warnings };
  }
}
