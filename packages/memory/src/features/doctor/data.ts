import { accessSync, constants, lstatSync } from "node:fs";
import { dirname, join } from "node:path";
import { readForgetting } from "@backtrail/archive";
import { dataFilesHolding, textProbe } from "@backtrail/archive/forget";
import { verifyArchive, verifyLogs } from "@backtrail/archive/verify";
import { listFiles } from "@backtrail/schema/files";
import { ignoredKeys } from "@backtrail/schema/log";
import { failureOf } from "@backtrail/store";
import { forgetFilterOf } from "../../core/forgetting.js";
import { readNotes } from "../../core/notes.js";
import type { Settings } from "../../core/settings.js";
import { counted, localTime, shellWord, size } from "../../core/text/format.js";
import type { Workspace } from "../../core/workspace.js";
import { some, topic } from "./check.js";
import type { DoctorOptions } from "./options.js";
import type { DoctorCheck } from "./schemas.js";

export function checkSettings({ config }: Settings): DoctorCheck[] {
  return ignoredKeys(config).map((key) =>
    topic("config").warning(
      `${JSON.stringify(key)} in config.json is no setting, and is ignored`,
      "Check its spelling, or remove it.",
    ),
  );
}

export function checkPermissions({ paths: { data } }: Settings): DoctorCheck[] {
  const permissions = topic("permissions");
  try {
    accessSync(data, constants.R_OK | constants.W_OK | constants.X_OK);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "ENOENT") return [];
    return [
      permissions.warning(
        `${data} cannot be written, so nothing new is kept`,
        "Check its owner, or set BACKTRAIL_HOME to another folder.",
      ),
    ];
  }
  // Windows has no such modes, and the plugin's folder holds only programs.
  if (process.platform === "win32") return [];
  const names = listFiles(data, (folder) => !/^(?:plugin|state\/models|wiki\/\.git)$/.test(folder)).files;
  const isOpen = (path: string) => ((lstatSync(path, { throwIfNoEntry: false })?.mode ?? 0) & 0o077) !== 0;
  // An editor writes these with its own modes, and the folder above them protects them.
  const ours = names.filter((name) => name !== "config.json" && !name.startsWith("wiki/"));
  const open = [...new Set([".", ...names.map((name) => dirname(name)), ...ours])]
    .map((name) => join(data, name, "."))
    .filter(isOpen);
  if (open.length === 0) return [permissions.ok(`Only you can read ${data}`)];
  return [
    permissions.warning(`Others have access to ${some(open)}`, `Run \`chmod -R go= ${shellWord(data)}\`.`),
  ];
}

export async function checkArchive(settings: Settings, options: DoctorOptions): Promise<DoctorCheck[]> {
  const archive = topic("archive");
  const found = await verifyArchive(settings, options);
  const problems = [
    found.damaged.length > 0 &&
      archive.damage(
        `Damaged or unreadable: ${some(found.damaged)}. Their other frames can still be read`,
        "`backtrail backup --restore` or `backtrail sync` mends them from a sound copy, and `backtrail index rebuild` from the client's files.",
      ),
    found.rearchived.length > 0 &&
      archive.warning(
        `Damaged, but archived again since: ${some(found.rearchived)}`,
        "Nothing needs doing. Have the disk checked if it happens again.",
      ),
    found.newer.length > 0 &&
      archive.damage(`Written by a newer release: ${some(found.newer)}`, "Upgrade Backtrail."),
  ].filter((check) => check !== false);
  const checked = `${counted(found.frames, "checksum")} hold in ${counted(found.files, "file")} (${size(found.bytes)})`;
  return problems.length > 0
    ? problems
    : [archive.ok(options.deep ? `${checked}, and every frame unpacks` : checked)];
}

export function checkEvents(settings: Settings): DoctorCheck[] {
  const events = topic("events");
  const { logs, lines, torn } = verifyLogs(settings);
  if (torn.length > 0)
    return [
      events.warning(
        `Some lines are no events in ${some(torn)}`,
        "Correct or delete those lines. All others are read.",
      ),
    ];
  return [events.ok(`${counted(lines, "event")} in ${counted(logs, "log")}`)];
}

export function checkIndex(workspace: Workspace, { deep }: DoctorOptions): DoctorCheck[] {
  const index = topic("index");
  const damaged = (fault: string) => [
    index.damage(
      `${workspace.settings.paths.index} is damaged: ${fault}`,
      "Run `backtrail index rebuild`. No history is lost.",
    ),
  ];
  try {
    const open = workspace.index();
    const notes = open?.read(readNotes);
    const [fault] = deep ? (open?.faults() ?? []) : [];
    if (fault) return damaged(fault);
    if (!open || !notes?.complete)
      return [index.warning("There is no complete index yet", "Run `backtrail index`.")];
    const { sessions } = open.read((snapshot) => snapshot.counts());
    return [
      index.ok(
        `${counted(sessions, "session")}, updated ${localTime(new Date(notes.lastUpdate ?? 0).toISOString())}`,
      ),
      ...checkUnplaced(notes.unplaced ?? []),
    ];
  } catch (error) {
    if (failureOf(error) !== "corrupt") throw error;
    return damaged((error as Error).message);
  }
}

/** A refresh tells of them only once, and their client may delete them. */
function checkUnplaced(sessionIds: string[]): DoctorCheck[] {
  if (sessionIds.length === 0) return [];
  return [
    topic("index").warning(
      `Left out, since their folder is unknown and may be excluded: ${some(sessionIds)}`,
      'To archive and search them, set "exclude.unknown" to false in config.json.',
    ),
  ];
}

export async function checkForgetting(
  { settings }: Workspace,
  options: DoctorOptions,
): Promise<DoctorCheck[]> {
  const forgetting = topic("forgetting");
  const { tombstones, version } = forgetFilterOf(settings.paths.data);
  const { settled, sessionIds, eventIds } = readForgetting(settings);
  if (tombstones.list.length > 0 && settled !== version)
    return [forgetting.warning("A `forget` has not been finished here", "Run `backtrail index`.")];
  if (sessionIds.length + eventIds.length > 0 && settings.config.embedder)
    return [
      forgetting.warning(
        "Vectors of removed text are still stored",
        "Run `backtrail embed` when the vector store answers.",
      ),
    ];
  if (tombstones.list.length === 0) return [];
  const files =
    options.deep && tombstones.hasTexts
      ? await dataFilesHolding(settings, textProbe(tombstones), options)
      : [];
  if (files.length === 0) return [forgetting.ok(`${counted(tombstones.list.length, "tombstone")} applied`)];
  return [
    forgetting.warning(
      `A forgotten text is in ${some(files)}`,
      "Run that `backtrail forget --text` again. It does not edit config.json, or a file that a link leads to.",
    ),
  ];
}
