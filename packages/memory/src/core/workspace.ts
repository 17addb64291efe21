import { existsSync } from "node:fs";
import { Archive, MachineLabels } from "@backtrail/archive";
import { BacktrailError } from "@backtrail/schema";
import { failureOf, Index, rewriteDatabase, type Snapshot } from "@backtrail/store";
import { fingerprintOf, readNotes } from "./notes.js";
import type { TaskOptions } from "./options/task.js";
import { PartReader } from "./parts/reader.js";
import type { BorrowedLines } from "./parts/source.js";
import type { RefreshResult } from "./refresh-schemas.js";
import type { Settings } from "./settings.js";

/**
 * - `quick` trusts the manifest, and gives way to another writer.
 * - `thorough` looks at every source and archive file, and waits its turn.
 * - `rebuild` also starts from an empty index.
 * - `repair` is a rebuild that nobody asked for. Where nothing can be written, it is done in memory.
 */
export type Depth = "quick" | "thorough" | "rebuild" | "repair";

/** Work that a feature adds to a refresh. It runs under the writer's lock, before or after the index is updated. */
export interface RefreshStep {
  when: "before" | "after";
  /** Whether it has work although no source has changed. Every refresh asks, so it must be cheap. */
  isDue?(workspace: Workspace, depth: Depth): boolean;
  /** Returns its warnings. */
  run(workspace: Workspace, depth: Depth, task: TaskOptions): Promise<string[]>;
}

/** One consistent view of history. */
export interface View {
  settings: Settings;
  snapshot: Snapshot;
  parts: PartReader;
  machines: MachineLabels;
}

/** The open data folder, which every feature works on. */
export class Workspace {
  /** Lines that an index in memory has read in place, by archive file. */
  readonly borrowed = new Map<string, BorrowedLines[]>();
  /** How the latest refresh ended. */
  status: RefreshResult["status"] | null = null;
  /** It will answer many searches, so what takes long to load is worth keeping. */
  isLongLived = false;
  readonly refreshSteps: readonly RefreshStep[];
  #settings: Settings;
  #index: Index | null = null;
  /** The index that is known to hold nothing which the settings exclude. */
  #checked: Index | null = null;
  #isInMemory: boolean;
  #isClosed = false;

  constructor(settings: Settings, isInMemory: boolean, refreshSteps: readonly RefreshStep[] = []) {
    this.refreshSteps = refreshSteps;
    this.#settings = settings;
    this.#isInMemory = isInMemory;
  }

  get settings(): Settings {
    return this.#settings;
  }

  /** Goes on under a new state of config.json. No write may be running. */
  adopt(settings: Settings): void {
    this.#settings = settings;
    this.#checked = null;
  }

  /** Nothing is written: the index lives in memory, and text is read from the clients' own files. */
  get isInMemory(): boolean {
    return this.#isInMemory;
  }

  /** The index, or null when there is none yet. An index that was built under other exclusions counts as none. */
  index(): Index | null {
    const index = this.#open();
    return index && this.#fits(index) ? index : null;
  }

  /** Whether there is an index that cannot be used, since the exclusions have changed. */
  get hasOutdatedIndex(): boolean {
    try {
      const index = this.#open();
      return index !== null && !this.#fits(index);
    } catch (error) {
      // The read that follows meets the damage too, and has it repaired.
      if (failureOf(error) === "corrupt") return false;
      throw error;
    }
  }

  /** Whether the index was last written by another release, as the plugin is until it is installed again. */
  get hasForeignIndex(): boolean {
    try {
      return !this.#isInMemory && existsSync(this.settings.paths.index) && this.#open() === null;
    } catch (error) {
      // The repair of a damaged index calls this before it replaces the file, so damage must not throw here.
      if (failureOf(error) === "corrupt") return false;
      throw error;
    }
  }

  #fits(index: Index): boolean {
    if (index === this.#checked) return true;
    try {
      const notes = index.read(readNotes);
      if (notes && notes.exclude !== fingerprintOf(this.settings).exclude) return false;
      if (notes) this.#checked = index;
    } catch (error) {
      // Whoever reads it meets the damage too, and has it repaired.
      if (failureOf(error) !== "corrupt") throw error;
    }
    return true;
  }

  #open(): Index | null {
    if (this.#isClosed) throw new BacktrailError("closed", "This memory has been closed. Open another.");
    if (this.#index && !this.#index.isCurrent) this.#release();
    if (!this.#isInMemory) this.#index ??= Index.open(this.settings.paths.index);
    return this.#index;
  }

  /** Replaces the index with an empty one. */
  createIndex(): Index {
    this.#release();
    this.borrowed.clear();
    this.#index = this.#isInMemory ? Index.inMemory() : Index.create(this.settings.paths.index);
    return this.#index;
  }

  /** Writes the index's file anew, so that it holds nothing but its rows. */
  rewriteIndex(): void {
    this.#release();
    rewriteDatabase(this.settings.paths.index);
  }

  moveToMemory(): void {
    this.#release();
    this.#isInMemory = true;
  }

  borrow(lines: BorrowedLines): void {
    const known = this.borrowed.get(lines.file);
    if (known) known.push(lines);
    else this.borrowed.set(lines.file, [lines]);
  }

  /** Runs `reader` on the index as it stands, or on an empty one. It must not wait for anything. */
  read<Result>(reader: (view: View) => Result): Result {
    const { settings } = this;
    const parts = new PartReader(settings, new Archive(settings.paths.archive), this.borrowed);
    let standIn: Index | undefined;
    try {
      const index = this.index();
      if (!index) standIn = Index.inMemory();
      return ((index ?? standIn) as Index).read((snapshot) =>
        reader({ settings, snapshot, parts, machines: new MachineLabels(settings.paths.data) }),
      );
    } catch (cause) {
      if (failureOf(cause) !== "corrupt") throw cause;
      const message = `${settings.paths.index} is damaged. Run \`backtrail index rebuild\`; no history is lost.`;
      throw new BacktrailError("index_damaged", message, { cause });
    } finally {
      standIn?.close();
    }
  }

  close(): void {
    this.#release();
    this.#isClosed = true;
  }

  #release(): void {
    this.#index?.close();
    this.#index = null;
  }
}
