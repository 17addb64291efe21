import { type Edge, type EdgeType, nodeKey, type Observation, refOf } from "../model.js";

export const DAY = 86_400_000;

/** @param witness - The observation in which the evidence is found. */
export function edgeBetween(
  source: Observation,
  type: EdgeType,
  target: Observation,
  { text, witness, confidence, weight = 1 }: Grounds,
): Edge {
  return {
    type,
    source: nodeKey.observation(source.id),
    target: nodeKey.observation(target.id),
    weight,
    confidence,
    evidence: { text, ref: refOf(witness) },
  };
}

interface Grounds {
  text: string;
  witness: Observation;
  confidence: number;
  weight?: number;
}

export function endOf({ time, endedAt }: Observation): number {
  return endedAt ?? time;
}

export function isSameSession(a: Observation, b: Observation): boolean {
  return a.sessionId !== undefined && a.sessionId === b.sessionId;
}

/** Names the first few. */
export function firstFew(items: readonly string[]): string {
  const more = items.length > 4 ? ` and ${items.length - 4} more` : "";
  return items.slice(0, 4).join(", ") + more;
}
