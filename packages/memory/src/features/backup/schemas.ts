import * as z from "zod";
import { object } from "../../core/object-schema.js";

/** What `Memory.backup` returns. */
export const backupResultSchema = object({
  action: z.enum(["backup", "restore"]),
  file: z.string(),
  bytes: z.number(),
  encrypted: z.boolean(),
  /** How many files the backup holds. */
  files: z.number(),
  /** How many files of the data folder a restore has added or extended. */
  changed: z.number(),
  warnings: z.array(z.string()),
});
/** What `Memory.backup` returns. */
export interface BackupResult extends z.infer<typeof backupResultSchema> {}
