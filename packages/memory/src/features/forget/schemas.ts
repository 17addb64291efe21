import * as z from "zod";
import { marker, object } from "../../core/object-schema.js";

const paths = z.array(z.string());
const warnings = z.array(z.string());
const changes = {
  /** The ids of sessions that stay, with something masked in them. */
  maskedSessions: z.array(z.string()),
  maskedEvents: z.number(),
  /** The files that change or go, by their path in the data folder. */
  files: paths,
};

/** What `Memory.forget` returns. */
export const forgetResultSchema = object({
  marker,
  /** Only `forgotten` has changed anything. */
  status: z.enum(["preview", "declined", "forgotten"]),
  kind: z.enum(["session", "project", "before", "text"]),
  /** The sessions that go whole. */
  sessions: z.array(
    object({ sessionId: z.string(), provider: z.string(), project: z.string(), title: z.string() }),
  ),
  removedEvents: z.number(),
  ...changes,
  /** For a text: what became of it, and of each of its lines if it has several. It never repeats them. */
  texts: z.array(
    object({
      /** Counts from 1. Null for the text as a whole. */
      line: z.number().nullable(),
      /** `ordinary` is a line such as `}`, which is masked only where the whole text stands. */
      status: z.enum(["found", "not_found", "already_forgotten", "ordinary"]),
      /** How its copies were written, such as `as given`, `in another case` or `in base64`. */
      forms: z.array(z.string()),
    }),
  ),
  /** Files of the data folder in which the closing check still found it. */
  remaining: paths,
  /** The clients' own files that still hold it. Backtrail never changes those. */
  clientFiles: paths,
  warnings,
});
/** What `Memory.forget` returns. */
export interface ForgetResult extends z.infer<typeof forgetResultSchema> {}

/** What `Memory.redact` returns. */
export const redactResultSchema = object({
  status: z.enum(["preview", "redacted"]),
  /** The version of the rules, with a hash of the user's patterns. */
  rules: z.string(),
  ...changes,
  warnings,
});
/** What `Memory.redact` returns. */
export interface RedactResult extends z.infer<typeof redactResultSchema> {}
