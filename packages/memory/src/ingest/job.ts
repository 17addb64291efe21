import type { SessionKey } from "@backtrail/schema";
import type { Config } from "@backtrail/schema/log";
import type { Batch, StreamProgress } from "@backtrail/store";
import type { BorrowedLines, ChangedSource } from "../core/parts/source.js";
import type { Draft } from "./digests/drafter.js";

/** All that there is to do for one session. It is plain data, so it can cross between threads. */
export interface Job extends SessionKey {
  sources: ChangedSource[];
  indexed: StreamProgress[];
  /** Roughly how many source bytes it will take in. */
  bytes: number;
  modifiedAt: number;
}

/** What all jobs of a refresh share. */
export interface IngestSetup {
  archive: string;
  /** The data folder, whose tombstones say what to keep out. */
  data: string;
  /** Null when nothing may be written. Sources are then indexed in place. */
  machine: string | null;
  /** The modules of third-party adapters. */
  adapters: readonly string[];
  exclude: Config["exclude"];
  redaction: Config["redaction"];
  signals: Config["signals"];
  /** Whether shell commands become events. */
  commands: boolean;
  /** A session that was last written before this is not taken in. */
  expiredBefore: number;
  /** Sessions to leave out until an unfinished `forget` has cleaned them. */
  withheld: readonly string[];
}

/**
 * Why a whole file was left out. A `deferred` one is tried again by the next refresh, and an `unreadable` one when it
 * or its permissions change. An `orphan` is a side file that waits for its transcript, which alone can tell whether it is excluded. A `forgotten-session` has
 * grown since it was forgotten by name. A session with an `unknown-folder` may be an excluded one.
 */
export type SkipReason =
  | "unreadable"
  | "deferred"
  | "excluded"
  | "expired"
  | "oversized-file"
  | "orphan"
  | "forgotten"
  | "forgotten-session"
  | "unknown-folder";

/** What a job reports, in order. */
export type JobMessage =
  | { type: "batch"; batch: Batch; drafts: Draft[] }
  | { type: "borrowed"; lines: BorrowedLines }
  | { type: "leftOut"; path: string; outcome: SkipReason; message?: string }
  /** The archive has less of the session than the index does, as after a power cut. */
  | { type: "lost"; session: SessionKey }
  /** The session is left out because its folder is unknown, and the user should be told. */
  | { type: "unplaced"; sessionId: string }
  | { type: "done" };

export type IngestTask = { name: "ingest"; setup: IngestSetup; job: Job; report: JobMessage };
