import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { BacktrailError } from "@backtrail/schema";
import { crossesLink, readIfThere, removeFile, statOf } from "@backtrail/schema/files";
import type { ExclusionTest } from "@backtrail/schema/log";
import type { DataFolder } from "../folder/data-folder.js";
import { Exclusions } from "../folder/exclusions.js";
import { inspect, soundPart } from "../folder/inspect.js";
import { logChunks, parseLog, readLog } from "../folder/logs.js";
import { MachineLabels } from "../folder/machine-labels.js";
import { inOrder, kindOf, machineIn, sessionFolderOf } from "../folder/names.js";
import { historyFiles, MIRROR, offeredFiles, outgoingLog, publishLabel } from "../folder/own-files.js";
import { ArchiveFile } from "../frames/archive-file.js";
import { decodeName } from "../frames/names.js";
import { groupByStream, streamOf } from "../merge/duplicates.js";
import { Intake, type Taken } from "../merge/intake.js";
import { advance, type Task } from "../task.js";
import type { Agreements } from "./agreements.js";
import { isRenamedCopy, originalOf, possibleCopies, takeConflictCopy } from "./conflict-copies.js";
import { isHeldBy, removeDuplicates } from "./shared-copies.js";
import type { SharedFolder } from "./shared-folder.js";

/** What a sync has done so far, by path in the shared folder. */
export type Tally = Record<
  "sent" | "received" | "removed" | "waiting" | "damaged" | "mended" | "ignored",
  Set<string>
>;

/** One pass over the files of both sides. Whoever calls `run` holds the writer's lock. */
export class Exchange {
  /** Whether it met a file that had changed on either side. */
  hasCompared = false;
  readonly #agreements: Agreements;
  readonly #folder: DataFolder;
  readonly #shared: SharedFolder;
  readonly #tally: Tally;
  readonly #intake: Intake;
  readonly #labels: MachineLabels;
  readonly #exclusions: Exclusions | null;

  constructor(
    folder: DataFolder,
    shared: SharedFolder,
    agreements: Agreements,
    tally: Tally,
    isExcluded: ExclusionTest | null,
  ) {
    this.#folder = folder;
    this.#shared = shared;
    this.#tally = tally;
    this.#exclusions = isExcluded && new Exclusions(folder.paths.archive, isExcluded);
    this.#intake = new Intake(folder, this.#exclusions);
    this.#labels = new MachineLabels(folder.paths.data);
    this.#agreements = agreements;
    agreements.filter = this.#intake.cleaner.forgetFilter.version;
  }

  /**
   * Refuses a folder with a newer file or damaged tombstones in it, before anything has changed. Then, if a copy of
   * this data folder has written there under the same id, takes another.
   */
  async prepare({ signal }: Task): Promise<void> {
    let isIdShared = false;
    for (const name of this.#shared.list().names) {
      if (this.#agreements.knows(name, this.#shared.stamp(name)) || this.#intake.isForgotten(name)) continue;
      const bytes = await this.#shared.read(name);
      signal?.throwIfAborted();
      if (!bytes || (kindOf(name) === "archive" && readIfThere(this.#ownPath(name))?.equals(bytes))) continue;
      if (isRenamedCopy(name, bytes, join(this.#shared.path, name))) this.#shared.setAside(name);
      else if (this.#judge(name, bytes, true) === "whole")
        isIdShared ||= this.#intake.showsSharedId(name, bytes);
    }
    if (isIdShared) await this.#intake.leaveId();
  }

  /** Exchanges the files in these folders that `isChosen` picks. */
  async run(folders: readonly string[], isChosen: (name: string) => boolean, task: Task): Promise<void> {
    // If this machine takes a new id during a pass, its files are renamed, so the pass runs again.
    for (let machine = ""; machine !== this.#intake.machine; ) {
      machine = this.#intake.machine;
      publishLabel(this.#folder);
      await this.#pass(folders, isChosen, task);
    }
  }

  async #pass(folders: readonly string[], isChosen: (name: string) => boolean, task: Task): Promise<void> {
    const { names: theirs, strangers } = this.#shared.list(folders);
    this.#shared.prepare(strangers);
    for (const name of [...theirs, ...strangers].filter(
      (each) => isChosen(each) && this.#intake.isForgotten(each),
    )) {
      this.#shared.remove(name.split("/").slice(0, 4).join("/"));
      this.#tally.removed.add(name);
    }
    for (const name of possibleCopies(theirs, strangers)) await this.#exchangeConflictCopy(name, isChosen);

    const here = historyFiles(this.#folder, folders);
    for (const name of here.drafts) removeFile(this.#ownPath(name));
    const offered = offeredFiles(this.#folder, here, theirs);
    const names = [...new Set([...theirs, ...offered.keys()])].filter(
      (name) => isChosen(name) && !this.#intake.isForgotten(name),
    );
    const files = names.filter((name) => name.startsWith("archive/")).sort();
    const expired = this.#expiredFolders(files, offered);
    const streams = groupByStream(files);
    const copiesOf = (name: string) => streams.get(streamOf(name)) ?? [];
    const othersOf = (name: string) => copiesOf(name).filter((other) => other !== name);
    const changed = names.filter((name) => {
      if (expired.size === 0 || !expired.has(dirname(name)))
        return !this.#stillAgrees(name, offered.get(name) ?? name, othersOf(name));
      this.#agreements.note(name, [this.#shared.stamp(name), null]);
      return false;
    });
    const isOnlySent = (name: string) =>
      !this.#shared.stamp(name) && othersOf(name).length === 0 && machineIn(name) === this.#intake.machine;
    await this.#expect(changed.filter((name) => !isOnlySent(name)));

    const compared = new Set<string[]>();
    for (const [done, name] of inOrder(changed).entries()) {
      this.hasCompared = true;
      if (await this.#exchange(name, offered.get(name) ?? name, othersOf(name))) compared.add(copiesOf(name));
      await advance(task, "syncing", done + 1, changed.length, name);
    }
    const isOutdated = (name: string) => this.#labels.isEarlier(machineIn(name));
    for (const copies of compared) await removeDuplicates(this.#shared, copies, isOutdated);
  }

  #stillAgrees(name: string, ownName: string, others: readonly string[]): boolean {
    const stampsOf = (theirs: string, ours = theirs) => [
      this.#shared.stamp(theirs),
      statOf(this.#ownPath(ours)),
    ];
    const stamps = [...stampsOf(name, ownName), ...others.flatMap((other) => stampsOf(other))];
    return this.#agreements.renew(name, stamps, name === ownName && !this.#isLinked(name));
  }

  /** Tells the owner which sessions may grow or gain a copy. A name that was shortened does not tell its session. */
  async #expect(names: readonly string[]): Promise<void> {
    const folders = new Set(names.filter((name) => name.startsWith("archive/")).map(sessionFolderOf));
    const sessions = [...folders].flatMap((folder) => {
      const [provider, sessionId] = folder.split("/").map(decodeName);
      return provider && sessionId ? { provider, sessionId } : [];
    });
    if (folders.size > 0)
      await this.#folder.owner.expect(sessions.length === folders.size ? sessions : undefined);
  }

  /**
   * Returns whether the file had to be compared.
   *
   * @param others - The other copies of its stream. What one of them holds is neither sent nor taken in.
   */
  async #exchange(name: string, ownName: string, others: readonly string[] = []): Promise<boolean> {
    const [shared, tally] = [this.#shared, this.#tally];
    // Sizes and times are taken before the files are read, so that the next sync notices a change made meanwhile.
    const [theirStats, ourStats] = [shared.stat(name), statOf(this.#ownPath(ownName))];
    const otherStats = others.flatMap((other) => [shared.stat(other), statOf(this.#ownPath(other))]);
    if (!shared.admits(name)) {
      tally.ignored.add(name);
      return false;
    }

    const found = theirStats ? await shared.read(name) : null;
    const state = found ? this.#judge(name, found, tally.damaged.has(name)) : "whole";
    // Even a damaged file may hold lines that this machine lacks, so its undamaged part is used.
    const theirs = found && state !== "whole" ? soundPart(name, found) : found;
    if (found && state !== "whole" && !this.#canReplace(name) && !this.#holdsForgotten(name, found)) {
      if (state === "unfinished") tally.waiting.add(name);
      return false;
    }
    tally.damaged.delete(name);
    if (theirs && this.#intake.holdsOnlyForgotten(name, theirs)) {
      shared.remove(name);
      tally.removed.add(name);
      return ourStats ? this.#exchange(name, ownName, others) : true;
    }
    if (state === "damaged") tally.mended.add(name);
    const doubts = this.#exclusions?.doubts;
    const merged = await this.#merge(name, ownName, theirs);
    if (merged.spare) await this.#exchange(merged.spare, merged.spare);
    if (merged.written) tally.received.add(name);
    let reply = state === "whole" ? merged.reply : (merged.reply ?? theirs);
    if (Buffer.isBuffer(reply) && !found && (await isHeldBy(shared, others, ArchiveFile.parse(reply, name))))
      reply = null;
    if (reply) tally.sent.add(name);
    if (!reply && state !== "whole") shared.remove(name);
    else {
      const stamps = [
        reply ? shared.write(name, reply) : theirStats,
        merged.written ?? ourStats,
        ...otherStats,
      ];
      // What was kept back for an unknown folder is compared again, since another file may come to name that.
      if (doubts === this.#exclusions?.doubts) this.#agreements.note(name, stamps);
    }
    return true;
  }

  async #exchangeConflictCopy(name: string, isChosen: (name: string) => boolean): Promise<void> {
    const shared = this.#shared;
    const [key, stats] = [`copy of ${name}`, shared.stat(name)];
    if (!stats || !shared.admits(name) || (name.startsWith("archive/") && !isChosen(name))) return;
    if (this.#agreements.renew(key, [stats])) return;
    const bytes = await shared.read(name);
    const original = bytes && originalOf(name, bytes, join(shared.path, name));
    if (!bytes || !original || !isChosen(original)) return;
    this.hasCompared = true;
    await this.#expect([original]);
    const isWanted = (sound: Buffer) =>
      !this.#isMirror(original) && !this.#isLinked(original) && !this.#isLeftOut(original, sound);
    const { received, reply } = await takeConflictCopy(this.#intake, original, bytes, isWanted);
    if (received) this.#tally.received.add(received);
    if (reply !== "remove") return this.#agreements.note(key, [reply ? shared.write(name, reply) : stats]);
    shared.remove(name);
    this.#tally.removed.add(name);
  }

  async #merge(name: string, ownName: string, theirs: Buffer | null): Promise<Taken> {
    const intake = this.#intake;
    if (kindOf(name) === "log" && (this.#isMirror(name) || this.#isLinked(name))) {
      const ours = outgoingLog(this.#ownPath(ownName), intake.redacting);
      const reply = intake.joinLogs(name, ours, theirs).theirs;
      return { written: null, reply: reply && logChunks(reply) };
    }
    if (this.#isLeftOut(name, theirs))
      return { written: null, reply: theirs && intake.cleanedFile(name, theirs) };
    return intake.take(name, theirs);
  }

  /** Throws for another machine's damaged tombstones, without which forgotten things could come back. */
  #judge(name: string, bytes: Buffer, isThorough: boolean): ArchiveFile["state"] {
    const path = join(this.#shared.path, name);
    const state = inspect(name, bytes, path, isThorough);
    if (state === "damaged") this.#tally.damaged.add(name);
    if (state !== "damaged" || kindOf(name) !== "tombstones" || this.#canReplace(name)) return state;
    throw new BacktrailError(
      "damaged_file",
      `${path} is damaged, so the sync was refused. Sync on the machine that wrote it, which replaces it, or move it out of the folder.`,
    );
  }

  /** Another machine's file may still be on its way, and writing over it would make the sharing tool see a conflict. */
  #canReplace(name: string): boolean {
    return (
      this.#isMirror(name) || (this.#labels.isOwn(machineIn(name)) && statOf(this.#ownPath(name)) !== null)
    );
  }

  /** A half-copied or damaged file is not left with something forgotten in it. Its machine sends the rest again. */
  #holdsForgotten(name: string, theirs: Buffer): boolean {
    const sound = soundPart(name, theirs);
    if (sound && this.#intake.cleanedFile(name, sound)) return true;
    // The file's unfinished end cannot be read. If the copy here was rewritten since, something in the file was
    // forgotten or masked.
    const path = this.#ownPath(name);
    if (theirs.length === 0 || !statOf(path)) return false;
    return kindOf(name) === "archive"
      ? ArchiveFile.parse(readFileSync(path), name).revision > ArchiveFile.parse(theirs, name).revision
      : readLog(path).revision > parseLog(theirs, name).revision;
  }

  #isMirror(name: string): boolean {
    return name.startsWith(`events/${this.#intake.machine}/${MIRROR}`);
  }

  #isLinked(name: string): boolean {
    return name.startsWith("events/") && crossesLink(this.#ownPath("events"), name.slice("events/".length));
  }

  /** An excluded session is neither sent nor taken in. */
  #isLeftOut(name: string, theirs: Buffer | null): boolean {
    return kindOf(name) === "archive" && (this.#exclusions?.coversFile(name, theirs) ?? false);
  }

  /** Sessions that were here, that the age limit has removed, and that have not changed since. */
  #expiredFolders(files: readonly string[], offered: ReadonlyMap<string, string>): Set<string> {
    if (this.#folder.config.archive.maxAgeDays === null || !this.#agreements.isSameFilter) return new Set();
    const folders = new Set(files.map((name) => dirname(name)));
    for (const name of files)
      if (offered.has(name) || !this.#agreements.knows(name, this.#shared.stamp(name)))
        folders.delete(dirname(name));
    return folders;
  }

  #ownPath(name: string): string {
    return `${this.#folder.paths.data}/${name}`;
  }
}
