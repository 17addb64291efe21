import { readFileSync } from "node:fs";
import { join } from "node:path";
import { BacktrailError } from "@backtrail/schema";
import type { FolderSettings } from "./folder/data-folder.js";
import { inspect } from "./folder/inspect.js";
import { eventOf, readLog } from "./folder/logs.js";
import { kindOf } from "./folder/names.js";
import { historyFiles } from "./folder/own-files.js";
import { ArchiveFile } from "./frames/archive-file.js";
import { advance, type Task } from "./task.js";

/**
 * Checks every checksum of the archive, and changes nothing. `rearchived` are damaged files whose source was
 * archived again since, and `newer` are those of a later format.
 *
 * @param options - With `deep`, every frame is also unpacked.
 */
export async function verifyArchive(settings: FolderSettings, options: Task & { deep?: boolean } = {}) {
  const names = historyFiles(settings).names.filter((name) => kindOf(name) === "archive");
  const found = {
    files: names.length,
    frames: 0,
    bytes: 0,
    damaged: [] as string[],
    rearchived: [] as string[],
    newer: [] as string[],
  };
  for (const [done, name] of names.entries()) {
    const path = join(settings.paths.data, name);
    try {
      const content = readFileSync(path);
      const file = ArchiveFile.parse(content, path);
      found.frames += file.frames.length;
      found.bytes += content.length;
      if (file.state === "damaged") found[isArchivedAgain(file) ? "rearchived" : "damaged"].push(path);
      else if (options.deep && inspect(name, content, path, true) === "damaged") found.damaged.push(path);
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== "ENOENT")
        found[error instanceof BacktrailError ? "newer" : "damaged"].push(path);
    }
    await advance(options, "checking", done + 1, names.length, path);
  }
  return found;
}

/** Whether the source was read from its start again, after the last damage to what had been read of it. */
function isArchivedAgain({ frames }: ArchiveFile): boolean {
  const last = frames.findLastIndex(({ type }) => type === "damaged");
  return last > 0 && frames.slice(last).some((frame) => frame.type === "data" && frame.descriptor.line === 0);
}

/** Counts the event logs and their lines. `torn` are the logs with a line that is no event. */
export function verifyLogs(settings: FolderSettings): { logs: number; lines: number; torn: string[] } {
  const { names, linked } = historyFiles(settings);
  const logs = [...names, ...linked].filter((name) => kindOf(name) === "log");
  const torn = new Set<string>();
  let lines = 0;
  for (const path of logs.map((name) => join(settings.paths.data, name))) {
    for (const line of readLog(path).lines) {
      if (!eventOf(line)) torn.add(path);
      lines++;
    }
  }
  return { logs: logs.length, lines, torn: [...torn] };
}
