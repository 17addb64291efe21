import * as z from "zod";
import { counts, object } from "./object-schema.js";

/** What `Memory.refresh` returns. */
export const refreshResultSchema = object({
  /**
   * - `fresh`: nothing had changed.
   * - `updated`: what had changed is archived and indexed.
   * - `busy`: another process is writing. Reads answer from what is there.
   * - `readOnly`: the data folder cannot be written. Reads answer from what is there.
   * - `diskFull`: there was no room for what is new. Reads answer from what is there, and `warnings` says so.
   * - `scanned`: the transcripts were read into memory, and nothing was written.
   */
  status: z.enum(["fresh", "updated", "busy", "readOnly", "diskFull", "scanned"]),
  /** How many sessions were looked at. */
  sessions: z.number(),
  /** How many bytes of transcripts were taken in. */
  bytes: z.number(),
  warnings: z.array(z.string()),
});
/** What `Memory.refresh` returns. */
export interface RefreshResult extends z.infer<typeof refreshResultSchema> {}

/** What `Memory.indexStats` returns. */
export const indexStatsSchema = object({
  dbPath: z.string(),
  dbSizeBytes: z.number(),
  dbSizeMB: z.number(),
  archiveSizeBytes: z.number(),
  /** The size of the transcripts as the clients wrote them. */
  sourceBytes: z.number(),
  indexedFiles: z.number(),
  indexedSessions: z.number(),
  indexedSubagents: z.number(),
  indexedEvents: z.number(),
  /** Parts and events. */
  totalRows: z.number(),
  /** What was left out or cut, by reason. */
  skipped: counts,
  lastFullBuild: z.string().nullable(),
  lastUpdate: z.string().nullable(),
});
/** What `Memory.indexStats` returns. */
export interface IndexStats extends z.infer<typeof indexStatsSchema> {}

/** What `Memory.index` returns. */
export const indexResultSchema = indexStatsSchema.extend({ refresh: refreshResultSchema });
/** What `Memory.index` returns. */
export interface IndexResult extends z.infer<typeof indexResultSchema> {}

/** What `Memory.indexRebuild` returns. */
export const rebuildResultSchema = object({
  status: z.literal("rebuilt"),
  stats: indexStatsSchema,
  warnings: z.array(z.string()),
});
/** What `Memory.indexRebuild` returns. */
export interface RebuildResult extends z.infer<typeof rebuildResultSchema> {}
