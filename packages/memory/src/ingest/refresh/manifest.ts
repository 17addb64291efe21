import type { Stats } from "node:fs";
import { statOf } from "@backtrail/schema/files";
import type { Index, IndexWriter, Snapshot } from "@backtrail/store";

/** What a file or folder was like when it was last read. */
export interface ManifestEntry {
  path: string;
  /** Its root's position in the settings. */
  root: number;
  isDirectory: boolean;
  /** -1 for a root that does not exist. */
  size: number;
  /** NaN makes the next refresh look again. For what is unreadable it is the `ctime`, which `chmod` changes too. */
  modifiedAt: number;
  inode: number;
  /** One more than the position in `OUTCOMES` of why it was left out, or 0. */
  outcome: number;
}

/** The outcome of what could not be read. */
const UNREADABLE = 1;
const FIELDS = 6;
const HEADER = 8;
/** It is saved in pages of this many entries, so that a refresh writes only those that it changed. */
const PAGE_ENTRIES = 256;
const PAGE_COUNT = "manifestPages";
const pageNote = (page: number) => `manifest ${page}`;

/**
 * Every file and folder that a refresh has seen. A folder's time changes when a name in it does, so one `stat`
 * for each entry shows all that is new, with no folder listed and no file opened.
 */
export class Manifest {
  readonly paths: string[] = [];
  /** Flat, because every search goes through all of it. */
  #numbers = new Float64Array();
  readonly #changedPages = new Set<number>();

  /** The one that was saved last, or an empty one. */
  static read(snapshot: Snapshot): Manifest {
    const manifest = new Manifest();
    const pages = snapshot.note<number>(PAGE_COUNT) ?? 0;
    manifest.#numbers = new Float64Array(pages * PAGE_ENTRIES * FIELDS);
    const numbers = new Uint8Array(manifest.#numbers.buffer);
    for (let page = 0; page < pages; page++) {
      const saved = snapshot.note<Uint8Array>(pageNote(page)) ?? new Uint8Array(HEADER);
      const bytes = Buffer.from(saved.buffer, saved.byteOffset, saved.length);
      const end = HEADER + bytes.readDoubleLE(0) * FIELDS * 8;
      numbers.set(bytes.subarray(HEADER, end), manifest.paths.length * FIELDS * 8);
      manifest.paths.push(...bytes.toString("utf8", end).split("\0"));
    }
    return manifest;
  }

  /** Each entry's size, time of modification and inode, by which it is unchanged. That time is NaN for what is unreadable. */
  stamps(): Float64Array {
    const numbers = this.#numbers;
    const stamps = new Float64Array(this.paths.length * 3);
    for (let at = 0, to = 0; to < stamps.length; at += FIELDS) {
      stamps[to++] = numbers[at + 2] as number;
      stamps[to++] = numbers[at + 5] === UNREADABLE ? Number.NaN : (numbers[at + 3] as number);
      stamps[to++] = numbers[at + 4] as number;
    }
    return stamps;
  }

  /**
   * The positions of the entries that have changed, each with what is there now.
   *
   * @param unchanged - 1 for those that need no look. Another thread sets it from the start, so this goes from the end.
   */
  changes(unchanged?: Uint8Array): Map<number, Stats | null> {
    const numbers = this.#numbers;
    const changes = new Map<number, Stats | null>();
    for (let i = this.paths.length - 1; i >= 0; i--) {
      if (unchanged?.[i]) continue;
      const path = this.paths[i] as string;
      const at = i * FIELDS;
      const stats = statOf(path);
      const time = numbers[at + 5] === UNREADABLE ? stats?.ctimeMs : stats?.mtimeMs;
      const isSame = stats
        ? time === numbers[at + 3] && stats.size === numbers[at + 2] && stats.ino === numbers[at + 4]
        : numbers[at + 2] === -1;
      if (!isSame) changes.set(i, stats);
    }
    return changes;
  }

  get(position: number): ManifestEntry {
    const [root = 0, isDirectory, size = 0, modifiedAt = 0, inode = 0, outcome = 0] = this.#numbers.subarray(
      position * FIELDS,
    );
    return {
      path: this.paths[position] ?? "",
      root,
      isDirectory: isDirectory === 1,
      size,
      modifiedAt,
      inode,
      outcome,
    };
  }

  /** Returns the entry's position, which is a new one unless given. */
  set(entry: ManifestEntry, position = this.paths.length): number {
    if ((position + 1) * FIELDS > this.#numbers.length) {
      const grown = new Float64Array((position + 64) * 2 * FIELDS);
      grown.set(this.#numbers);
      this.#numbers = grown;
    }
    const { path, root, isDirectory, size, modifiedAt, inode, outcome } = entry;
    this.paths[position] = path;
    this.#changedPages.add(Math.floor(position / PAGE_ENTRIES));
    this.#numbers.set([root, Number(isDirectory), size, modifiedAt, inode, outcome], position * FIELDS);
    return position;
  }

  /** The last entry takes its position. */
  remove(position: number): void {
    this.set(this.get(this.paths.length - 1), position);
    this.paths.pop();
    this.#changedPages.add(Math.floor(this.paths.length / PAGE_ENTRIES));
  }

  /** The positions of the entries that have an outcome. */
  leftOut(): number[] {
    const positions: number[] = [];
    for (let i = 0; i < this.paths.length; i++) if (this.#numbers[i * FIELDS + 5] !== 0) positions.push(i);
    return positions;
  }

  save(index: Index, writer: IndexWriter): void {
    const pages = Math.ceil(this.paths.length / PAGE_ENTRIES);
    // Pages that are left over would keep the names of files that are gone.
    const before = index.read((snapshot) => snapshot.note<number>(PAGE_COUNT)) ?? 0;
    for (let page = pages; page < before; page++) this.#changedPages.add(page);
    for (const page of this.#changedPages) writer.setNote(pageNote(page), this.#packed(page));
    writer.setNote(PAGE_COUNT, pages);
  }

  #packed(page: number): Uint8Array {
    const first = page * PAGE_ENTRIES;
    const paths = this.paths.slice(first, first + PAGE_ENTRIES);
    const header = Buffer.alloc(HEADER);
    header.writeDoubleLE(paths.length);
    const numbers = this.#numbers.slice(first * FIELDS, (first + paths.length) * FIELDS);
    return Buffer.concat([header, new Uint8Array(numbers.buffer), Buffer.from(paths.join("\0"))]);
  }
}
