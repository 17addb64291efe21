import type { Candidate } from "./candidate.js";

/** A hit waits only for those that score at least this share of its own score, and never for an automated session's. */
const LEAST_RIVAL = 0.2;

/** Keeps any one session from taking half of the first hits, while others have something to show. It drops nothing. */
export class Spread {
  readonly #counts = new Map<number | string, number>();
  readonly #most: number;
  #left: number;

  /** @param size - How many of the first hits are spread. */
  constructor(size: number) {
    this.#left = size;
    this.#most = Math.ceil(size / 2) - 1;
  }

  /** Notes a candidate that became a hit. */
  count({ group }: Candidate): void {
    this.#left--;
    // Events without a session share the group "", but no subject.
    if (group !== "") this.#counts.set(group, (this.#counts.get(group) ?? 0) + 1);
  }

  /** The same candidates, of which those from a session that has had its share come later. */
  *reorder(candidates: Iterable<Candidate>): Generator<Candidate> {
    const waiting: Candidate[] = [];
    for (const candidate of candidates) {
      const { score, explain } = candidate.ranked;
      const isRival = !explain.automated && score >= LEAST_RIVAL * (waiting[0]?.ranked.score ?? 0);
      if (this.#left <= 0 || !isRival) yield* waiting.splice(0);
      if (this.#left > 0 && (this.#counts.get(candidate.group) ?? 0) >= this.#most) waiting.push(candidate);
      else yield candidate;
    }
    yield* waiting;
  }
}
