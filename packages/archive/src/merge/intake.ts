import { readFileSync, type Stats } from "node:fs";
import { join } from "node:path";
import { createRedactor } from "@backtrail/redact";
import type { SessionKey } from "@backtrail/schema";
import { readIfThere, writeAtomic } from "@backtrail/schema/files";
import { machineOf } from "@backtrail/schema/log";
import type { DataFolder, Outdated } from "../folder/data-folder.js";
import type { Exclusions } from "../folder/exclusions.js";
import {
  encodeLog,
  eventOf,
  filtered,
  isUnchangedBy,
  isWhole,
  type LineFilter,
  type Log,
  logChunks,
  parseLog,
  readLog,
} from "../folder/logs.js";
import { kindOf, machineIn } from "../folder/names.js";
import { replaceLog } from "../folder/replace-log.js";
import { Cleaner } from "../forget/cleaner.js";
import { ForgetFilter } from "../forget/filter.js";
import { noteStale } from "../forget/progress.js";
import { Archive } from "../frames/archive.js";
import { ArchiveFile } from "../frames/archive-file.js";
import { encodeName } from "../frames/names.js";
import { holdsAll, spareName, streamOf } from "./duplicates.js";
import { type JoinedLogs, joinLogs } from "./logs.js";
import { mergeArchiveFiles, withGaps, withoutDamage } from "./merge.js";
import { isWrittenElsewhere, takeNewId } from "./shared-id.js";

/** Each removal from an index is a commit. Beyond this many, a new index is cheaper. */
const MOST_DISCARDS = 100;

/** What became of one file. */
export interface Taken {
  /** The file here, if it was written. */
  written: Stats | null;
  /** What the other side should hold, unless it does already. A log comes in pieces, which are made as they are read. */
  reply: Buffer | Iterable<Buffer> | null;
  /** A second file that was written, for a copy that could not be merged. */
  spare?: string;
}

/**
 * Merges files from a shared folder or a backup into the data folder. Nothing is lost on either side, and nothing
 * that is forgotten comes in. The caller holds the writer's lock, and has inspected what it hands over.
 */
export class Intake {
  /** For what is forgotten. */
  readonly cleaner: Cleaner;
  /** For that and for this machine's secrets. */
  readonly redacting: Cleaner;
  /** For what another machine or a backup holds, which older rules may have masked. */
  readonly #upgrading: Cleaner;
  /** The ids of the forgotten events that were offered. */
  readonly refusedEvents = new Set<string>();
  readonly #folder: DataFolder;
  readonly #archive: Archive;
  readonly #forgottenFolders: Set<string>;
  readonly #exclusions: Exclusions | null;
  #machine: string | undefined;
  #discards = 0;

  /** @param exclusions - The events that they cover stay on the side that has them. */
  constructor(folder: DataFolder, exclusions: Exclusions | null = null) {
    this.#exclusions = exclusions;
    const { paths, config } = folder;
    const forgetFilter = ForgetFilter.read(folder);
    this.cleaner = new Cleaner(forgetFilter);
    this.#upgrading = Cleaner.upgrading(forgetFilter);
    this.redacting = new Cleaner(forgetFilter, createRedactor(config.redaction));
    this.#folder = folder;
    this.#archive = new Archive(paths.archive);
    const { tombstones } = forgetFilter;
    const ids = tombstones.sessionIds.filter((sessionId) => tombstones.covers({ sessionId }));
    this.#forgottenFolders = new Set(ids.map(encodeName));
  }

  /** This machine's id. */
  get machine(): string {
    this.#machine ??= machineOf(this.#folder.env).id;
    return this.#machine;
  }

  /** Whether a file from elsewhere shows that a copy of this data folder writes under this machine's id. */
  showsSharedId(name: string, theirs: Buffer): boolean {
    return machineIn(name) === this.machine && isWrittenElsewhere(name, this.#pathOf(name), theirs);
  }

  /** Leaves the id to that copy. */
  async leaveId(): Promise<void> {
    await this.#folder.owner.discard();
    this.#machine = takeNewId(this.#folder);
  }

  /** Whether a path lies in the archive folder of a session that is forgotten whole. */
  isForgotten(name: string): boolean {
    if (this.#forgottenFolders.size === 0) return false;
    const [top, , , session = ""] = name.split("/");
    return top === "archive" && this.#forgottenFolders.has(session);
  }

  /** @param theirs - Null when the other side lacks the file. */
  async take(name: string, theirs: Buffer | null): Promise<Taken> {
    if (theirs && this.showsSharedId(name, theirs)) await this.leaveId();
    const isOurs = machineIn(name) === this.machine;
    const kind = kindOf(name);
    if (theirs && this.holdsOnlyForgotten(name, theirs)) return { written: null, reply: null };
    if (kind === "archive") return this.#takeArchiveFile(name, theirs, isOurs);
    if (kind !== "label") return this.#takeLog(name, theirs);
    const ours = readIfThere(this.#pathOf(name));
    if (ours && (isOurs || !theirs)) return { written: null, reply: theirs?.equals(ours) ? null : ours };
    return {
      written:
        theirs && !ours?.equals(theirs) ? writeAtomic(this.#pathOf(name), theirs, { isCopy: true }) : null,
      reply: null,
    };
  }

  /** Whether these bytes are an archive file with nothing in it but forgotten turns. */
  holdsOnlyForgotten(name: string, bytes: Buffer): boolean {
    if (kindOf(name) !== "archive" || this.cleaner.forgetFilter.tombstones.list.length === 0) return false;
    const file = ArchiveFile.parse(bytes, name);
    return this.cleaner.holdsOnlyForgotten(sessionOf(name, file), name.slice("archive/".length), file);
  }

  /** For a file that stays on the other side: what it should hold once all that is forgotten is out, if that differs. */
  cleanedFile(name: string, theirs: Buffer): Buffer | null {
    const kind = kindOf(name);
    if (kind === "archive") {
      const file = withoutDamage(ArchiveFile.parse(theirs, name));
      const cleaned = this.#cleaned(this.cleaner, name, file);
      return cleaned === file ? null : cleaned.encode();
    }
    if (kind !== "log") return null;
    const log = parseLog(theirs, name);
    if (isUnchangedBy(log, this.cleaner.event)) return null;
    return encodeLog({
      revision: log.revision + 1,
      lines: [...filtered(log.lines, this.cleaner.event)].filter(isWhole),
    });
  }

  /** Joins two copies of a log. The lines that both have are clean, since the tombstones have been applied here. */
  joinLogs(name: string, ours: Log, theirs: Buffer | null): JoinedLogs {
    const other = parseLog(theirs, name);
    if (kindOf(name) === "tombstones")
      return joinLogs(ours, other, { outgoing: String, incoming: String, isKeptBack: () => false });
    const noting =
      (filter: LineFilter): LineFilter =>
      (line) => {
        const cleaned = filter(line);
        const refused = cleaned === null && eventOf(line);
        if (refused) this.refusedEvents.add(refused.event_id);
        return cleaned;
      };
    return joinLogs(ours, other, {
      // Any program may append to a log, so a line is masked before it leaves.
      outgoing: noting(this.redacting.event),
      incoming: noting(this.#cleanerFor(ours).event),
      isKeptBack: (line) => this.#exclusions?.coversLine(line) ?? false,
    });
  }

  async #takeLog(name: string, theirs: Buffer | null): Promise<Taken> {
    const path = this.#pathOf(name);
    const filter = kindOf(name) === "tombstones" ? String : this.cleaner.event;
    let reply = null as Log | null;
    const written = await replaceLog(path, filter, async (to) => {
      const joined = this.joinLogs(name, readLog(path, { to }), theirs);
      reply = joined.theirs;
      if (joined.replaced.length > 0) await this.#outdate({ sessions: [], eventIds: joined.replaced });
      return joined.ours && logChunks(joined.ours);
    });
    // The first reply would be read from the file that has just been replaced.
    if (written && reply) reply = this.joinLogs(name, readLog(path), theirs).theirs;
    return { written, reply: reply && logChunks(reply) };
  }

  /** @param contested - A file that is about to be replaced, and so cannot stand in for this one. */
  async #takeArchiveFile(
    name: string,
    bytes: Buffer | null,
    isOurs: boolean,
    contested?: string,
  ): Promise<Taken> {
    const path = this.#pathOf(name);
    const stored = readIfThere(path);
    if (stored && bytes?.equals(stored)) return { written: null, reply: null };
    const ours = ArchiveFile.parse(stored ?? Buffer.alloc(0), path);
    const theirs = ArchiveFile.parse(bytes ?? Buffer.alloc(0), name);
    let merged = mergeArchiveFiles(ours, theirs);
    let spare: string | undefined;
    if (!merged) {
      const [mine, other] = [withoutDamage(ours), withoutDamage(theirs)];
      // The local copy keeps the name if this machine appends to it, or if it holds all of the other and more.
      const isKept = isOurs || (holdsAll(mine, other) && !holdsAll(other, mine));
      const loser = isKept ? other : mine;
      merged = isKept ? mine : other;
      if (!holdsAll(merged, loser)) {
        spare = spareName(name, loser.encode());
        await this.#takeArchiveFile(spare, loser.encode(), false, name);
      }
    }
    if (merged.frames.length === 0) return { written: null, reply: null };

    const copies = stored ? [] : this.#otherCopies(name, merged, contested);
    const cleaned = this.#cleaned(this.#cleanerFor(ours, ...copies), name, merged, ours);
    const encoded = cleaned.encode();
    const reply = bytes?.equals(encoded) ? null : encoded;
    const isHeld =
      encoded.equals(withoutDamage(ours).encode()) || copies.some((copy) => holdsAll(copy, cleaned));
    if (isHeld) return { written: null, reply, spare };
    const isAppended = ours.frames.every((frame, at) => cleaned.frames[at]?.bytes.equals(frame.bytes));
    if (!isAppended) await this.#outdate({ sessions: [sessionOf(name, merged)], eventIds: [] });
    return {
      written: writeAtomic(path, ours.state === "damaged" ? withGaps(cleaned).encode() : encoded),
      reply,
      spare,
    };
  }

  /** The files here that hold the same stream under another name. */
  #otherCopies(name: string, file: ArchiveFile, except?: string): ArchiveFile[] {
    return this.#archive
      .files(sessionOf(name, file))
      .map((each) => `archive/${each.file}`)
      .filter((other) => other !== except && streamOf(other) === streamOf(name))
      .map((other) => ArchiveFile.parse(readFileSync(this.#pathOf(other)), this.#pathOf(other)));
  }

  /** A copy that was redacted here must not get its secrets back from one that was rewritten elsewhere. */
  #cleanerFor(...ours: { revision: number }[]): Cleaner {
    return ours.some(({ revision }) => revision > 0) ? this.redacting : this.#upgrading;
  }

  #cleaned(cleaner: Cleaner, name: string, file: ArchiveFile, ours?: ArchiveFile): ArchiveFile {
    const below = name.slice("archive/".length);
    return cleaner.archiveFile(this.#archive, sessionOf(name, file), below, file, {
      isClean: new Set(ours?.frames),
    });
  }

  /** Stored text is about to change, so all that was made from it must go first. */
  async #outdate(outdated: Outdated): Promise<void> {
    noteStale(this.#folder, outdated);
    if (++this.#discards <= MOST_DISCARDS)
      await this.#folder.owner.discard(this.#discards < MOST_DISCARDS ? outdated : undefined);
  }

  #pathOf(name: string): string {
    return join(this.#folder.paths.data, name);
  }
}

/** By its folder's name when the frame that says so was lost. */
function sessionOf(name: string, { frames }: ArchiveFile): SessionKey {
  const [, , provider = "", sessionId = ""] = name.split("/");
  const described = frames.find((frame) => frame.type === "stream")?.descriptor ?? { provider, sessionId };
  return { provider: described.provider, sessionId: described.sessionId };
}
