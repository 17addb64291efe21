import { statOf } from "@backtrail/schema/files";
import { readNotes } from "../../core/notes.js";
import type { IndexStats } from "../../core/refresh-schemas.js";
import type { View } from "../../core/workspace.js";
import { isoTime } from "../../read/sessions/sessions.js";
import { skippedOf } from "../../search/coverage.js";

export function indexStats(view: View, isInMemory: boolean): IndexStats {
  const counts = view.snapshot.counts();
  const notes = readNotes(view.snapshot);
  const path = view.settings.paths.index;
  const dbSizeBytes = isInMemory ? 0 : (statOf(path)?.size ?? 0) + (statOf(`${path}-wal`)?.size ?? 0);
  return {
    dbPath: isInMemory ? ":memory:" : path,
    dbSizeBytes,
    dbSizeMB: Math.round(dbSizeBytes / 1e4) / 100,
    archiveSizeBytes: counts.archiveBytes,
    sourceBytes: counts.sourceBytes,
    indexedFiles: counts.files,
    indexedSessions: counts.sessions,
    indexedSubagents: counts.subagents,
    indexedEvents: counts.events,
    totalRows: counts.parts + counts.events,
    skipped: skippedOf(view),
    lastFullBuild: isoTime(notes?.lastFullBuild ?? null),
    lastUpdate: isoTime(
      Math.max(notes?.lastUpdate ?? 0, view.snapshot.note<number>("wikiIndexedAt") ?? 0) || null,
    ),
  };
}
