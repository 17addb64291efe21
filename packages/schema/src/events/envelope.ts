import * as z from "zod";

/** The fields that all events share. Unknown fields and types are kept. */
export const eventSchema = z.looseObject({
  /** The version of this envelope. Absent means 1. */
  format_version: z.int().positive().optional(),
  /** Lines with the same id describe one event. */
  event_id: z.string().min(1),
  /** ISO 8601. Only a foreign line can lack it. */
  timestamp: z.iso.datetime({ offset: true }).optional(),
  type: z.string().min(1),
  /** One line for a person to read. */
  summary: z.string().optional(),
  session_id: z.string().optional(),
  provider: z.string().optional(),
  /** The project's short name. */
  project: z.string().optional(),
  /** What tells two projects of one name apart. */
  project_id: z.string().optional(),
  cwd: z.string().optional(),
  transcript_path: z.string().optional(),
  deeplink: z.string().optional(),
  /** How much the event matters, from 0 to 1. Absent means 0.5. */
  salience: z.number().min(0).max(1).optional(),
  parent_event_id: z.string().optional(),
  related_ids: z.array(z.string()).optional(),
});

/** Something that happened: a hook's report, a note, or a line of another tool's log. */
export interface BacktrailEvent extends z.infer<typeof eventSchema> {}
