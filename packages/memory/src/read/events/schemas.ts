import { eventSchema, type LoggedEvent } from "@backtrail/schema";
import * as z from "zod";
import { marker, object } from "../../core/object-schema.js";

/** One event, with what its session and its transcript add. */
export type TimelineEvent = LoggedEvent & {
  /** Shows that this is Backtrail's own output. */
  marker: string;
  /** From 0 to 1. */
  salience: number;
  /** Opens the place in the transcript where it happened, or else the event itself. */
  ref: string;
};
/** One event, with what its session and its transcript add. */
export const timelineEventSchema: z.ZodType<TimelineEvent> = eventSchema.extend({
  marker,
  salience: z.number(),
  ref: z.string(),
});

/** A decision or a rule, as `Memory.events` gives it. */
export type RulingEvent = TimelineEvent & {
  type: "decision" | "rule";
  summary: string;
  /** `plan`, `answer`, `choice`, `prompt`, `reply`, `commit`, `wrapup` or `logged`. */
  source: string;
  /** How often it was said in its project. */
  count: number;
  /** The id of the later one that replaced it. */
  replaced_by?: string;
};

/** What `Memory.tag` and `Memory.archive` return. */
export const sessionMarksSchema = object({
  sessionId: z.string(),
  tags: z.array(z.string()),
  state: z.string(),
});
/** What `Memory.tag` and `Memory.archive` return. */
export interface SessionMarks extends z.infer<typeof sessionMarksSchema> {}
