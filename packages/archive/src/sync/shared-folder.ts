import { constants, existsSync, lstatSync, readFileSync, rmdirSync, type Stats } from "node:fs";
import { type FileHandle, open } from "node:fs/promises";
import { dirname, join } from "node:path";
import { BacktrailError } from "@backtrail/schema";
import {
  crossesLink,
  DRAFT,
  isLaterVersion,
  isMissing,
  isWithin,
  listFiles,
  removeTree,
  statOf,
  writeAtomic,
} from "@backtrail/schema/files";
import { isMachineLog, kindOf } from "../folder/names.js";
import { HISTORY_FOLDERS } from "../folder/own-files.js";
import type { Stamps } from "./agreements.js";

const MARKER = "backtrail-sync.json";
const VERSION = 1;
/** Another machine's draft that is this old will not be finished. */
const ABANDONED_MS = 3_600_000;

/** The history files of a shared folder, and the unknown files among them. */
interface Listing {
  names: string[];
  strangers: string[];
}

/** The folder that machines share. Anyone may have put anything in it, so no link in it is ever followed. */
export class SharedFolder {
  readonly path: string;
  readonly #machine: string;
  readonly #setAside = new Set<string>();
  /** The archive is listed once, unless it is changed from here. The next sync sees what another machine adds meanwhile. */
  #archive: Listing | undefined;
  #logBuffer = Buffer.alloc(0);
  readonly #stamps = new Map<string, Stamps[number]>();

  /** Checks the folder, and writes nothing. */
  constructor(path: string, data: string, machine: string) {
    this.path = path;
    this.#machine = machine;
    const unfit = (why: string) =>
      new BacktrailError("invalid_argument", `Cannot sync with ${path}: ${why}.`);
    if (isWithin(path, data))
      throw unfit("it is within the data folder. Name a folder that the machines share");
    if (existsSync(join(path, "machine.json")) && existsSync(join(path, "state")))
      throw unfit("it is a data folder. Sync both data folders with a third folder");
    if (statOf(path)?.isDirectory() === false) throw unfit("it is a file. Name a folder");
    if (!statOf(dirname(path))?.isDirectory())
      throw new BacktrailError(
        "not_found",
        `${dirname(path)} does not exist. Mount or create it, and sync again.`,
      );
    const link = [MARKER, "archive", "events"].find((name) => crossesLink(path, name));
    if (link) throw unfit(`its ${link} is a link, which could lead anywhere. Remove the link`);
    const marker = statOf(join(path, MARKER))?.isFile() ? readFileSync(join(path, MARKER), "utf8") : "";
    if (isLaterVersion(Number(/"version"\s*:\s*(\d+)/.exec(marker)?.[1] ?? 0), VERSION))
      throw new BacktrailError("newer_format", `${path} was synced by a newer release. Upgrade Backtrail.`);
  }

  list(folders = HISTORY_FOLDERS): Listing {
    if (folders.includes("archive")) this.#archive ??= this.#listed("archive");
    const listings = folders.map((top) => (top === "archive" && this.#archive) || this.#listed(top));
    return {
      names: listings.flatMap(({ names }) => names),
      strangers: listings.flatMap(({ strangers }) => strangers),
    };
  }

  #listed(top: string): Listing {
    const { files, links } = listFiles(join(this.path, top));
    const found: Listing = { names: [], strangers: links.map((name) => `${top}/${name}`) };
    for (const name of files.map((below) => `${top}/${below}`)) {
      const kind = kindOf(name);
      const isHistory = kind && (kind !== "log" || isMachineLog(name)) && !this.#setAside.has(name);
      found[isHistory ? "names" : "strangers"].push(name);
    }
    return found;
  }

  /** Lists a file among the strangers from now on, although Backtrail could have given its name. */
  setAside(name: string): void {
    this.#setAside.add(name);
    this.#changing(name);
  }

  /** Makes the folder if need be, and removes the drafts of syncs that were cut short. */
  prepare(strangers: readonly string[]): void {
    if (!existsSync(join(this.path, MARKER)))
      this.write(MARKER, Buffer.from(`${JSON.stringify({ version: VERSION })}\n`));
    for (const name of strangers) {
      const isOld = () => Date.now() - (this.stat(name)?.mtimeMs ?? 0) > ABANDONED_MS;
      const isDraft = /\.(?:bta|jsonl?)\.[\w-]+\.draft$/.test(name);
      if (isDraft && (name.endsWith(`.${this.#machine}${DRAFT}`) || isOld())) this.remove(name);
    }
  }

  /** A file's size and time as this sync first found them. */
  stamp(name: string): Stamps[number] {
    if (!this.#stamps.has(name)) {
      const stats = this.stat(name);
      this.#stamps.set(name, stats && { size: stats.size, mtimeMs: stats.mtimeMs });
    }
    return this.#stamps.get(name);
  }

  stat(name: string): Stats | undefined {
    try {
      return lstatSync(`${this.path}/${name}`, { throwIfNoEntry: false });
    } catch (error) {
      if (isMissing(error)) return undefined;
      throw error;
    }
  }

  /** Whether a file of this name can be kept here. */
  admits(name: string): boolean {
    return !crossesLink(this.path, name) && (this.stat(name)?.isFile() ?? true);
  }

  /** Null when it is gone. The bytes of a log are valid until the next log is read. */
  async read(name: string): Promise<Buffer | null> {
    try {
      const file = await open(join(this.path, name), constants.O_RDONLY | (constants.O_NOFOLLOW ?? 0));
      return await (name.endsWith(".jsonl") ? this.#readLog(file) : file.readFile()).finally(() =>
        file.close(),
      );
    } catch (error) {
      if (isMissing(error)) return null;
      throw this.#failure("read", name, error);
    }
  }

  /** A log can be large and is read twice, and a second buffer would come before the first is collected. */
  async #readLog(file: FileHandle): Promise<Buffer> {
    const { size } = await file.stat();
    if (this.#logBuffer.length < size) this.#logBuffer = Buffer.allocUnsafeSlow(size);
    let length = 0;
    for (let read = -1; length < size && read !== 0; length += read)
      read = (await file.read(this.#logBuffer, length, size - length, length)).bytesRead;
    return this.#logBuffer.subarray(0, length);
  }

  write(name: string, bytes: Buffer | Iterable<Buffer>): Stats {
    this.#changing(name);
    try {
      return writeAtomic(join(this.path, name), bytes, {
        writer: this.#machine,
        isCopy: name.endsWith(".bta"),
      });
    } catch (error) {
      throw this.#failure("write", name, error);
    }
  }

  /** Removes a file or folder. Of a link, only the link goes. */
  remove(name: string): void {
    if (crossesLink(this.path, dirname(name))) return;
    this.#changing(name);
    try {
      removeTree(join(this.path, name));
    } catch (error) {
      throw this.#failure("write", name, error);
    }
  }

  removeIfEmpty(folder: string): void {
    try {
      rmdirSync(join(this.path, folder));
    } catch {
      // The folder still holds other files, so it stays.
    }
  }

  #changing(name: string): void {
    this.#stamps.delete(name);
    if (name.startsWith("archive/")) this.#archive = undefined;
  }

  #failure(verb: "read" | "write", name: string, cause: unknown): BacktrailError {
    const message = `Cannot ${verb} ${join(this.path, name)} (${(cause as Error).message}). Check the folder's permissions and free space; the next sync goes on from here.`;
    return new BacktrailError(`${verb}_failed`, message);
  }
}
