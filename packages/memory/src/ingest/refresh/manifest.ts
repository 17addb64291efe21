import type { Stats } from "node:fs";
import { statOf } from "@backtrail/schema/files";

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

/**
 * Every file and folder that a refresh has seen. A folder's time changes when a name in it does, so one `stat`
 * for each entry shows all that is new, with no folder listed and no file opened.
 */
export class Manifest {
  readonly paths: string[];
  /** Flat, because every search goes through all of it. */
  #numbers: Float64Array;

  constructor(saved?: Uint8Array) {
    const bytes = saved ? Buffer.from(saved.buffer, saved.byteOffset, saved.length) : Buffer.alloc(HEADER);
    const end = HEADER + bytes.readDoubleLE(0) * FIELDS * 8;
    this.#numbers = new Float64Array(new Uint8Array(bytes.subarray(HEADER, end)).buffer);
    this.paths = end > HEADER ? bytes.toString("utf8", end).split("\0") : [];
  }

  /** The positions of the entries that have changed, each with what is there now. */
  changes(): Map<number, Stats | null> {
    const numbers = this.#numbers;
    const changes = new Map<number, Stats | null>();
    for (let i = 0; i < this.paths.length; i++) {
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
    this.#numbers.set([root, Number(isDirectory), size, modifiedAt, inode, outcome], position * FIELDS);
    return position;
  }

  /** The last entry takes its position. */
  remove(position: number): void {
    this.set(this.get(this.paths.length - 1), position);
    this.paths.pop();
  }

  /** The positions of the entries that have an outcome. */
  leftOut(): number[] {
    const positions: number[] = [];
    for (let i = 0; i < this.paths.length; i++) if (this.#numbers[i * FIELDS + 5] !== 0) positions.push(i);
    return positions;
  }

  save(): Uint8Array {
    const header = Buffer.alloc(HEADER);
    header.writeDoubleLE(this.paths.length);
    const numbers = new Uint8Array(this.#numbers.buffer, 0, this.paths.length * FIELDS * 8);
    return Buffer.concat([header, numbers, Buffer.from(this.paths.join("\0"))]);
  }
}
