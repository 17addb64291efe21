import type { Stats } from "node:fs";
import { join } from "node:path";
import { readIfThere, writeAtomic } from "@backtrail/schema/files";
import type { FolderSettings } from "../folder/data-folder.js";
import { SYNC_STATE } from "../folder/own-files.js";
import { sha256 } from "../sha256.js";

const VERSION = 1;

type Stamp = Pick<Stats, "size" | "mtimeMs"> | null | undefined;

/**
 * The size and time of both copies of each file when they last agreed, so that a sync opens only what has changed.
 * It is a cache: without it, every file is compared.
 */
export class Agreements {
  readonly #path: string;
  readonly #terms: string;
  readonly #stored: string;
  readonly #before: Map<string, unknown>;
  readonly #now = new Map<string, string>();

  /** @param forgetFilter - The filter's version. What agreed under another, or under other settings, is compared again. */
  constructor({ paths, config }: FolderSettings, folder: string, forgetFilter: string) {
    const digest = (value: unknown) => sha256(JSON.stringify(value)).toString("hex").slice(0, 16);
    this.#path = join(paths.state, SYNC_STATE, `${digest(folder)}.json`);
    this.#terms = digest([VERSION, forgetFilter, config.exclude, config.archive, config.redaction]);
    this.#stored = String(readIfThere(this.#path));
    this.#before = new Map(this.#storedFiles());
  }

  /**
   * Whether both copies are as they were.
   *
   * @param others - The stamps of other files on which the outcome depends.
   */
  holds(name: string, theirs: Stamp, ours: Stamp, others: readonly Stamp[] = []): boolean {
    return this.#before.get(name) === [theirs, ours, ...others].map(stamp).join(" ");
  }

  /** Whether the shared copy is. */
  knows(name: string, theirs: Stamp): boolean {
    return String(this.#before.get(name)).startsWith(`${stamp(theirs)} `);
  }

  note(name: string, theirs: Stamp, ours: Stamp, others: readonly Stamp[] = []): void {
    this.#now.set(name, [theirs, ours, ...others].map(stamp).join(" "));
  }

  /** Keeps what was noted, and nothing else. */
  save(): void {
    const files = Object.fromEntries([...this.#now].sort(([a], [b]) => (a < b ? -1 : 1)));
    const text = JSON.stringify({ version: VERSION, terms: this.#terms, files });
    if (text !== this.#stored) writeAtomic(this.#path, text);
  }

  #storedFiles(): [string, unknown][] {
    try {
      const { terms, files } = JSON.parse(this.#stored);
      return terms === this.#terms ? Object.entries(files) : [];
    } catch {
      return [];
    }
  }
}

function stamp(stats: Stamp): string {
  return stats ? `${stats.size}@${stats.mtimeMs}` : "none";
}
