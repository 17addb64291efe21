import { eventSchema } from "@backtrail/schema";
import * as z from "zod";
import { marker, object } from "../../core/object-schema.js";

/** What `Memory.log` returns. */
export const logResultSchema = object({
  marker,
  /** As they were stored, with their secrets masked. */
  events: z.array(eventSchema),
  /** How many were left out because config.json excludes their project, or as forgotten. */
  excluded: z.number(),
  /** The lines that held no event. They count from 1. */
  rejected: z.array(object({ line: z.number(), reason: z.string() })),
});
/** What `Memory.log` returns. */
export interface LogResult extends z.infer<typeof logResultSchema> {}

/** What `Memory.importGit` and the other imports return. */
export const importResultSchema = object({
  /** When true, nothing was added, and `added` says what would be. */
  dryRun: z.boolean(),
  /** The repositories or files that were read. */
  sources: z.array(z.string()),
  /** The sum of the next three. */
  found: z.number(),
  added: z.number(),
  /** Already in the event logs. */
  known: z.number(),
  /** Left out by `exclude` in config.json, or as forgotten. */
  excluded: z.number(),
  /** What could not be read, and why. */
  warnings: z.array(z.string()),
});
/** What `Memory.importGit` and the other imports return. */
export interface ImportResult extends z.infer<typeof importResultSchema> {}
