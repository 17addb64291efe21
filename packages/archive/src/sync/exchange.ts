import { dirname, join } from "node:path";
import { BacktrailError } from "@backtrail/schema";
import { crossesLink, readIfThere, statOf } from "@backtrail/schema/files";
import type { ExclusionTest } from "@backtrail/schema/log";
import type { DataFolder } from "../folder/data-folder.js";
import { Exclusions } from "../folder/exclusions.js";
import { inspect, soundPart } from "../folder/inspect.js";
import { parseLog } from "../folder/logs.js";
import { MachineLabels } from "../folder/machine-labels.js";
import { inOrder, kindOf, machineIn } from "../folder/names.js";
import { MIRROR, offeredFiles, outgoingLog, publishLabel } from "../folder/own-files.js";
import { ArchiveFile } from "../frames/archive-file.js";
import { groupByStream, streamOf } from "../merge/duplicates.js";
import { Intake, type Taken } from "../merge/intake.js";
import { advance, type Task } from "../task.js";
import { Agreements } from "./agreements.js";
import { isRenamedCopy, originalOf, possibleCopies, takeConflictCopy } from "./conflict-copies.js";
import { isHeldBy, removeDuplicates } from "./shared-copies.js";
import type { SharedFolder } from "./shared-folder.js";

/** What a sync has done so far, by path in the shared folder. */
export type Tally = Record<"sent" | "received" | "removed" | "waiting" | "mended" | "ignored", Set<string>>;

/** One pass over the files of both sides. Whoever calls `run` holds the writer's lock. */
export class Exchange {
  readonly agreements: Agreements;
  readonly #folder: DataFolder;
  readonly #shared: SharedFolder;
  readonly #tally: Tally;
  readonly #intake: Intake;
  readonly #labels: MachineLabels;
  readonly #exclusions: Exclusions | null;

  constructor(folder: DataFolder, shared: SharedFolder, tally: Tally, isExcluded: ExclusionTest | null) {
    this.#folder = folder;
    this.#shared = shared;
    this.#tally = tally;
    this.#exclusions = isExcluded && new Exclusions(folder.paths.archive, isExcluded);
    this.#intake = new Intake(folder, this.#exclusions);
    this.#labels = new MachineLabels(folder.paths.data);
    this.agreements = new Agreements(folder, shared.path, this.#intake.cleaner.forgetFilter.version);
  }

  /**
   * Refuses a folder with a damaged or newer file in it, before anything has changed. Then, if a copy of this data
   * folder has written there under the same id, takes another.
   */
  async prepare({ signal }: Task): Promise<void> {
    let isIdShared = false;
    for (const name of this.#shared.list().names) {
      if (this.agreements.knows(name, this.#shared.stat(name)) || this.#intake.isForgotten(name)) continue;
      const bytes = await this.#shared.read(name);
      signal?.throwIfAborted();
      if (!bytes || (kindOf(name) === "archive" && readIfThere(this.#ownPath(name))?.equals(bytes))) continue;
      if (isRenamedCopy(name, bytes, join(this.#shared.path, name))) this.#shared.setAside(name);
      else if (this.#judge(name, bytes, true) === "whole")
        isIdShared ||= this.#intake.showsSharedId(name, bytes);
    }
    if (isIdShared) await this.#intake.leaveId();
  }

  /** Exchanges the files that `isChosen` picks. */
  async run(isChosen: (name: string) => boolean, task: Task): Promise<void> {
    // If this machine takes a new id during a pass, its files are renamed, so the pass runs again.
    for (let machine = ""; machine !== this.#intake.machine; ) {
      machine = this.#intake.machine;
      publishLabel(this.#folder);
      await this.#pass(isChosen, task);
    }
  }

  async #pass(isChosen: (name: string) => boolean, task: Task): Promise<void> {
    const { names: theirs, strangers } = this.#shared.list();
    this.#shared.prepare(strangers);
    for (const name of [...theirs, ...strangers].filter(
      (each) => isChosen(each) && this.#intake.isForgotten(each),
    )) {
      this.#shared.remove(name.split("/").slice(0, 4).join("/"));
      this.#tally.removed.add(name);
    }
    for (const name of possibleCopies(theirs, strangers)) await this.#exchangeConflictCopy(name, isChosen);

    const offered = offeredFiles(this.#folder, new Set(theirs));
    const names = inOrder(
      [...theirs, ...offered.keys()].filter((name) => isChosen(name) && !this.#intake.isForgotten(name)),
    );
    const expired = this.#expiredFolders(names, offered);
    const streams = groupByStream(names.filter((name) => kindOf(name) === "archive"));
    const compared = new Set<string[]>();
    for (const [done, name] of names.entries()) {
      const copies = streams.get(streamOf(name)) ?? [];
      const others = copies.filter((other) => other !== name);
      if (expired.has(dirname(name))) this.agreements.note(name, this.#shared.stat(name), null);
      else if (await this.#exchange(name, offered.get(name) ?? name, others)) compared.add(copies);
      await advance(task, "syncing", done + 1, names.length, name);
    }
    const isOutdated = (name: string) => this.#labels.isEarlier(machineIn(name));
    for (const copies of compared) await removeDuplicates(this.#shared, copies, isOutdated);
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
    if (this.agreements.holds(name, theirStats, ourStats, otherStats)) {
      this.agreements.note(name, theirStats, ourStats, otherStats);
      return false;
    }
    if (!shared.admits(name)) {
      tally.ignored.add(name);
      return false;
    }

    const found = theirStats ? await shared.read(name) : null;
    const state = found ? this.#judge(name, found, false) : "whole";
    // Even a damaged file may hold lines that this machine lacks, so its undamaged part is used.
    const theirs = found && state !== "whole" ? soundPart(name, found) : found;
    if (found && state !== "whole" && !this.#canReplace(name) && !this.#holdsForgotten(name, found)) {
      tally.waiting.add(name);
      return false;
    }
    if (theirs && this.#intake.holdsOnlyForgotten(name, theirs)) {
      shared.remove(name);
      tally.removed.add(name);
      return ourStats ? this.#exchange(name, ownName, others) : true;
    }
    if (state === "damaged") tally.mended.add(name);
    const merged = await this.#merge(name, ownName, theirs);
    if (merged.spare) await this.#exchange(merged.spare, merged.spare);
    if (merged.written) tally.received.add(name);
    let reply = state === "whole" ? merged.reply : (merged.reply ?? theirs);
    if (reply && !found && (await isHeldBy(shared, others, ArchiveFile.parse(reply, name)))) reply = null;
    if (reply) tally.sent.add(name);
    if (!reply && state !== "whole") shared.remove(name);
    else
      this.agreements.note(
        name,
        reply ? shared.write(name, reply) : theirStats,
        merged.written ?? ourStats,
        otherStats,
      );
    return true;
  }

  async #exchangeConflictCopy(name: string, isChosen: (name: string) => boolean): Promise<void> {
    const shared = this.#shared;
    const [key, stats] = [`copy of ${name}`, shared.stat(name)];
    if (!stats || !shared.admits(name) || (name.startsWith("archive/") && !isChosen(name))) return;
    if (this.agreements.holds(key, stats, null)) return this.agreements.note(key, stats, null);
    const bytes = await shared.read(name);
    const original = bytes && originalOf(name, bytes, join(shared.path, name));
    if (!bytes || !original || !isChosen(original)) return;
    const isWanted = (sound: Buffer) =>
      !this.#isMirror(original) && !this.#isLinked(original) && !this.#isLeftOut(original, sound);
    const { received, reply } = await takeConflictCopy(this.#intake, original, bytes, isWanted);
    if (received) this.#tally.received.add(received);
    if (reply !== "remove") return this.agreements.note(key, reply ? shared.write(name, reply) : stats, null);
    shared.remove(name);
    this.#tally.removed.add(name);
  }

  async #merge(name: string, ownName: string, theirs: Buffer | null): Promise<Taken> {
    const intake = this.#intake;
    if (kindOf(name) === "log" && (this.#isMirror(name) || this.#isLinked(name))) {
      const ours = outgoingLog(this.#ownPath(ownName), intake.redacting);
      return { written: null, reply: intake.joinLogs(name, ours, theirs).reply };
    }
    if (this.#isLeftOut(name, theirs))
      return { written: null, reply: theirs && intake.cleanedFile(name, theirs) };
    return intake.take(name, theirs);
  }

  /** Throws for a damaged file, unless this machine can replace it. */
  #judge(name: string, bytes: Buffer, isThorough: boolean): ArchiveFile["state"] {
    const path = join(this.#shared.path, name);
    const state = inspect(name, bytes, path, isThorough);
    if (state !== "damaged" || this.#canReplace(name)) return state;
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

  /** A half-copied file is not left waiting with something forgotten in it. Its machine sends the rest again. */
  #holdsForgotten(name: string, theirs: Buffer): boolean {
    const sound = soundPart(name, theirs);
    if (sound && this.#intake.cleanedFile(name, sound)) return true;
    // The file's unfinished end cannot be read. If the copy here was rewritten since, something in the file was
    // forgotten or masked.
    const read = kindOf(name) === "archive" ? ArchiveFile.parse : parseLog;
    const ours = readIfThere(this.#ownPath(name));
    return ours !== null && theirs.length > 0 && read(ours, name).revision > read(theirs, name).revision;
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
  #expiredFolders(names: readonly string[], offered: ReadonlyMap<string, string>): Set<string> {
    if (this.#folder.config.archive.maxAgeDays === null) return new Set();
    const files = names.filter((name) => kindOf(name) === "archive");
    const folders = new Set(files.map((name) => dirname(name)));
    for (const name of files)
      if (offered.has(name) || !this.agreements.knows(name, this.#shared.stat(name)))
        folders.delete(dirname(name));
    return folders;
  }

  #ownPath(name: string): string {
    return join(this.#folder.paths.data, name);
  }
}
