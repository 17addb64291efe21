import { existsSync } from "node:fs";
import { join } from "node:path";
import { listFiles, readIfThere, statOf, writeAtomic } from "@backtrail/schema/files";
import { machineOf } from "@backtrail/schema/log";
import type { Cleaner } from "../forget/cleaner.js";
import { sha256 } from "../sha256.js";
import type { FolderSettings } from "./data-folder.js";
import { eventOf, filtered, type Log, parseLog } from "./logs.js";
import { LABEL_FILE, MachineLabels } from "./machine-labels.js";
import { isMachineLog, kindOf, TOMBSTONE_LOG } from "./names.js";

/** Starts the name under which a log that belongs to no machine is shared. */
export const MIRROR = "other-";

/** Writes this machine's name where other machines will find it. */
export function publishLabel({ env, paths }: FolderSettings): void {
  const { id, label } = machineOf(env);
  const path = join(paths.data, "events", id, LABEL_FILE);
  const text = `${JSON.stringify({ version: 1, label })}\n`;
  if (String(readIfThere(path)) !== text) writeAtomic(path, text);
}

/** The archive files, logs and labels of the data folder, by their path in it. Logs that are links are listed apart. */
export function historyFiles({ paths }: FolderSettings): { names: string[]; linked: string[] } {
  const events = listFiles(join(paths.data, "events"));
  const names = [
    ...listFiles(paths.archive).files.map((name) => `archive/${name}`),
    ...events.files.map((name) => `events/${name}`),
  ];
  return {
    names: names.filter((name) => kindOf(name)),
    linked: events.links
      .map((name) => `events/${name}`)
      .filter((name) => kindOf(name) === "log" && statOf(join(paths.data, name))?.isFile()),
  };
}

/**
 * What a sync offers: for each name in the shared folder, the file here. A log that another program writes has no
 * machine, and two machines may give theirs one name. So it is offered under a name of this machine's.
 */
export function offeredFiles(settings: FolderSettings, shared: ReadonlySet<string>): Map<string, string> {
  const { paths, env } = settings;
  const labels = new MachineLabels(paths.data);
  const isMachines = (name: string) => {
    const [, id = ""] = name.split("/");
    const signs = [
      join(paths.archive, id),
      ...[LABEL_FILE, TOMBSTONE_LOG].map((file) => join(paths.data, "events", id, file)),
    ];
    return isMachineLog(name) && (labels.isOwn(id) || shared.has(name) || signs.some(existsSync));
  };
  const { id } = machineOf(env);
  const mirrored = (name: string): [string, string] => [
    `events/${id}/${MIRROR}${sha256(name).toString("hex").slice(0, 16)}.jsonl`,
    name,
  ];
  const { names, linked } = historyFiles(settings);
  return new Map([
    ...names.map((name): [string, string] =>
      kindOf(name) === "log" && !isMachines(name) ? mirrored(name) : [name, name],
    ),
    ...linked.map(mirrored),
  ]);
}

/** A log's events as they may leave this machine. Nothing has masked what another program wrote. */
export function outgoingLog(path: string, redacting: Cleaner): Log {
  const { revision, lines } = parseLog(readIfThere(path), path);
  return { revision, lines: filtered(lines.filter(eventOf), redacting.event) };
}

/** Below `state/`, for what each sync remembers of its shared folder. */
export const SYNC_STATE = "sync";
