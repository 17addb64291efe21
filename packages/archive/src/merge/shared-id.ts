import { existsSync } from "node:fs";
import { join } from "node:path";
import { moveFile, readIfThere } from "@backtrail/schema/files";
import { machineOf, renewMachine } from "@backtrail/schema/log";
import { AUDIT_LOG } from "../folder/audit.js";
import type { FolderSettings } from "../folder/data-folder.js";
import { eventOf, parseLog } from "../folder/logs.js";
import { kindOf } from "../folder/names.js";
import { ArchiveFile } from "../frames/archive-file.js";
import { goesBeyond } from "./merge.js";

/**
 * Whether a file under this machine's id holds what this data folder never wrote: more of a transcript, or the record
 * of a sync. A copied home has the id of its original, and neither the host name nor the disk tells the two apart.
 */
export function isWrittenElsewhere(name: string, path: string, theirs: Buffer): boolean {
  if (kindOf(name) !== "archive" && !name.endsWith(`/${AUDIT_LOG}`)) return false;
  const ours = readIfThere(path);
  if (ours?.equals(theirs)) return false;
  if (kindOf(name) === "archive") {
    const file = ours && ArchiveFile.parse(ours, name);
    // A damaged file proves nothing, since this machine may have written what it lacks.
    return file?.state === "whole" && goesBeyond(ArchiveFile.parse(theirs, name), file);
  }
  const known = new Set(syncsIn(ours, name));
  return syncsIn(theirs, name).some((id) => !known.has(id));
}

function syncsIn(log: Buffer | null, name: string): string[] {
  const events = Array.from(parseLog(log, name).lines, eventOf);
  return events.flatMap((event) => (event?.type === "audit_sync" ? event.event_id : []));
}

/**
 * Takes a new id and moves this machine's archive under it, so that no file has two writers and nothing is archived
 * again. The caller holds the writer's lock, and has discarded the index.
 */
export function takeNewId({ env, paths }: FolderSettings): string {
  const before = join(paths.archive, machineOf(env).id);
  const { id } = renewMachine(env);
  if (existsSync(before)) moveFile(before, join(paths.archive, id));
  return id;
}
