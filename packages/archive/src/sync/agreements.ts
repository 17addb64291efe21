import type { Stats } from "node:fs";
import { join } from "node:path";
import { readIfThere, writeAtomic } from "@backtrail/schema/files";
import type { FolderSettings } from "../folder/data-folder.js";
import { SYNC_STATE } from "../folder/own-files.js";
import { sha256 } from "../sha256.js";

const VERSION = 2;
const ABSENT = -1;

/** Those of the shared copy of a file, of the copy here, and of any other file on which the outcome depends. */
export type Stamps = readonly (Pick<Stats, "size" | "mtimeMs"> | null | undefined)[];

/**
 * The size and time of both copies of each file when they last agreed, so that a sync opens only what has changed.
 * It is a cache: without it, every file is compared.
 */
export class Agreements {
  /** The version of the filter for forgotten history under which files are compared now. */
  filter = "";
  readonly #path: string;
  readonly #terms: string;
  #before: { filter: string; files: Map<string, number[]> };
  #now = new Map<string, number[]>();

  /** What agreed under other settings is compared again. */
  constructor({ paths, config }: FolderSettings, folder: string) {
    const digest = (value: unknown) => sha256(JSON.stringify(value)).toString("hex").slice(0, 16);
    this.#path = join(paths.state, SYNC_STATE, `${digest(folder)}.json`);
    this.#terms = digest([VERSION, config.exclude, config.archive, config.redaction]);
    this.#before = this.#stored();
  }

  /**
   * Whether all these files are as they were. If so, that is noted again.
   *
   * @param isCleanedHere - A `forget` would have changed the copy here, so an equal copy needs no look after one.
   */
  renew(name: string, stamps: Stamps, isCleanedHere = false): boolean {
    const known = this.#before.files.get(name);
    const isClean =
      this.#before.filter === this.filter || (isCleanedHere && stamps[0]?.size === stamps[1]?.size);
    if (!isClean || known?.length !== stamps.length * 2 || !startsWith(known, stamps)) return false;
    this.#now.set(name, known);
    return true;
  }

  /** Whether the shared copy is as it was. */
  knows(name: string, theirs: Stamps[number]): boolean {
    return startsWith(this.#before.files.get(name) ?? [], [theirs]);
  }

  /** Whether nothing has been forgotten since. */
  get isSameFilter(): boolean {
    return this.#before.filter === this.filter;
  }

  note(name: string, stamps: Stamps): void {
    const numbers = stamps.flatMap((stats) => [stats?.size ?? ABSENT, stats?.mtimeMs ?? ABSENT]);
    this.#now.set(name, numbers);
  }

  /** Keeps what was noted, and nothing else. */
  save(): void {
    const [before, files] = [this.#before.files, this.#now];
    const isSame =
      this.isSameFilter &&
      files.size === before.size &&
      [...files].every(([name, each]) => each === before.get(name));
    if (!isSame)
      writeAtomic(
        this.#path,
        JSON.stringify({ version: VERSION, terms: this.#terms, filter: this.filter, files: [...files] }),
      );
    this.#before = { filter: this.filter, files };
    this.#now = new Map();
  }

  #stored() {
    try {
      const { terms, filter, files } = JSON.parse(String(readIfThere(this.#path)));
      if (terms === this.#terms) return { filter: String(filter), files: new Map<string, number[]>(files) };
    } catch {
      // Every file is compared.
    }
    return { filter: "", files: new Map<string, number[]>() };
  }
}

function startsWith(known: readonly number[], stamps: Stamps): boolean {
  return stamps.every(
    (stats, at) =>
      known[at * 2] === (stats?.size ?? ABSENT) && known[at * 2 + 1] === (stats?.mtimeMs ?? ABSENT),
  );
}
