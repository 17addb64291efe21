import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { SessionKey } from "@backtrail/schema";
import { DRAFT, listFiles, removeFile, statOf, writeAtomic } from "@backtrail/schema/files";
import type { DataFolder } from "../folder/data-folder.js";
import { eventOf, filteredLine, logChunks, readLog, repeatable } from "../folder/logs.js";
import { isTombstoneLog } from "../folder/names.js";
import { HISTORY_FOLDERS } from "../folder/own-files.js";
import { REPLACED, recoverLog, replaceLog } from "../folder/replace-log.js";
import { archivedSessions } from "../folder/sessions.js";
import { Archive } from "../frames/archive.js";
import { ArchiveFile } from "../frames/archive-file.js";
import { advance, type Task } from "../task.js";
import type { Cleaner, ContentListener } from "./cleaner.js";
import { noteStale } from "./progress.js";
import type { Reach } from "./reach.js";
import { cleanState } from "./state.js";

/** What a cleaner would change. */
export interface Findings {
  /** Where it looked. */
  reach: Reach;
  /** Sessions to delete. */
  removed: SessionKey[];
  /** Archive files to delete, by their path below `archive/`. A resumed session may lose only some of its files. */
  removedFiles: Map<string, SessionKey>;
  /** Archive files to rewrite, by their path below `archive/`. */
  rewritten: Map<string, SessionKey>;
  /** The {@link stampOf} of each archive file and log that needs no change. */
  clean: Set<string>;
  removedEvents: Set<string>;
  maskedEvents: Set<string>;
  /** Logs to change, by their path in the data folder. */
  logs: Set<string>;
  /** Whether one of those lines is no event, or holds several. */
  hasTornLines: boolean;
  /** State and wiki pages to change, by their path in the data folder. */
  others: string[];
}

export interface SurveyOptions extends Task {
  /** Default: everywhere. */
  reach?: Reach;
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
    reach: options.reach ?? {},
    removed: [],
    removedFiles: new Map(),
    rewritten: new Map(),
    clean: new Set(),
    removedEvents: new Set(),
    maskedEvents: new Set(),
    logs: new Set(),
    hasTornLines: false,
    others: [],
  };
  await surveyArchive(paths.archive, cleaner, found, options);
  for (const name of eventLogs(paths.data)) surveyLog(paths.data, name, cleaner, found, options);
  found.others.push(...(await cleanState(paths.state, cleaner, true)));
  found.others.push(...(await cleanOwnersFiles(folder, cleaner, found.removedEvents, true)));
  return found;
}

/** Differs once a file has changed. */
export function stampOf(path: string): string {
  const stats = statOf(path);
  return `${stats?.size} ${stats?.mtimeMs} ${path}`;
}

function surveyLog(data: string, name: string, cleaner: Cleaner, found: Findings, options: SurveyOptions) {
  const path = join(data, name);
  const stamp = stampOf(path);
  if (options.clean?.has(stamp)) return;
  const noting = (line: string) => {
    const cleaned = cleaner.event(line);
    if (cleaned === line) return line;
    const id = eventOf(line)?.event_id;
    if (id === undefined) found.hasTornLines = true;
    else found[cleaned === null ? "removedEvents" : "maskedEvents"].add(id);
    if (cleaned !== null) options.onEventChange?.(line, cleaned);
    return cleaned;
  };
  for (const line of readLog(path, { mayMatter: found.reach.inLog }).lines)
    if (cleaner.event(line) !== line && filteredLine(line, noting) !== line) found.logs.add(name);
  if (!found.logs.has(name)) found.clean.add(stamp);
}

async function surveyArchive(root: string, cleaner: Cleaner, found: Findings, options: SurveyOptions) {
  const archive = new Archive(root);
  const { tombstones } = cleaner.forgetFilter;
  const { sessions = archivedSessions(archive), inFrame: mayChange } = found.reach;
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
    const stamp = stampOf(path);
    if (options.clean?.has(stamp)) continue;
    const file = ArchiveFile.parse(readFileSync(path), path);
    // An unfinished append can hold text too, and no reader would ever see it.
    const isClean = () =>
      cleaner.archiveFile(archive, session, name, file, { mayChange, onChange: options.onChange }) === file &&
      file.size >= size;
    if (cleaner.holdsOnlyForgotten(session, name, file)) found.removedFiles.set(name, session);
    else if (isClean()) found.clean.add(stamp);
    else found.rewritten.set(name, session);
    done += size;
    await advance(options, "scanning", done, total, path);
  }
}

/** The findings as a result reports them. */
export function changesOf({ removedFiles, rewritten, removedEvents, maskedEvents, logs, others }: Findings) {
  return {
    maskedSessions: [...new Set([...rewritten.values()].map(({ sessionId }) => sessionId))],
    removedEvents: removedEvents.size,
    maskedEvents: maskedEvents.size,
    files: [
      ...[...removedFiles.keys(), ...rewritten.keys()].map((name) => `archive/${name}`),
      ...logs,
      ...others,
    ],
  };
}

/**
 * Changes what a survey found. It leaves the index first and each file is replaced whole, so that after a kill nothing
 * points into a changed file, and the same call finishes the work. The caller holds the writer's lock.
 */
export async function rewrite(folder: DataFolder, cleaner: Cleaner, found: Findings): Promise<void> {
  const { paths } = folder;
  // A log that is a link cannot be rewritten, and is masked as it is read.
  const isUntold = found.hasTornLines || listFiles(join(paths.data, "events")).links.length > 0;
  const outdated = {
    sessions: [...new Set([...found.removed, ...found.removedFiles.values(), ...found.rewritten.values()])],
    eventIds: [...found.removedEvents, ...found.maskedEvents, ...(isUntold ? [""] : [])],
  };
  noteStale(folder, outdated);
  await folder.owner.discard(outdated);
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
    writeAtomic(
      path,
      cleaner.archiveFile(archive, session, name, file, { mayChange: found.reach.inFrame }).encode(),
    );
  }
  const reached = found.reach.sessions
    ?.flatMap((session) => archive.folders(session))
    .map((name) => `archive/${name}`);
  clearLeftovers(paths.data, cleaner, reached && [...reached, "events"]);
  for (const name of found.logs) await rewriteLog(folder, join(paths.data, name), cleaner, found.reach);
  await cleanState(paths.state, cleaner, false);
}

function rewriteLog({ owner }: DataFolder, path: string, cleaner: Cleaner, { inLog }: Reach): Promise<void> {
  const cleaned = (from: number, to: number) =>
    repeatable(function* () {
      let mayChange = true;
      const mayMatter = (bytes: Buffer) => {
        mayChange = inLog?.(bytes) ?? true;
        return true;
      };
      for (const line of readLog(path, { from, to, mayMatter }).lines) {
        const kept = mayChange ? filteredLine(line, cleaner.event) : line;
        if (kept) yield kept;
      }
    });
  return owner.followLog(path, async (offset) => {
    let moved = 0;
    await replaceLog(path, cleaner.event, function* (size) {
      for (const chunk of logChunks({ revision: readLog(path).revision + 1, lines: cleaned(0, offset) })) {
        moved += chunk.length;
        yield chunk;
      }
      yield* logChunks({ revision: 0, lines: cleaned(offset, size) });
    });
    return moved;
  });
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

/** Finishes or removes what a killed process left in these folders of the data folder. */
export function clearLeftovers(data: string, cleaner: Cleaner, folders = HISTORY_FOLDERS): void {
  for (const folder of folders) {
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
