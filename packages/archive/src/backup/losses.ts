import { readFileSync } from "node:fs";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { parseLine, type StreamDescriptor } from "@backtrail/schema";
import { decodeText, readIfThere, splitLines } from "@backtrail/schema/files";
import { type DataFolder, expiredBefore } from "../folder/data-folder.js";
import { frameLines, recordsOf } from "../folder/lines.js";
import { eventOf, lineKeys, parseLog, readLog } from "../folder/logs.js";
import { kindOf } from "../folder/names.js";
import { historyFiles } from "../folder/own-files.js";
import type { Cleaner } from "../forget/cleaner.js";
import { Archive } from "../frames/archive.js";
import { ArchiveFile, type DataFrame } from "../frames/archive-file.js";
import { groupByStream, streamOf } from "../merge/duplicates.js";
import { counted } from "../task.js";
import { CONFIG } from "./config.js";
import type { BackupEntry } from "./container.js";

/** A session of the backup of which the data folder lacks something. */
interface Lacking {
  origin: StreamDescriptor["origin"];
  lastAt: number | null;
  modifiedAt: number;
}

/**
 * Finds the history and settings that an earlier backup holds and the data folder lacks, apart from what was
 * forgotten or has aged out. File names do not count, since copies of a stream are merged.
 */
export class Losses {
  /** The ids of the backup's events that were forgotten since. */
  readonly forgottenEvents = new Set<string>();
  /** The backup's wiki, by path in it. Only the wiki can tell what of that is lost. */
  readonly wiki = new Map<string, Buffer>();
  readonly #folder: DataFolder;
  readonly #cleaner: Cleaner;
  readonly #streams: Map<string, string[]>;
  readonly #events = new Set<string>();
  readonly #sessions = new Map<string, Lacking>();
  readonly #lostEvents = new Set<string>();
  #config: Buffer | undefined;

  /** @param cleaner - Masks by today's rules, so that a redaction is no loss. */
  constructor(folder: DataFolder, cleaner: Cleaner) {
    this.#folder = folder;
    this.#cleaner = cleaner;
    const { names, linked } = historyFiles(folder);
    this.#streams = groupByStream(names.filter((name) => kindOf(name) === "archive"));
    for (const name of [...names, ...linked].filter(isLog))
      for (const key of Array.from(readLog(join(folder.paths.data, name)).lines, lineKeys()))
        this.#events.add(key);
  }

  add({ name, bytes }: BackupEntry): void {
    if (kindOf(name) === "archive") this.#addArchiveFile(name, bytes);
    else if (isLog(name)) this.#addLog(name, bytes);
    else if (name === CONFIG) this.#config = Buffer.from(bytes);
    else if (name.startsWith("wiki/")) this.wiki.set(name.slice("wiki/".length), Buffer.from(bytes));
  }

  /**
   * What would be lost, in words.
   *
   * @param isOwn - The backup comes from this data folder, so a setting that differs was edited.
   */
  describe(isOwn: boolean): string[] {
    const { tombstones } = this.#cleaner.forgetFilter;
    const sessions = [...this.#sessions.values()].filter(({ origin, lastAt, modifiedAt }) => {
      const time = lastAt ?? modifiedAt;
      return (
        time >= expiredBefore(this.#folder) &&
        !tombstones.covers({ ...origin, startedAt: time, lastAt: time })
      );
    });
    const config = readIfThere(this.#folder.paths.config);
    const losesConfig = this.#config && !(config && (isOwn || holdsSettings(config, this.#config)));
    return [
      ...(sessions.length > 0 ? [`messages of ${counted(sessions.length, "session")}`] : []),
      ...(this.#lostEvents.size > 0 ? [counted(this.#lostEvents.size, "event")] : []),
      ...(losesConfig ? [`the settings of its ${CONFIG}`] : []),
    ];
  }

  #addLog(name: string, bytes: Buffer): void {
    const keyOf = lineKeys();
    for (const line of parseLog(bytes, name).lines) {
      const key = keyOf(line);
      if (kindOf(name) === "log" && this.#cleaner.event(line) === null)
        this.forgottenEvents.add(eventOf(line)?.event_id ?? "");
      else if (!this.#events.has(key)) this.#lostEvents.add(key);
    }
  }

  #addArchiveFile(name: string, bytes: Buffer): void {
    const stored = (this.#streams.get(streamOf(name)) ?? []).map((each) => this.#read(each));
    if (stored.some((copy) => copy.subarray(0, bytes.length).equals(bytes))) return;
    const file = ArchiveFile.parse(bytes, name);
    const below = name.slice("archive/".length);
    const [, provider = "", folder = ""] = below.split("/");
    const archive = new Archive(this.#folder.paths.archive);
    const stream = file.stream ?? archive.describeByName({ provider, sessionId: folder }, below);
    if (this.#cleaner.holdsOnlyForgotten(stream, below, file)) return;

    const copies = stored.map((copy) => ArchiveFile.parse(copy, name));
    const places = new Set(copies.flatMap(({ data }) => data).map(sourceRangeOf));
    const isElsewhere = (frame: DataFrame) => !places.has(sourceRangeOf(frame));
    if (!file.data.some(isElsewhere)) return;
    // Another machine, or a second archiving, cuts the same lines into other frames.
    const cleaned = (each: ArchiveFile) => this.#cleaner.archiveFile(archive, stream, below, each).data;
    const linesOf = (frame: DataFrame) =>
      stream.format === "lines" ? splitLines(frame.content()) : [frame.content().toString("latin1")];
    const held = new Set(["", ...copies.flatMap(cleaned).flatMap(linesOf)]);
    const isHeld = (frame: DataFrame) =>
      !isElsewhere(frame) || linesOf(frame).every((line) => held.has(line));
    if (copies.length === 0 || !cleaned(file).every(isHeld)) this.#lacks(stream, file.data);
  }

  #lacks(stream: StreamDescriptor, frames: readonly DataFrame[]): void {
    const key = `${stream.provider} ${stream.sessionId}`;
    const session = this.#sessions.get(key) ?? { origin: null, lastAt: null, modifiedAt: 0 };
    this.#sessions.set(key, session);
    session.origin ??= stream.origin;
    const adapter = stream.format === "lines" ? this.#folder.formats(stream.provider) : undefined;
    const parser = adapter?.createParser(stream);
    for (const frame of frames) {
      session.modifiedAt = Math.max(session.modifiedAt, frame.descriptor.modifiedAt);
      for (const [record] of parser ? recordsOf(frameLines(() => [frame])) : [])
        for (const event of parser?.push(record) ?? [])
          if (event.type === "part" && event.timestamp !== null)
            session.lastAt = Math.max(session.lastAt ?? 0, event.timestamp);
    }
  }

  #read(name: string): Buffer {
    return readFileSync(join(this.#folder.paths.data, name));
  }
}

function isLog(name: string): boolean {
  return kindOf(name) === "log" || kindOf(name) === "tombstones";
}

/** The stretch of a source that a frame stands for. Masking leaves it as it is. */
function sourceRangeOf({ descriptor: { line, cursor, modifiedAt } }: DataFrame): string {
  return `${line} ${cursor.line} ${cursor.offset} ${cursor.check} ${modifiedAt}`;
}

function holdsSettings(config: Buffer, earlier: Buffer): boolean {
  const [now, before] = [parseLine(decodeText(config).trim()), parseLine(decodeText(earlier).trim())];
  if (typeof now === "string" || typeof before === "string") return config.equals(earlier);
  return Object.entries(before).every(([key, value]) => isDeepStrictEqual(now[key], value));
}
