import { dirname, join } from "node:path";
import { BacktrailError } from "@backtrail/schema";
import { type ExclusionTest, machineOf } from "@backtrail/schema/log";
import { ArchiveFile } from "@backtrail/store/internal";
import { crossesLink, readIfThere } from "../custody/files.js";
import { MachineLabels } from "../custody/machines.js";
import { statOf } from "../refresh/manifest.js";
import type { TaskOptions } from "../refresh/options.js";
import type { Workspace } from "../workspace.js";
import { Agreements } from "./agreements.js";
import { inspect } from "./inspect.js";
import { Intake, type Taken } from "./intake.js";
import { inOrder, kindOf } from "./names.js";
import { MIRROR, offeredFiles, outgoingLog } from "./own-files.js";
import type { SharedFolder } from "./shared-folder.js";

/** What a sync has done so far, by path in the shared folder. */
export type Tally = Record<"sent" | "received" | "removed" | "waiting" | "mended" | "ignored", Set<string>>;

/** One pass over the files of both sides. Whoever calls `run` holds the writer's lock. */
export class Exchange {
  readonly agreements: Agreements;
  readonly #workspace: Workspace;
  readonly #folder: SharedFolder;
  readonly #tally: Tally;
  readonly #intake: Intake;
  readonly #labels: MachineLabels;
  readonly #machine: string;
  readonly #isExcluded: ExclusionTest | null;

  constructor(workspace: Workspace, folder: SharedFolder, tally: Tally, isExcluded: ExclusionTest | null) {
    this.#workspace = workspace;
    this.#folder = folder;
    this.#tally = tally;
    this.#isExcluded = isExcluded;
    this.#intake = new Intake(workspace);
    this.#machine = machineOf(workspace.settings.env).id;
    this.#labels = new MachineLabels(workspace.settings);
    this.agreements = new Agreements(
      workspace.settings,
      folder.path,
      this.#intake.cleaner.forgetFilter.version,
    );
  }

  /** Refuses a folder with a damaged or newer file in it, before anything has changed. */
  async check({ signal }: TaskOptions): Promise<void> {
    for (const name of this.#folder.list().names) {
      if (this.agreements.knows(name, this.#folder.stat(name)) || this.#intake.isForgotten(name)) continue;
      const bytes = await this.#folder.read(name);
      const isKnown =
        kindOf(name) === "archive" && bytes?.equals(readIfThere(this.#ownPath(name)) ?? Buffer.alloc(0));
      if (bytes && !isKnown) this.#judge(name, bytes, true);
      signal?.throwIfAborted();
    }
  }

  /** Exchanges the files that `isChosen` picks. */
  async run(isChosen: (name: string) => boolean, { onProgress, signal }: TaskOptions): Promise<void> {
    const { names: theirs, strangers } = this.#folder.list();
    this.#folder.prepare(strangers);
    for (const name of [...theirs, ...strangers].filter(
      (each) => isChosen(each) && this.#intake.isForgotten(each),
    )) {
      this.#folder.remove(name.split("/").slice(0, 4).join("/"));
      this.#tally.removed.add(name);
    }
    const offered = offeredFiles(this.#workspace.settings, new Set(theirs));
    const names = inOrder(
      [...theirs, ...offered.keys()].filter((name) => isChosen(name) && !this.#intake.isForgotten(name)),
    );
    const expired = this.#expiredFolders(names, offered);
    for (const [done, name] of names.entries()) {
      if (expired.has(dirname(name))) this.agreements.note(name, this.#folder.stat(name), null);
      else await this.#exchange(name, offered.get(name) ?? name);
      onProgress?.({ phase: "syncing", done: done + 1, total: names.length, path: name });
      signal?.throwIfAborted();
    }
  }

  async #exchange(name: string, ownName: string): Promise<void> {
    const [folder, tally] = [this.#folder, this.#tally];
    // Both are taken before reading, so that a change from now on is seen next time.
    const [theirStats, ourStats] = [folder.stat(name), statOf(this.#ownPath(ownName))];
    if (this.agreements.holds(name, theirStats, ourStats))
      return this.agreements.note(name, theirStats, ourStats);
    if (!folder.admits(name)) return void tally.ignored.add(name);

    let theirs = theirStats ? await folder.read(name) : null;
    const state = theirs ? this.#judge(name, theirs, false) : "whole";
    if (state !== "whole") {
      if (!this.#canReplace(name)) return void tally.waiting.add(name);
      // An unfinished archive file's whole frames may be more than this machine has left.
      if (kindOf(name) !== "archive" || state === "damaged") theirs = null;
      if (state === "damaged") tally.mended.add(name);
    }
    if (theirs && this.#intake.holdsOnlyForgotten(name, theirs)) {
      folder.remove(name);
      tally.removed.add(name);
      return ourStats ? this.#exchange(name, ownName) : undefined;
    }
    const { written, reply, spare } = await this.#merge(name, ownName, theirs);
    if (spare) await this.#exchange(spare, spare);
    if (written) tally.received.add(name);
    if (reply) tally.sent.add(name);
    else if (state !== "whole") return folder.remove(name);
    this.agreements.note(name, reply ? folder.write(name, reply) : theirStats, written ?? ourStats);
  }

  async #merge(name: string, ownName: string, theirs: Buffer | null): Promise<Taken> {
    const intake = this.#intake;
    const isLinked =
      name.startsWith("events/") && crossesLink(this.#ownPath("events"), name.slice("events/".length));
    if (kindOf(name) === "log" && (this.#isMirror(name) || isLinked)) {
      const ours = outgoingLog(this.#ownPath(ownName), intake.redacting);
      return { written: null, reply: intake.joinLogs(name, ours, theirs).reply };
    }
    if (kindOf(name) === "archive" && this.#isLeftOut(name, theirs))
      return { written: null, reply: theirs && intake.cleanedArchiveFile(name, theirs) };
    return intake.take(name, theirs, name.split("/")[1] === this.#machine);
  }

  /** Throws for a damaged file, unless this machine can replace it. */
  #judge(name: string, bytes: Buffer, isThorough: boolean): ArchiveFile["state"] {
    const path = join(this.#folder.path, name);
    const state = inspect(name, bytes, path, isThorough);
    if (state !== "damaged" || this.#canReplace(name)) return state;
    throw new BacktrailError(
      "damaged_file",
      `${path} is damaged, so the sync was refused. Sync on the machine that wrote it, which replaces it, or delete it.`,
    );
  }

  /** Another machine's file may still be on its way, and writing over it would make the sharing tool see a conflict. */
  #canReplace(name: string): boolean {
    return (
      this.#isMirror(name) ||
      (this.#labels.isOwn(name.split("/")[1] ?? "") && statOf(this.#ownPath(name)) !== null)
    );
  }

  #isMirror(name: string): boolean {
    return name.startsWith(`events/${this.#machine}/${MIRROR}`);
  }

  /** An excluded session is neither sent nor taken in. */
  #isLeftOut(name: string, theirs: Buffer | null): boolean {
    const isExcluded = this.#isExcluded;
    if (!isExcluded) return false;
    const { frames } = ArchiveFile.parse(theirs ?? readIfThere(this.#ownPath(name)) ?? Buffer.alloc(0), name);
    return frames.some(
      (frame) => frame.type === "stream" && frame.descriptor.origin && isExcluded(frame.descriptor.origin),
    );
  }

  /** Sessions that were here, that the age limit has removed, and that have not changed since. */
  #expiredFolders(names: readonly string[], offered: ReadonlyMap<string, string>): Set<string> {
    if (this.#workspace.settings.config.archive.maxAgeDays === null) return new Set();
    const files = names.filter((name) => kindOf(name) === "archive");
    const folders = new Set(files.map((name) => dirname(name)));
    for (const name of files)
      if (offered.has(name) || !this.agreements.knows(name, this.#folder.stat(name)))
        folders.delete(dirname(name));
    return folders;
  }

  #ownPath(name: string): string {
    return join(this.#workspace.settings.paths.data, name);
  }
}
