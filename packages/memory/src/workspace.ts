import { BacktrailError } from "@backtrail/schema";
import { Archive, failureOf, Index, type Snapshot } from "@backtrail/store";
import { MachineLabels } from "./custody/machines.js";
import type { BorrowedLines } from "./ingest/job.js";
import { PartReader } from "./parts/reader.js";
import type { RefreshResult } from "./schemas/refresh.js";
import type { Semantics } from "./semantic/config.js";
import type { Settings } from "./settings.js";

/** One consistent view of history. */
export interface View {
  settings: Settings;
  snapshot: Snapshot;
  parts: PartReader;
  machines: MachineLabels;
}

/** The open data folder, which every feature works on. */
export class Workspace {
  readonly settings: Settings;
  /** Lines that an index in memory has read in place, by archive file. */
  readonly borrowed = new Map<string, BorrowedLines[]>();
  /** How the latest refresh ended. */
  status: RefreshResult["status"] | null = null;
  /** Kept, since a model in this process takes long to load. */
  semantics: Semantics | undefined;
  #index: Index | null = null;
  #isInMemory: boolean;
  #isClosed = false;

  constructor(settings: Settings, isInMemory: boolean) {
    this.settings = settings;
    this.#isInMemory = isInMemory;
  }

  /** Nothing is written: the index lives in memory, and text is read from the clients' own files. */
  get isInMemory(): boolean {
    return this.#isInMemory;
  }

  /** Null when there is none yet. */
  index(): Index | null {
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
        reader({ settings, snapshot, parts, machines: new MachineLabels(settings) }),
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
