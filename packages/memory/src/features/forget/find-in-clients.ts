import { basename, dirname, join } from "node:path";
import type { TranscriptAdapter } from "@backtrail/adapters";
import { openForeignDatabase } from "@backtrail/store/internal";
import type { TaskOptions } from "../../core/options/task.js";
import type { Settings } from "../../core/settings.js";
import { filesHolding, type Probe } from "./find-in-files.js";

/** Like `filesHolding`, for clients' files. A database of sessions may hold credentials too, so only its sessions are read. */
export async function clientFilesHolding(
  settings: Settings,
  paths: readonly string[],
  probe: Probe,
  task: TaskOptions,
): Promise<string[]> {
  const plain: string[] = [];
  const found: string[] = [];
  for (const path of paths) {
    const [, name] = /^(.+\.db)(?:-wal|-shm)?$/.exec(basename(path)) ?? [];
    const root = name ? settings.roots.find((each) => each.path === dirname(path)) : undefined;
    const adapter = settings.adapters.get(root?.provider ?? "");
    if (!name || !adapter?.accepts([name], false)) plain.push(path);
    else if (path.endsWith(".db") && isInSessions(adapter, dirname(path), name, probe)) found.push(path);
  }
  return [...(await filesHolding(plain, probe, task)), ...found];
}

function isInSessions(adapter: TranscriptAdapter, root: string, name: string, probe: Probe): boolean {
  try {
    return adapter
      .identify(root, [name], openForeignDatabase)
      .some((stream) =>
        [...(adapter.assemble?.(join(root, name), stream, openForeignDatabase) ?? [])].some((line) =>
          probe.isIn(Buffer.from(line)),
        ),
      );
  } catch {
    // One that cannot be read may hold anything.
    return true;
  }
}
