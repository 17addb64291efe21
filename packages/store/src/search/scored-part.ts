import { INTENTS } from "@backtrail/ranking";
import { lengthOf } from "../columns/layout.js";
import type { PartColumns } from "../columns/part-columns.js";
import { Flag, KINDS, type Kind } from "../tables/kinds.js";
import { type SessionSizes, Size } from "../tables/session-sizes.js";

/** A score by part. They add up to it. */
export type ScoreParts = {
  /** BM25, weighed by kind, over that of the best match. */
  text: number;
  session: number;
  period: number;
  recency: number;
  coverage: number;
  proximity: number;
  turn: number;
  neighbours: number;
  /** What it gains for being from the current project. */
  project: number;
  /** What it loses for being from an automated session. */
  automated: number;
};

/** What is known of a part without reading it. */
export interface PartTraits {
  part: number;
  /** The row of the session that owns it, or 0 for an event. */
  session: number;
  kind: Kind;
  intent: string | null;
  abandoned: boolean;
  /** Epoch milliseconds, to the second; 0 when unknown. */
  time: number;
  /** In terms, rounded when it is long. */
  length: number;
}

/** A part that matches. */
export interface ScoredPart extends PartTraits {
  score: number;
  explain: ScoreParts;
  /** How it was found. */
  source: "keyword";
}

export function traitsOf(columns: PartColumns, part: number, session: number): PartTraits {
  const code = columns.codeOf(part);
  const intent = session === 0 ? 0 : columns.intentOf(part);
  return {
    part,
    session,
    kind: KINDS[code & Flag.kind] ?? "event",
    intent: intent === 0 ? null : (INTENTS[intent - 1] ?? null),
    abandoned: (code & Flag.abandoned) !== 0,
    time: columns.timeOf(part) * 1000,
    length: lengthOf(code),
  };
}

/** Orders parts alike in every index of one history, whichever session it took in first. */
export function newerFirst(sizes: SessionSizes, a: PartTraits, b: PartTraits): number {
  return b.time - a.time || sizes.get(a.session, Size.tieBreak) - sizes.get(b.session, Size.tieBreak);
}
