import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { DRAFT, removeFile, writeAtomic } from "@backtrail/schema/files";
import { NOTES_VERSION, type Notes } from "@backtrail/wiki";
import type { Settings } from "../../core/settings.js";
import { wikiPaths } from "./location.js";

/** The notes of one source, which hold for as long as it has this stamp. */
export interface Kept {
  stamp: string;
  /** The ids of the session and the events that they were taken from. */
  ids: string[];
  notes: Notes;
}

function pathOf(settings: Settings): string {
  return join(wikiPaths(settings).state, "notes.json");
}

/** Everything that notes depend on besides their source. */
function conditionsOf({ timeZone, config }: Settings): string {
  const zone = timeZone ?? new Intl.DateTimeFormat().resolvedOptions().timeZone;
  return createHash("sha256")
    .update(JSON.stringify([zone, config.redaction]))
    .digest("hex");
}

/** Empty when there are none, or they were taken otherwise: they can always be taken again. */
export function readNotes(settings: Settings): Map<string, Kept> {
  try {
    const { version, conditions, sources } = JSON.parse(readFileSync(pathOf(settings), "utf8"));
    return new Map(version === NOTES_VERSION && conditions === conditionsOf(settings) ? sources : []);
  } catch {
    return new Map();
  }
}

export function writeNotes(settings: Settings, sources: ReadonlyMap<string, Kept>): void {
  const path = pathOf(settings);
  const text = JSON.stringify({
    version: NOTES_VERSION,
    conditions: conditionsOf(settings),
    sources: [...sources],
  });
  writeAtomic(path, text);
}

export function dropNotes(settings: Settings): void {
  for (const suffix of ["", ".tmp", `.new${DRAFT}`]) removeFile(pathOf(settings) + suffix);
}
