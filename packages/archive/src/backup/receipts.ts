import { statSync } from "node:fs";
import { join } from "node:path";
import { hash, parseLine } from "@backtrail/schema";
import { listFiles, removeFile, writeAtomic } from "@backtrail/schema/files";
import { machineOf, Tombstones } from "@backtrail/schema/log";
import { AUDIT_LOG } from "../folder/audit.js";
import type { FolderSettings } from "../folder/data-folder.js";
import { encodeLog, eventOf, parseLog, readLog } from "../folder/logs.js";
import { kindOf } from "../folder/names.js";
import { ArchiveFile } from "../frames/archive-file.js";
import { sha256 } from "../sha256.js";
import { counted } from "../task.js";
import { CONFIG } from "./config.js";
import type { BackupEntry } from "./container.js";
import { startOf } from "./encryption.js";

const MOST_RECEIPTS = 100;
/** An audit event follows the writing of its backup at once. */
const AUDIT_DELAY_MS = 60_000;

interface Totals {
  events: number;
  tombstones: number;
  damagedFiles: number;
  hasWiki: boolean;
  hasConfig: boolean;
}

/** How much a backup holds. It stands in for the backup where that cannot be read, as without its secret key. */
export class Inventory {
  totals: Totals = { events: 0, tombstones: 0, damagedFiles: 0, hasWiki: false, hasConfig: false };
  /** The source bytes of each stream's longest generation, under `<session> <role>`. */
  readonly streams = new Map<string, number>();
  /** The hash of each event's id, once for each time that it stands in one log. The ids would take ten times the memory. */
  #events = new Float64Array();

  add({ name, bytes }: BackupEntry): void {
    const { totals } = this;
    totals.hasWiki ||= name.startsWith("wiki/");
    totals.hasConfig ||= name === CONFIG;
    const kind = kindOf(name);
    if (kind === "tombstones") totals.tombstones += [...parseLog(bytes, name).lines].length;
    if (kind === "log") {
      const ids = Array.from(parseLog(bytes, name).lines, (line) => hash(0, eventOf(line)?.event_id ?? line));
      this.#events = unionOf(this.#events, Float64Array.from(ids).sort());
      totals.events = this.#events.length;
    }
    const file = kind === "archive" ? ArchiveFile.parse(bytes, name) : undefined;
    if (!file?.stream) return;
    const key = `${file.stream.sessionId} ${file.stream.role}`;
    const generations = new Map<number, number>();
    for (const { descriptor } of file.data) {
      const size = (generations.get(descriptor.generation) ?? 0) + descriptor.sourceBytes;
      generations.set(descriptor.generation, size);
      this.streams.set(key, Math.max(this.streams.get(key) ?? 0, size));
    }
  }

  /** What this holds less of than an earlier one, in words, apart from what forgetting or an age limit explains. */
  lossesSince(earlier: Inventory, { env, config }: FolderSettings): string[] {
    const [now, before] = [this.totals, earlier.totals];
    const tombstones = Tombstones.read(env);
    const sessions = [...earlier.streams].flatMap(([key, size]) => {
      const [sessionId = ""] = key.split(" ");
      const isExplained =
        tombstones.names(sessionId) || (config.archive.maxAgeDays !== null && !this.streams.has(key));
      return isExplained || (this.streams.get(key) ?? -1) >= size ? [] : sessionId;
    });
    const hasForgotten = now.tombstones > before.tombstones;
    return [
      now.damagedFiles > before.damagedFiles &&
        `the sound copy of ${counted(now.damagedFiles, "damaged file")}`,
      sessions.length > 0 && `messages of ${counted(new Set(sessions).size, "session")}`,
      (now.tombstones < before.tombstones || (!hasForgotten && now.events < before.events)) && "events",
      before.hasWiki && !now.hasWiki && "the wiki",
      before.hasConfig && !now.hasConfig && CONFIG,
    ].filter((loss) => typeof loss === "string");
  }
}

/** Of two sorted lists, each number as often as the one that has it more often. */
function unionOf(a: Float64Array, b: Float64Array): Float64Array<ArrayBuffer> {
  const union = new Float64Array(a.length + b.length);
  let length = 0;
  for (let [i, j] = [0, 0]; i < a.length || j < b.length; length++) {
    const least = Math.min(a[i] ?? Infinity, b[j] ?? Infinity);
    if (a[i] === least) i++;
    if (b[j] === least) j++;
    union[length] = least;
  }
  return union.subarray(0, length);
}

/** The record that this data folder wrote a backup, or restored all of it. */
interface Receipt {
  action: "backup" | "restore";
  inventory: Inventory;
}

/** Every backup starts in a way of its own: with its time, or with a random key. */
function pathOf({ paths }: FolderSettings, start: string): string {
  return join(paths.state, "backups", `${sha256(start).toString("hex").slice(0, 32)}.jsonl`);
}

/**
 * A stream has a line of its own, which `forget` takes out as it does from any log in `state/`.
 *
 * @param start - What {@link startOf} gives for the backup.
 */
export function writeReceipt(settings: FolderSettings, start: string, { action, inventory }: Receipt): void {
  const records = [
    { action, totals: inventory.totals },
    ...[...inventory.streams].map(([stream, size]) => ({ stream, size })),
  ];
  writeAtomic(
    pathOf(settings, start),
    encodeLog({ revision: 0, lines: records.map((each) => JSON.stringify(each)) }),
  );
  const folder = join(settings.paths.state, "backups");
  const newestFirst = listFiles(folder)
    .files.map((name) => ({ path: join(folder, name), time: statSync(join(folder, name)).mtimeMs }))
    .sort((a, b) => b.time - a.time);
  for (const { path } of newestFirst.slice(MOST_RECEIPTS)) removeFile(path);
}

export function readReceipt(settings: FolderSettings, backup: string): Receipt | undefined {
  const path = pathOf(settings, startOf(backup));
  const [head, ...streams] = Array.from(readLog(path).lines, parseLine);
  const inventory = new Inventory();
  if (typeof head !== "object") {
    const action = auditedAction(settings, backup);
    return action && { action, inventory };
  }
  Object.assign(inventory.totals, head.totals);
  for (const each of streams)
    if (typeof each === "object") inventory.streams.set(String(each.stream), Number(each.size));
  return { action: head.action === "backup" ? "backup" : "restore", inventory };
}

/** Backups from before there were receipts are known by their audit events, which then gave no `bytes`. */
function auditedAction({ paths, env }: FolderSettings, backup: string): Receipt["action"] | undefined {
  const log = join(paths.data, "events", machineOf(env).id, AUDIT_LOG);
  const writtenAt = Math.floor(statSync(backup).mtimeMs);
  const delays = (type: string) =>
    Array.from(readLog(log).lines, eventOf).flatMap((event) =>
      event?.type === type && event.file === backup && event.bytes === undefined
        ? Date.parse(event.timestamp ?? "") - writtenAt
        : [],
    );
  if (delays("audit_backup").some((delay) => delay >= 0 && delay < AUDIT_DELAY_MS)) return "backup";
  return delays("audit_restore").some((delay) => delay >= 0) ? "restore" : undefined;
}
