import { BacktrailError } from "@backtrail/schema";
import type { View } from "../core/workspace.js";
import type { Candidate } from "./candidate.js";
import type { Request } from "./request.js";

/** Beside history, a passage must hold this much of the query, and a round of hits has room for so many. */
const LEAST_SHARE = 2 / 3;
const PASSAGES_PER_ROUND = 2;
/** A passage scores at most this share of the best hit, and of any hit that it cites. */
const DISCOUNT = 0.9;

function isOnlyWiki({ filter }: Request): boolean {
  return filter.kinds?.every((kind) => kind === "wiki") ?? false;
}

/** Whether the wiki's passages take part in a search. */
export function wantsPassages(request: Request): boolean {
  const { options, filter, rank, mode, audience } = request;
  if (audience === "unseen" || options.regex || options.exact) return false;
  if (isOnlyWiki(request)) return true;
  return filter.kinds?.includes("wiki") ?? !(options.fresh || rank.sort === "recent" || mode === "semantic");
}

/** Says so if the last refresh could not read the wiki. A search of nothing else fails. */
export function wikiNotices({ snapshot }: View, request: Request): string[] {
  const failure = wantsPassages(request) && snapshot.note<string>("wikiFailure");
  if (!failure) return [];
  const { code, message } = JSON.parse(failure);
  if (isOnlyWiki(request)) throw new BacktrailError(code, message);
  return [`The wiki was not searched: ${message}`];
}

/** Keeps pages, which repeat history and one another, from crowding out what they rest on. */
export class PassageLimits {
  /** Whether passages compete with other kinds of hit. */
  readonly isMixed: boolean;
  readonly #texts = new Set<string>();
  readonly #pages = new Set<string>();
  #room = PASSAGES_PER_ROUND;

  constructor(request: Request) {
    this.isMixed = !isOnlyWiki(request);
  }

  endRound(): void {
    this.#room = this.#pages.size + PASSAGES_PER_ROUND;
  }

  /** @param share - Tells how much of the query a part holds. */
  admits(candidate: Candidate, share: (part: number) => number): boolean {
    if (this.isMixed && (this.#pages.size >= this.#room || share(candidate.ranked.part) < LEAST_SHARE))
      return false;
    const { passage } = candidate;
    if (!passage || this.#texts.has(passage.text) || (this.isMixed && this.#pages.has(passage.page)))
      return false;
    this.#texts.add(passage.text);
    this.#pages.add(passage.page);
    return true;
  }
}

/** Ranks a passage below the best hit of history, and below those that it cites. */
export function capScore(candidate: Candidate, history: readonly Candidate[]): void {
  const isCited = ({ event, session, record }: Candidate) =>
    candidate.passage?.cites.some((place) =>
      "eventId" in place
        ? place.eventId === event?.event_id
        : place.sessionId === session?.sessionId &&
          place.turn === record?.turn &&
          place.agentId === record.agentId,
    );
  const above = history.filter((hit, at) => at === 0 || isCited(hit));
  const { score, explain } = candidate.ranked;
  const capped = Math.min(score, ...above.map(({ ranked }) => DISCOUNT * ranked.score));
  candidate.ranked = { ...candidate.ranked, score: capped, explain: { ...explain, wiki: capped - score } };
}
