import * as z from "zod";
import { object } from "../../core/object-schema.js";

const paths = z.array(z.string());

/** What `Memory.sync` returns. Counts are of files, audit logs aside. Paths are below the shared folder. */
export const syncResultSchema = object({
  folder: z.string(),
  machines: z.array(object({ id: z.string(), label: z.string(), isThis: z.boolean() })),
  sent: z.number(),
  received: z.number(),
  /** Of forgotten sessions, from the shared folder. */
  removed: z.number(),
  /** How many `forget`s of other machines have been carried out here. */
  forgets: z.number(),
  /** Half copied, and left for the next sync. */
  waiting: paths,
  /** Other machines' files that are damaged in the shared folder, and were not taken in. */
  damaged: paths,
  /** This machine's files that were damaged in the shared folder, and have been replaced. */
  mended: paths,
  /** Links, and files that Backtrail did not write. Only conflict copies among them are read and cleaned. */
  ignored: paths,
  warnings: z.array(z.string()),
});
/** What `Memory.sync` returns. */
export interface SyncResult extends z.infer<typeof syncResultSchema> {}
