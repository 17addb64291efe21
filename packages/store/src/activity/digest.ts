import type { BacktrailEvent } from "@backtrail/schema";
import type { SessionKey } from "../archive/archive.js";

/** What all actions of a turn have. */
export interface Step {
  /** The position of its tool call in the turn. */
  step: number;
  /** Epoch milliseconds. */
  time: number | null;
  ref: string;
}

/** A file that was read or changed. */
export interface FileStep extends Step {
  /** Relative to the project's checkout, whichever worktree that was. Absolute when it lies outside. */
  path: string;
  /** The most telling lines that a change added, trimmed. */
  added?: string[];
  /** The same for those that it took out. */
  removed?: string[];
}

/** A command that ran. */
export interface CommandStep extends Step {
  command: string;
  /** Only where `command` was cut: the program calls of all of it. */
  calls?: string;
  /** Absolute. Empty when unknown. */
  directory: string;
  exitCode: number | null;
  /** Null when unknown. A pipe can hide a failure from the exit code, so the output counts too. */
  ok: boolean | null;
  /** The lines of its output that say what went wrong: in the command itself, or in the log that it showed. */
  errors?: string[];
}

/** A commit that git reported. */
export interface CommitStep extends Step {
  /** As git printed it, so often abbreviated. */
  sha: string;
  subject: string;
  branch: string | null;
}

/** What was done, in a turn or by the account of an event. */
export interface Deeds {
  ref: string;
  /** Epoch milliseconds. */
  time: number | null;
  reads: FileStep[];
  changes: FileStep[];
  commands: CommandStep[];
  commits: CommitStep[];
}

/** A turn in brief. */
export interface TurnDeeds extends Deeds {
  agentId: string | null;
  turn: number;
  endTime: number | null;
  abandoned: boolean;
  branch: string | null;
  intent: string | null;
  /** Its start. */
  prompt: string;
  /** The errors that were pasted into the prompt. */
  errors: string[];
  /** The start of the last reply. */
  reply: string;
  replyRef: string | null;
}

/** Where something was done. An unknown string is empty. */
export interface Place {
  project: string;
  projectId: string;
  /** The project's main checkout. */
  root: string;
  cwd: string;
}

/** A session that has digests. */
export interface DigestedSession extends SessionKey, Place {
  title: string;
}

/** A turn that a session owns. */
export interface TurnDigest extends TurnDeeds, DigestedSession {
  kind: "turn";
  /** Grows, and differs whenever the digest is written again. */
  id: number;
}

/** A logged event. */
export interface EventDigest extends Deeds, Place {
  kind: "event";
  /** Grows, and differs whenever the digest is written again. */
  id: number;
  sessionId: string | null;
  event: BacktrailEvent;
}

/** What the activity store holds. */
export type Digest = TurnDigest | EventDigest;

/** How a session's digests must change. */
export interface SessionUpdate {
  /** Its row in the index. */
  row: number;
  stamp: string;
  session: DigestedSession;
  /** Turns that are new or have changed. `data` comes from {@link packDigest}. */
  turns: {
    agent: string;
    number: number;
    stamp: string;
    time: number | null;
    data: Uint8Array;
    signatures: string[];
  }[];
  /** The stamps of turns that it no longer has as they were. */
  outdated: string[];
}
