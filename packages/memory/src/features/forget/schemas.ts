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
  /** This machine's files that were damaged in the shared folder, and have been replaced. */
  mended: paths,
  /** Links, and files that Backtrail did not write. They are neither read nor cleaned. */
  ignored: paths,
  warnings,
});
/** What `Memory.sync` returns. */
export interface SyncResult extends z.infer<typeof syncResultSchema> {}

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
  warnings,
});
/** What `Memory.backup` returns. */
export interface BackupResult extends z.infer<typeof backupResultSchema> {}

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

const health = z.enum(["ok", "warning", "damage"]);
const doctorCheckSchema = object({
  /** Its topic, such as `providers`, `expiry`, `hooks`, `permissions` or `archive`. */
  name: z.string(),
  status: health,
  message: z.string(),
  /** Null when all is well. */
  remedy: z.string().nullable(),
});
/** One finding of `Memory.doctor`. */
export interface DoctorCheck extends z.infer<typeof doctorCheckSchema> {}

/** What `Memory.doctor` returns. `status` is the worst of its checks'. */
export const doctorResultSchema = object({
  status: health,
  deep: z.boolean(),
  checks: z.array(doctorCheckSchema),
});
/** What `Memory.doctor` returns. */
export interface DoctorResult extends z.infer<typeof doctorResultSchema> {}
