import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import type { SessionKey } from "@backtrail/schema";
import { DRAFT, listFiles, readIfThere, removeFile, writeAtomic } from "@backtrail/schema/files";
import type { DataFolder } from "../folder/data-folder.js";
import { eventOf, parseLog, REPLACED, recoverLog, replaceLog } from "../folder/logs.js";
import { isTombstoneLog } from "../folder/names.js";
import { archivedSessions } from "../folder/sessions.js";
import { Archive } from "../frames/archive.js";
import { ArchiveFile } from "../frames/archive-file.js";
import { advance, type Task } from "../task.js";
import type { Cleaner, ContentListener } from "./cleaner.js";
import { noteStale } from "./progress.js";
import { cleanState } from "./state.js";

/** What a cleaner would change. */
export interface Findings {
  /** Sessions to delete. */
  removed: SessionKey[];
  /** Archive files to delete, by their path below `archive/`. A resumed session may lose only some of its files. */
  removedFiles: Map<string, SessionKey>;
  /** Archive files to rewrite, by their path below `archive/`. */
  rewritten: Map<string, SessionKey>;
  /** Archive files that need no change, each with its size and time. */
  clean: Set<string>;
  removedEvents: Set<string>;
  maskedEvents: Set<string>;
  /** Logs, state and wiki pages to change, by their path in the data folder. */
  others: string[];
}

export interface SurveyOptions extends Task {
  /** What an earlier survey with this cleaner found clean. */
  clean?: ReadonlySet<string>;
  onChange?: ContentListener;
  onEventChange?: (before: string, after: string) => void;
}

/** Finds what a cleaner would change, and changes nothing. */
export async function survey(
  folder: DataFolder,
  cleaner: Cleaner,
  options: SurveyOptions,
): Promise<Findings> {
  const { paths } = folder;
  const found: Findings = {
    removed: [],
    removedFiles: new Map(),
    rewritten: new Map(),
    clean: new Set(),
    removedEvents: new Set(),
    maskedEvents: new Set(),
    others: [],
  };
  await surveyArchive(paths.archive, cleaner, found, options);
  for (const name of eventLogs(paths.data)) {
    const path = join(paths.data, name);
    const { lines } = parseLog(readIfThere(path), path);
    let isChanged = false;
    for (const line of lines) {
      const cleaned = cleaner.event(line);
      if (cleaned === line) continue;
      isChanged = true;
      const id = eventOf(line)?.event_id;
      if (id !== undefined) found[cleaned === null ? "removedEvents" : "maskedEvents"].add(id);
      if (cleaned !== null) options.onEventChange?.(line, cleaned);
    }
    if (isChanged) found.others.push(name);
  }
  found.others.push(...(await cleanState(paths.state, cleaner, true)));
  found.others.push(...(await cleanOwnersFiles(folder, cleaner, found.removedEvents, true)));
  return found;
}

async function surveyArchive(root: string, cleaner: Cleaner, found: Findings, options: SurveyOptions) {
  const archive = new Archive(root);
  const { tombstones } = cleaner.forgetFilter;
  const sessions = archivedSessions(archive);
  found.removed = sessions.filter(({ sessionId }) => tombstones.covers({ sessionId }));
  for (const session of found.removed)
    for (const { file } of archive.files(session)) found.removedFiles.set(file, session);
  const files = sessions
    .filter(({ sessionId }) => !tombstones.covers({ sessionId }))
    .flatMap((session) => archive.files(session).map((file) => ({ ...file, session })));
  const total = files.reduce((sum, { size }) => sum + size, 0);
  let done = 0;
  for (const { file: name, size, session } of files) {
    const path = join(root, name);
    const stamp = `${size} ${statSync(path).mtimeMs} ${name}`;
    if (options.clean?.has(stamp)) continue;
    const file = ArchiveFile.parse(readFileSync(path), path);
    // An unfinished append can hold text too, and no reader would ever see it.
    const isClean = () =>
      cleaner.archiveFile(archive, session, name, file, options) === file && file.encode().length >= size;
    if (cleaner.holdsOnlyForgotten(session, name, file)) found.removedFiles.set(name, session);
    else if (isClean()) found.clean.add(stamp);
    else found.rewritten.set(name, session);
    done += size;
    await advance(options, "scanning", done, total, path);
  }
}

/** The findings as a result reports them. */
export function changesOf({ removedFiles, rewritten, removedEvents, maskedEvents, others }: Findings) {
  return {
    maskedSessions: [...new Set([...rewritten.values()].map(({ sessionId }) => sessionId))],
    removedEvents: removedEvents.size,
    maskedEvents: maskedEvents.size,
    files: [...[...removedFiles.keys(), ...rewritten.keys()].map((name) => `archive/${name}`), ...others],
  };
}

/**
 * Changes what a survey found. The index goes first and each file is replaced whole, so that after a kill nothing
 * points into a changed file, and the same call finishes the work. The caller holds the writer's lock.
 */
export async function rewrite(folder: DataFolder, cleaner: Cleaner, found: Findings): Promise<void> {
  const { paths } = folder;
  const sessions = [...found.removed, ...found.removedFiles.values(), ...found.rewritten.values()];
  noteStale(
    folder,
    sessions.map(({ sessionId }) => sessionId),
    [...found.removedEvents, ...found.maskedEvents],
  );
  await folder.owner.discard();
  await cleanOwnersFiles(folder, cleaner, found.removedEvents, false);

  const archive = new Archive(paths.archive);
  for (const session of found.removed) archive.remove(session);
  for (const [name, session] of found.removedFiles) {
    removeFile(join(paths.archive, name));
    if (archive.files(session).length === 0) archive.remove(session);
  }
  for (const [name, session] of found.rewritten) {
    const path = join(paths.archive, name);
    const file = ArchiveFile.parse(readFileSync(path), path);
    writeAtomic(path, cleaner.archiveFile(archive, session, name, file).encode());
  }
  clearLeftovers(paths.data, cleaner);
  for (const name of eventLogs(paths.data)) {
    await replaceLog(join(paths.data, name), cleaner.event, (log) => {
      const cleaned = cleaner.log(log);
      return cleaned === log ? null : cleaned;
    });
  }
  await cleanState(paths.state, cleaner, false);
}

/** Has the folder's owner clean its own files, such as a wiki. Returns those that change. */
export function cleanOwnersFiles(
  { owner }: DataFolder,
  cleaner: Cleaner,
  eventIds: ReadonlySet<string>,
  isDryRun: boolean,
): Promise<string[]> {
  const { tombstones, traces } = cleaner.forgetFilter;
  const firstKeptTurns = new Map<string, number>();
  for (const { forgotten: sessionId, turnCount = Infinity } of traces) {
    const first = tombstones.covers({ sessionId }) ? Infinity : turnCount;
    firstKeptTurns.set(sessionId, Math.max(first, firstKeptTurns.get(sessionId) ?? 0));
  }
  return owner.clean(
    { sessionIds: tombstones.sessionIds, eventIds, firstKeptTurns, mask: cleaner.text },
    isDryRun,
  );
}

/** Finishes or removes what a killed process left in the archive and the event logs. */
export function clearLeftovers(data: string, cleaner: Cleaner): void {
  for (const folder of ["archive", "events"]) {
    for (const name of listFiles(join(data, folder)).files) {
      const path = join(data, folder, name);
      if (name.endsWith(DRAFT)) removeFile(path);
      if (!name.endsWith(REPLACED)) continue;
      const log = name.slice(0, -REPLACED.length);
      recoverLog(join(data, folder, log), isTombstoneLog(log.split("/")) ? String : cleaner.event);
    }
  }
}

/** The logs that may be rewritten. A link leads to another program's file, which is only read. */
function eventLogs(data: string): string[] {
  return listFiles(join(data, "events")).files.flatMap((name) =>
    name.endsWith(".jsonl") && !isTombstoneLog(name.split("/")) ? `events/${name}` : [],
  );
}
