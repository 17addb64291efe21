import { INTENTS } from "@backtrail/ranking";
import { Flag, KINDS, type Kind } from "../tables/kinds.js";
import type { PartColumns } from "../tables/part-columns.js";

/** A score by part. They add up to it. */
export interface ScoreParts {
  /** BM25, weighed by kind, over that of the best match. */
  text: number;
  session: number;
  period: number;
  recency: number;
  coverage: number;
  proximity: number;
  turn: number;
  neighbours: number;
}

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
  /** In terms. */
  length: number;
}

/** A part that matches. */
export interface ScoredPart extends PartTraits {
  score: number;
  explain: ScoreParts;
}

export function traitsOf(columns: PartColumns, part: number): PartTraits {
  const flags = columns.flags[part] as number;
  return {
    part,
    session: columns.session[part] as number,
    kind: KINDS[flags & Flag.kind] ?? "event",
    intent: INTENTS[(columns.intent[part] as number) - 1] ?? null,
    abandoned: (flags & Flag.abandoned) !== 0,
    time: (columns.time[part] as number) * 1000,
    length: columns.length[part] as number,
  };
}
