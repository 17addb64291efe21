import { accessSync, constants } from "node:fs";
import { basename, dirname, join } from "node:path";
import { readLines, type TranscriptAdapter } from "@backtrail/adapters";
import { type ForgetPlan, filesHolding, type Probe } from "@backtrail/archive/forget";
import { escaped } from "@backtrail/ranking";
import { listFiles } from "@backtrail/schema/files";
import { openForeignDatabase } from "@backtrail/store";
import type { TaskOptions } from "../../core/options/task.js";
import type { Settings } from "../../core/settings.js";

/** Up to this many, searching bytes for each is quicker than decoding them. */
const FEW_IDS = 32;
const CLIENT_PROGRAMS = /(?:^|\/)(?:node_modules|\.git)$|^(?:plugins|pkg|local|bin)$/;

/** The clients' own files that hold what was forgotten: the text, or else the sessions, their forks, and lists of prompts and titles. */
export async function clientFilesOf(
  settings: Settings,
  { probe, sessionIds: ids, changes }: ForgetPlan,
  task: TaskOptions,
): Promise<string[]> {
  if (!probe && ids.length === 0) return [];
  const files = clientFiles(settings).map(({ root, name }) => ({ name, path: join(root, name) }));
  if (probe)
    return clientFilesHolding(
      settings,
      files.map(({ path }) => path),
      probe,
      task,
    );
  // One pattern is far quicker than a search for each of a project's ids.
  const anyOf = (names: readonly string[]) => new RegExp(names.map(escaped).join("|"));
  const [ownName, id] = [anyOf([...ids, ...changes.maskedSessions]), anyOf(ids)];
  const isNamed = (name: string) => ownName.test(name);
  const isIn = (bytes: Buffer) =>
    ids.length > FEW_IDS ? id.test(String(bytes)) : ids.some((each) => bytes.includes(each));
  const idProbe: Probe = { isIn, reach: 256 };
  const lists = files.flatMap(({ name, path }) => (name.includes("/") || isNamed(name) ? [] : path));
  return [
    ...files.flatMap(({ name, path }) => (isNamed(name) ? path : [])),
    ...(await clientFilesHolding(settings, lists, idProbe, task)),
  ].sort();
}

/** Every file in the clients' own folders, but for their programs. Of a folder that holds more, only the history. */
function clientFiles({ roots, adapters }: Settings): { root: string; name: string }[] {
  return roots.flatMap(({ provider, path: root }) => {
    const adapter = adapters.get(provider ?? "");
    if (!adapter || !canList(root)) return [];
    const isWanted = (name: string, isFolder: boolean) =>
      adapter.sharesRoot
        ? adapter.accepts(name.split("/"), isFolder)
        : !(isFolder && CLIENT_PROGRAMS.test(name));
    const { files } = listFiles(root, (folder) => isWanted(folder, true) && canList(join(root, folder)));
    return files.flatMap((name) => (isWanted(name, false) ? { root, name } : []));
  });
}

/** Like `filesHolding`, for clients' files. A database of sessions may hold credentials too, so only its sessions are read. */
async function clientFilesHolding(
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
  const unpack = (path: string) => (path.endsWith(".jsonl.zst") ? unpackedLines(path) : undefined);
  return [...(await filesHolding(plain, probe, task, unpack)), ...found];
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
    // A file that cannot be read may hold the text, so it is reported.
    return true;
  }
}

function* unpackedLines(path: string): Generator<Buffer> {
  for (const { lines } of readLines(path)) for (const line of lines) if (!("oversized" in line)) yield line;
}

function canList(folder: string): boolean {
  try {
    accessSync(folder, constants.R_OK | constants.X_OK);
    return true;
  } catch {
    return false;
  }
}
