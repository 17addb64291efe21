import { join } from "node:path";
import { DRAFT, listFiles, readIfThere, removeFile, writeAtomic } from "@backtrail/schema/files";
import { Tombstones } from "@backtrail/schema/log";
import { eventOf, filtered, isUnchangedBy, logChunks, parseLog, readLog } from "../folder/logs.js";
import { REPLACED, replaceLog } from "../folder/replace-log.js";
import type { Cleaner } from "./cleaner.js";
import { PROGRESS_FILE } from "./progress.js";

/** These hold no history, or are cleaned by the feature that owns them. */
const SPARED_FOLDERS = new Set(["models", "vectors", "sync", "wiki"]);

/** Cleans the usage log, the hooks' log, shown hits and whatever else lies in `state/`. Returns what changed. */
export async function cleanState(state: string, cleaner: Cleaner, isDry: boolean): Promise<string[]> {
  const tombstones = Tombstones.withoutMargin(cleaner.forgetFilter.tombstones.list);
  const filter = (line: string) => {
    // Usage and shown hits have a time and often a project, as an event does.
    const event = line.startsWith("{") ? eventOf(`{"type":"state",${line.slice(1)}`) : null;
    const isForgotten = cleaner.namesForgotten(line) || (event && tombstones.coversEvent(event));
    return isForgotten ? null : cleaner.json(line);
  };
  const changed: string[] = [];
  for (const name of listFiles(state, (folder) => !SPARED_FOLDERS.has(folder)).files) {
    // Opening a lock would release it, and compiled code is the CLI's own.
    if (/\.(?:lock(?:-\w+)?|v8)$/.test(name) || name === PROGRESS_FILE) continue;
    const path = join(state, name);
    const bytes = readIfThere(path);
    if (!bytes) continue;
    if (cleaner.namesForgotten(name) || name.endsWith(DRAFT) || name.endsWith(REPLACED)) {
      if (!isDry) removeFile(path);
    } else if (/\.(?:jsonl|log(?:\.\d+)?)$/.test(name)) {
      if (isUnchangedBy(parseLog(bytes, path), filter)) continue;
      if (!isDry)
        await replaceLog(path, filter, (to) =>
          logChunks({ revision: 0, lines: filtered(readLog(path, { to }).lines, filter) }),
        );
    } else {
      const masked = cleaner.json(String(bytes));
      if (masked === String(bytes)) continue;
      if (!isDry) writeAtomic(path, masked);
    }
    changed.push(`state/${name}`);
  }
  return changed;
}
