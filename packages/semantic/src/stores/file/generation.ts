import {
  closeSync,
  constants,
  fstatSync,
  fsyncSync,
  openSync,
  readdirSync,
  readSync,
  writeSync,
} from "node:fs";
import { join } from "node:path";
import { fieldOf, parseJson } from "../../json.js";
import { payloadOf } from "../checks.js";
import type { Payload } from "../store.js";
import { rowSize } from "./layout.js";
import { damaged, type Manifest } from "./manifest.js";
import { removeFile } from "./remove.js";

const PARTS = ["rows", "vectors", "labels", "removed"] as const;

/** One of the four data files. */
export type Part = (typeof PARTS)[number];

/** The open data files of one generation, as far as a manifest counts them. */
export class Generation {
  private readonly files = new Map<Part, number>();

  constructor(
    readonly folder: string,
    /** A writer advances it, and then commits it. */
    readonly manifest: Manifest,
    mode: "read" | "write",
  ) {
    const flags = mode === "read" ? constants.O_RDONLY : constants.O_RDWR | constants.O_CREAT;
    try {
      for (const part of PARTS) {
        const name = `${manifest.generation}.${part}`;
        const file = openSync(join(folder, name), flags, 0o600);
        this.files.set(part, file);
        if (fstatSync(file).size < this.sizeOf(part)) throw damaged(folder, `${name} is cut short`);
      }
    } catch (error) {
      this.close();
      throw error;
    }
  }

  /** Fills a buffer from a position in a file. */
  read<T extends NodeJS.ArrayBufferView>(part: Part, into: T, position: number): T {
    for (let done = 0; done < into.byteLength; ) {
      const count = readSync(this.files.get(part) ?? -1, into, done, into.byteLength - done, position + done);
      if (count === 0) throw damaged(this.folder, `its ${part} are cut short`);
      done += count;
    }
    return into;
  }

  /** Writes after the last byte that the manifest counts, over whatever a crash left there. */
  append(part: Part, bytes: NodeJS.ArrayBufferView): void {
    for (let done = 0; done < bytes.byteLength; )
      done += writeSync(
        this.files.get(part) ?? -1,
        bytes,
        done,
        bytes.byteLength - done,
        this.sizeOf(part) + done,
      );
  }

  /** A 1 for each row that was deleted or replaced. */
  removedRows(): Uint8Array {
    const flags = new Uint8Array(this.manifest.rows);
    for (const row of this.read("removed", new Uint32Array(this.manifest.removed), 0)) flags[row] = 1;
    return flags;
  }

  /** The id and payload of each row whose line lies in a range of the labels file. */
  labels(start: number, end: number): { id: string; payload: Payload }[] {
    if (!(Number.isInteger(start) && start >= 0 && start < end && end <= this.manifest.labelBytes))
      throw damaged(this.folder, "a row points outside the labels");
    const lines = this.read("labels", Buffer.allocUnsafe(end - start), start).toString(
      "utf8",
      0,
      end - start - 1,
    );
    return lines.split("\n").map((line) => {
      const value = parseJson(line);
      const [id, payload] = [fieldOf(value, "id"), payloadOf(value)];
      if (typeof id !== "string" || !payload) throw damaged(this.folder, "a label is not valid");
      return { id, payload };
    });
  }

  /** Waits until everything appended is on disk. */
  flush(): void {
    for (const file of this.files.values()) fsyncSync(file);
  }

  close(): void {
    for (const file of this.files.values()) closeSync(file);
    this.files.clear();
  }

  private sizeOf(part: Part): number {
    const { rows, dimensions, labelBytes, removed } = this.manifest;
    if (part === "rows") return rows * rowSize(dimensions);
    if (part === "vectors") return rows * dimensions * 2;
    return part === "labels" ? labelBytes : removed * 4;
  }
}

/** A name for a new generation. */
export function newGeneration(): string {
  return `g${Date.now().toString(36)}${Math.random().toString(36).slice(2, 8)}`;
}

/** Deletes the data files of every generation but one. Other files in the folder are not the store's. */
export function deleteGenerations(folder: string, kept: string | undefined): void {
  for (const name of readdirSync(folder)) {
    const generation = /^(g[a-z0-9]{8,})\.(?:rows|vectors|labels|removed)$/.exec(name)?.[1];
    if (generation && generation !== kept) removeFile(join(folder, name));
  }
}
