import type { Digest, TurnDigest } from "../digests/model.js";
import { type Episode as EpisodeOf, episodeOf, TURNS_AHEAD } from "./episode.js";
import { errorLines, isTelling, signatureOf } from "./error-lines.js";

/** This many turns more than the limit are followed, to find those that were solved. */
const SPARE_TURNS = 40;
const MOST_PARTIAL_SIGNATURES = 20;

type Episode = EpisodeOf<TurnDigest>;

/** Digests that can be looked up by the errors in them. */
export interface FailureHistory<Filter = never> {
  /** The known signatures that hold a text, or make up most of it. */
  signaturesAround(text: string, limit: number): string[];
  /** The turns in which an error with this signature showed. */
  failuresWith(signature: string, filter: Filter): [digest: number, time: number | null][];
  digest(id: number): Digest | undefined;
  /** Up to `count` turns of a thread, from the one with this number on. */
  turnsFrom(sessionId: string, agentId: string | null, number: number, count: number): TurnDigest[];
}

/** A turn in which some of the signatures showed. */
interface Candidate {
  digest: number;
  time: number;
  signatures: string[];
  score: number;
}

/**
 * Earlier failures with these signatures, each followed to its end, the best first. It follows some more than `limit`.
 * `total` counts the turns that had such a failure.
 *
 * @param also - The signatures of other forms of the same error.
 */
export function findEpisodes<Filter>(
  history: FailureHistory<Filter>,
  signatures: readonly string[],
  filter: Filter,
  limit: number,
  also: readonly (readonly string[])[] = [],
): { episodes: Episode[]; total: number } {
  const candidates = candidatesFor(history, [signatures, ...also], filter);
  return { episodes: follow(history, candidates.slice(0, limit + SPARE_TURNS)), total: candidates.length };
}

/** The signatures of the pasted text's error lines, or else of its first three lines. */
export function signaturesOf(errorText: string): string[] {
  const text = errorText.trim();
  const lines = errorLines(text);
  const meant = lines.length > 0 ? lines : text.split("\n", 3);
  return [...new Set(meant.map(signatureOf))].filter(isTelling);
}

/** A rare line, and one that comes early in the error, counts for more. */
function candidatesFor<Filter>(
  store: FailureHistory<Filter>,
  errors: readonly (readonly string[])[],
  filter: Filter,
): Candidate[] {
  const candidates = new Map<number, Candidate>();
  for (const [position, asked] of errors.flatMap((signatures) => [...signatures.entries()])) {
    // Finding similar signatures scans all of them, so it is done only for the error's first line.
    const similar = position === 0 ? store.signaturesAround(asked, MOST_PARTIAL_SIGNATURES) : [asked];
    const turns = similar.flatMap((signature) =>
      store.failuresWith(signature, filter).map(([digest, time]) => ({ digest, time: time ?? 0, signature })),
    );
    const counted = new Set<number>();
    for (const { digest, time, signature } of turns) {
      const candidate = candidates.get(digest) ?? { digest, time, signatures: [], score: 0 };
      candidates.set(digest, candidate);
      candidate.signatures.push(signature);
      if (!counted.has(digest))
        candidate.score += (signature === asked ? 1 : 0.5) / (1 + position) / Math.log(8 + turns.length);
      counted.add(digest);
    }
  }
  return [...candidates.values()].sort((a, b) => b.score - a.score || b.time - a.time);
}

/** The episodes of these turns, each once. Those that tell what was done come first. */
function follow(store: FailureHistory, candidates: readonly Candidate[]): Episode[] {
  const episodes = new Map<string, Episode & { score: number }>();
  for (const { digest, signatures, score } of candidates) {
    const turn = store.digest(digest);
    if (turn?.kind !== "turn") continue;
    const episode = episodeOf(
      store.turnsFrom(turn.sessionId, turn.agentId, turn.turn, TURNS_AHEAD),
      signatures,
    );
    if (!episode) continue;
    // Failures that end in one place are one episode, which starts with the first of them.
    const end = episode.passed?.ref ?? episode.last.ref;
    if (turn.turn < (episodes.get(end)?.turn.turn ?? Infinity)) episodes.set(end, { ...episode, score });
  }
  const tells = ({ passed, changes }: Episode) => Number(passed !== null || changes.length > 0);
  const worth = ({ passed, turn, changes, commands }: Episode) =>
    (turn.abandoned ? 0 : 4) + (passed ? 2 : 0) + Math.min(changes.length + commands.length, 1);
  return [...episodes.values()].sort(
    (a, b) => tells(b) - tells(a) || b.score - a.score || worth(b) - worth(a),
  );
}
