import type { Steps, TurnSummary } from "@backtrail/activity";
import type { BacktrailEvent, SessionKey } from "@backtrail/schema";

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
export interface TurnDigest extends DigestedTurn, DigestedSession {
  kind: "turn";
  /** Grows, and differs whenever the digest is written again. */
  id: number;
}

/** A logged event. */
export interface EventDigest extends Steps, Place {
  kind: "event";
  /** Grows, and differs whenever the digest is written again. */
  id: number;
  sessionId: string | null;
  ref: string;
  /** Epoch milliseconds. */
  time: number | null;
  event: BacktrailEvent;
}

/** What the activity store holds. */
export type Digest = TurnDigest | EventDigest;

/** How a session's digests must change. */
export interface SessionUpdate {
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
