import type { BacktrailEvent, SessionKey } from "@backtrail/schema";
import type { Steps } from "../turn/steps.js";
import type { TurnSummary } from "../turn/summary.js";

/** A turn in brief, with its place in its session. */
export interface DigestedTurn extends TurnSummary {
  ref: string;
  /** Epoch milliseconds. */
  time: number | null;
  agentId: string | null;
  turn: number;
  endTime: number | null;
  abandoned: boolean;
  branch: string | null;
}

/** Where something was done. An unknown string is empty. */
export interface WorkPlace {
  project: string;
  projectId: string;
  /** The project's main checkout. */
  root: string;
  cwd: string;
}

/** A session that has digests. */
export interface DigestedSession extends SessionKey, WorkPlace {
  title: string;
}

/** A turn that a session owns. */
export interface TurnDigest extends DigestedTurn, DigestedSession {
  kind: "turn";
  /** Grows, and differs whenever the digest is written again. */
  id: number;
}

/** A logged event. */
export interface EventDigest extends Steps, WorkPlace {
  kind: "event";
  /** Grows, and differs whenever the digest is written again. */
  id: number;
  sessionId: string | null;
  ref: string;
  /** Epoch milliseconds. */
  time: number | null;
  event: BacktrailEvent;
}

/** A turn or a logged event in brief. */
export type Digest = TurnDigest | EventDigest;
