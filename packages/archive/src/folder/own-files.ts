import { existsSync } from "node:fs";
import { join } from "node:path";
import { type BacktrailEvent, normalizeEvent, parseRecords } from "@backtrail/schema";
import { DRAFT, listFiles, readIfThere, statOf, writeAtomic } from "@backtrail/schema/files";
import { machineOf } from "@backtrail/schema/log";
import type { Cleaner } from "../forget/cleaner.js";
import { sha256 } from "../sha256.js";
import type { FolderSettings } from "./data-folder.js";
import { eventOf, filteredLine, type Log, readLog, repeatable } from "./logs.js";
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

/** The folders of a data folder, and of a shared one, that hold history. */
export const HISTORY_FOLDERS: readonly string[] = ["archive", "events"];

/**
 * The archive files, logs and labels of the data folder, by their path in it. Logs that are links are listed apart,
 * and so are the drafts that a killed process left.
 */
export function historyFiles({ paths }: FolderSettings, folders = HISTORY_FOLDERS) {
  const listed = folders.map((top) => ({ top, ...listFiles(join(paths.data, top)) }));
  const [files, links] = (["files", "links"] as const).map((key) =>
    listed.flatMap((each) => each[key].map((name) => `${each.top}/${name}`)),
  ) as [string[], string[]];
  return {
    names: files.filter((name) => kindOf(name)),
    linked: links.filter((name) => kindOf(name) === "log" && statOf(join(paths.data, name))?.isFile()),
    drafts: files.filter((name) => name.endsWith(DRAFT)),
  };
}

/**
 * What a sync offers: for each name in the shared folder, the file here. A log that another program writes has no
 * machine, and two machines may give theirs one name. So it is offered under a name of this machine's.
 */
export function offeredFiles(
  settings: FolderSettings,
  { names, linked }: { names: string[]; linked: string[] },
  shared: readonly string[],
): Map<string, string> {
  const { paths, env } = settings;
  const labels = new MachineLabels(paths.data);
  const isMachines = (name: string) => {
    const [, id = ""] = name.split("/");
    const signs = [
      join(paths.archive, id),
      ...[LABEL_FILE, TOMBSTONE_LOG].map((file) => join(paths.data, "events", id, file)),
    ];
    return isMachineLog(name) && (labels.isOwn(id) || shared.includes(name) || signs.some(existsSync));
  };
  const { id } = machineOf(env);
  const mirrored = (name: string): [string, string] => [
    `events/${id}/${MIRROR}${sha256(name).toString("hex").slice(0, 16)}.jsonl`,
    name,
  ];
  return new Map([
    ...names.map((name): [string, string] =>
      name.endsWith(".jsonl") && kindOf(name) === "log" && !isMachines(name) ? mirrored(name) : [name, name],
    ),
    ...linked.map(mirrored),
  ]);
}

/** The events of all logs. */
export function* loggedEvents(
  settings: FolderSettings,
  mayMatter?: (bytes: Buffer) => boolean,
): Generator<BacktrailEvent> {
  const { names, linked } = historyFiles(settings, ["events"]);
  for (const name of [...names, ...linked].filter((each) => kindOf(each) === "log")) {
    for (const line of readLog(join(settings.paths.data, name), { mayMatter }).lines)
      yield* parseRecords(line).records.flatMap((record) => normalizeEvent(record) ?? []);
  }
}

/** A log's events as they may leave this machine. Nothing has masked what another program wrote. */
export function outgoingLog(path: string, redacting: Cleaner): Log {
  const { revision, lines } = readLog(path);
  function* outgoing() {
    for (const line of lines) {
      const kept = eventOf(line) && filteredLine(line, redacting.event);
      if (kept) yield kept;
    }
  }
  return { revision, lines: repeatable(outgoing) };
}

/** Below `state/`, for what each sync remembers of its shared folder. */
export const SYNC_STATE = "sync";
