import { createHash } from "node:crypto";
import type { Stats } from "node:fs";
import { join } from "node:path";
import { parseLine } from "@backtrail/adapters";
import { createRedactor } from "@backtrail/redact";
import { writeAtomic } from "@backtrail/schema/files";
import { Archive, type SessionKey } from "@backtrail/store";
import { ArchiveFile } from "@backtrail/store/internal";
import { Cleaner } from "../custody/cleaner.js";
import { discardIndex, noteStale } from "../custody/derived.js";
import { readIfThere } from "../custody/files.js";
import {
  encodeLog,
  eventOf,
  filtered,
  isSameLines,
  type Log,
  parseLog,
  replaceLog,
} from "../custody/logs.js";
import { ForgetFilter } from "../forget/filter.js";
import type { Workspace } from "../workspace.js";
import { mergeArchiveFiles, mergeLogs, withGaps, withoutDamage } from "./merge.js";
import { kindOf } from "./names.js";

/** What became of one file. */
export interface Taken {
  /** The file here, if it was written. */
  written: Stats | null;
  /** What the other side should hold, unless it does already. */
  reply: Buffer | null;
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
  /** The ids of the forgotten events that were offered. */
  readonly refusedEvents = new Set<string>();
  readonly #workspace: Workspace;
  readonly #archive: Archive;
  readonly #forgottenFolders: Set<string | undefined>;
  #isIndexDiscarded = false;

  constructor(workspace: Workspace) {
    const { paths, config } = workspace.settings;
    const forgetFilter = ForgetFilter.read(paths.data);
    this.cleaner = new Cleaner(forgetFilter);
    this.redacting = new Cleaner(forgetFilter, createRedactor(config.redaction));
    this.#workspace = workspace;
    this.#archive = new Archive(paths.archive);
    const { tombstones } = forgetFilter;
    const ids = tombstones.sessionIds.filter((sessionId) => tombstones.covers({ sessionId }));
    this.#forgottenFolders = new Set(
      ids.map(
        (sessionId) =>
          this.#archive.fileFor("machine", { provider: "provider", sessionId }, "main").split("/")[2],
      ),
    );
  }

  /** Whether a path lies in the archive folder of a session that is forgotten whole. */
  isForgotten(name: string): boolean {
    const [top, , , session] = name.split("/");
    return top === "archive" && this.#forgottenFolders.has(session);
  }

  /**
   * @param theirs - Null when the other side lacks the file.
   * @param isOurs - This machine appends to the file, so its copy keeps the name if the two cannot be merged.
   */
  async take(name: string, theirs: Buffer | null, isOurs: boolean): Promise<Taken> {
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

  /** For a file that is not wanted here: what the other side should hold in its place, if anything else. */
  cleanedArchiveFile(name: string, theirs: Buffer): Buffer | null {
    const file = ArchiveFile.parse(theirs, name);
    const cleaned = this.#cleaned(this.cleaner, name, file);
    return cleaned === file ? null : cleaned.encode();
  }

  /** Joins two copies of a log, and gives what the other side should hold unless it does already. */
  joinLogs(name: string, ours: Log, theirs: Buffer | null): { merged: Log; reply: Buffer | null } {
    const other = parseLog(theirs, name);
    const joined = mergeLogs(ours, other);
    const own = new Set(ours.lines);
    const clean = (line: string) => {
      const cleaned = (own.has(line) ? this.cleaner : this.#cleanerFor(ours)).event(line);
      const refused = cleaned === null && eventOf(line);
      if (refused) this.refusedEvents.add(refused.event_id);
      return cleaned;
    };
    const lines = kindOf(name) === "tombstones" ? joined.lines : filtered(joined.lines, clean);
    const merged = { revision: joined.revision, lines };
    // A torn line stays where it is, and does not travel.
    const whole = lines.filter((line) => parseLine(line) !== "invalid-json");
    const isAgreed = theirs
      ? merged.revision === other.revision && isSameLines(whole.toSorted(), other.lines.toSorted())
      : whole.length === 0;
    // An empty file would look half copied, so a log that has lost every line gets a header.
    const revision = whole.length === 0 ? Math.max(merged.revision, 1) : merged.revision;
    return { merged, reply: isAgreed ? null : encodeLog({ revision, lines: whole }) };
  }

  async #takeLog(name: string, theirs: Buffer | null): Promise<Taken> {
    let reply: Buffer | null = null;
    const filter = kindOf(name) === "tombstones" ? String : this.cleaner.event;
    const written = await replaceLog(this.#pathOf(name), filter, async (ours) => {
      const joined = this.joinLogs(name, ours, theirs);
      reply = joined.reply;
      if (joined.merged.revision === ours.revision && isSameLines(joined.merged.lines, ours.lines))
        return null;
      const kept = new Set(joined.merged.lines);
      const replaced = ours.lines.flatMap((line) => (kept.has(line) ? [] : (eventOf(line)?.event_id ?? [])));
      if (replaced.length > 0) await this.#outdate([], replaced);
      return joined.merged;
    });
    return { written, reply };
  }

  async #takeArchiveFile(name: string, bytes: Buffer | null, isOurs: boolean): Promise<Taken> {
    const path = this.#pathOf(name);
    const stored = readIfThere(path);
    if (stored && bytes?.equals(stored)) return { written: null, reply: null };
    const ours = ArchiveFile.parse(stored ?? Buffer.alloc(0), path);
    const theirs = ArchiveFile.parse(bytes ?? Buffer.alloc(0), name);
    let merged = mergeArchiveFiles(ours, theirs);
    let spare: string | undefined;
    if (!merged) {
      const loser = withoutDamage(isOurs ? theirs : ours).encode();
      spare = name.replace(
        /(?:\+\d+)?\.bta$/,
        `+${createHash("sha256").update(loser).digest().readUInt32LE()}.bta`,
      );
      await this.#takeArchiveFile(spare, loser, false);
      merged = withoutDamage(isOurs ? ours : theirs);
    }
    if (merged.frames.length === 0) return { written: null, reply: null };

    const cleaned = this.#cleaned(this.#cleanerFor(ours), name, merged, ours);
    const encoded = cleaned.encode();
    const reply = bytes?.equals(encoded) ? null : encoded;
    if (encoded.equals(withoutDamage(ours).encode())) return { written: null, reply, spare };
    const isAppended = ours.frames.every((frame, at) => cleaned.frames[at]?.bytes.equals(frame.bytes));
    if (!isAppended) await this.#outdate([sessionOf(name, merged).sessionId], []);
    return {
      written: writeAtomic(path, ours.state === "damaged" ? withGaps(cleaned).encode() : encoded),
      reply,
      spare,
    };
  }

  /** A copy that was redacted here must not get its secrets back from one that was rewritten elsewhere. */
  #cleanerFor(ours: { revision: number }): Cleaner {
    return ours.revision > 0 ? this.redacting : this.cleaner;
  }

  #cleaned(cleaner: Cleaner, name: string, file: ArchiveFile, ours?: ArchiveFile): ArchiveFile {
    const below = name.slice("archive/".length);
    return cleaner.archiveFile(this.#archive, sessionOf(name, file), below, file, {
      isClean: new Set(ours?.frames),
    });
  }

  /** Stored text is about to change, so all that was made from it must go first. */
  async #outdate(sessionIds: string[], eventIds: string[]): Promise<void> {
    noteStale(this.#workspace.settings, sessionIds, eventIds);
    if (!this.#isIndexDiscarded) await discardIndex(this.#workspace);
    this.#isIndexDiscarded = true;
  }

  #pathOf(name: string): string {
    return join(this.#workspace.settings.paths.data, name);
  }
}

/** By its folder's name when the frame that says so was lost. */
function sessionOf(name: string, { frames }: ArchiveFile): SessionKey {
  const [, , provider = "", sessionId = ""] = name.split("/");
  const described = frames.find((frame) => frame.type === "stream")?.descriptor ?? { provider, sessionId };
  return { provider: described.provider, sessionId: described.sessionId };
}
