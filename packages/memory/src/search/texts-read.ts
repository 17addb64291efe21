import type { Snapshot } from "@backtrail/store";
import type { Candidate } from "./candidate.js";

const MOST_TEXTS = 10;

/** They go with the snapshot, so no text outlives a change to the index. */
const latest = new WeakMap<Snapshot, string[]>();

/** Keeps the texts of a search's first hits, in which the usage log can find the query's words without a read. */
export function keepTexts(snapshot: Snapshot, hits: readonly Candidate[]): void {
  latest.set(
    snapshot,
    hits.slice(0, MOST_TEXTS).flatMap((hit) => (hit.passage ? [] : hit.text)),
  );
}

/** Some texts of history that the latest search has read. */
export function keptTexts(snapshot: Snapshot): readonly string[] {
  return latest.get(snapshot) ?? [];
}
