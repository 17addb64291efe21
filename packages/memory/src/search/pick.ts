import { makeSnippet, matchesCase, type Query, type Snippet } from "@backtrail/ranking";
import type { Matches } from "@backtrail/store";
import type { View } from "../core/workspace.js";
import { Candidate, type Ranked } from "./candidate.js";
import { Collapser, representative } from "./collapse.js";
import { capScore, PassageLimits } from "./passages.js";
import type { Request } from "./request.js";

/** Matches in order, however they were found. */
export interface Ranking {
  total: number;
  /** A larger count gives the same ones first. */
  top(count: number): Ranked[];
}

/** How many of the best are read to see how literally they hold the query. The index knows only stems. */
const CHECKED_FOR_EXACTNESS = 10;
const EXACTNESS_WEIGHT = 0.15;
const FIRST_DRAW = 500;

/** Keeps to the limits on sessions and on hits from each. */
export class Quota {
  readonly #counts = new Map<number | string, number>();
  readonly #request: Request;

  constructor(request: Request) {
    this.#request = request;
  }

  hasRoom(group: number | string): boolean {
    const count = this.#counts.get(group);
    return count === undefined
      ? this.#counts.size < this.#request.sessionLimit
      : count < this.#request.hitsPerSession;
  }

  take(group: number | string): boolean {
    if (!this.hasRoom(group)) return false;
    this.#counts.set(group, (this.#counts.get(group) ?? 0) + 1);
    return true;
  }
}

/** Chooses the hits of a reply. Every cut comes after every filter. */
export class Picker {
  /** Matches that were looked at and turned out to be none. */
  rejected = 0;
  /** Matches that the calling session has been shown already. */
  seen = 0;
  /** Matches that were looked at and are hits, whether or not the reply has room for them. */
  readonly accepted: Ranked[] = [];
  /** Whether every match was looked at. */
  isExhausted = false;
  readonly #view: View;
  readonly #request: Request;
  readonly #query: Query;
  readonly #matches: Matches;
  readonly #shown: ReadonlySet<string>;
  readonly #quota: Quota;
  readonly #passages: PassageLimits;
  readonly #snippets = new Map<Candidate, Snippet>();
  #collapser: Collapser | undefined;

  constructor(view: View, request: Request, query: Query, matches: Matches, shown: ReadonlySet<string>) {
    this.#view = view;
    this.#request = request;
    this.#query = query;
    this.#matches = matches;
    this.#shown = shown;
    this.#quota = new Quota(request);
    this.#passages = new PassageLimits(request);
  }

  get folded(): number {
    return this.#collapser?.folded ?? 0;
  }

  pick(ranking: Ranking): Candidate[] {
    const { limit, sessionLimit, hitsPerSession } = this.#request;
    const most = Math.min(limit, sessionLimit * hitsPerSession);
    const picked: Candidate[] = [];
    const passages: Candidate[] = [];
    for (const candidate of this.#exactFirst(this.#distinct(ranking))) {
      if (candidate.passage && this.#passages.isMixed) passages.push(candidate);
      else if (this.#quota.take(candidate.group)) picked.push(candidate);
      if (picked.length >= most) break;
    }
    const isByTime = this.#request.rank.sort === "recent";
    const hasQuotas = Math.min(sessionLimit, hitsPerSession) < Infinity;
    const hits = isByTime ? picked : picked.map((candidate) => representative(candidate, !hasQuotas));
    // Passages get what history leaves of the quotas.
    const added = passages.filter(({ group }) => this.#quota.take(group));
    if (added.length === 0) return hits;
    for (const passage of added) capScore(passage, hits);
    const order = isByTime ? "time" : "score";
    return [...hits, ...added].sort((a, b) => b.ranked[order] - a.ranked[order]).slice(0, most);
  }

  snippetOf(candidate: Candidate): Snippet {
    const snippet = this.#snippets.get(candidate) ?? makeSnippet(candidate.text, this.#query);
    this.#snippets.set(candidate, snippet);
    return snippet;
  }

  *#distinct(ranking: Ranking): Generator<Candidate> {
    const collapser = new Collapser(({ ranked }) => this.#matches.signature(ranked.part));
    this.#collapser = collapser;
    for (let from = 0, count = FIRST_DRAW; from < ranking.total; from = count, count *= 16) {
      for (const ranked of ranking.top(count).slice(from)) {
        const candidate = new Candidate(this.#view, ranked);
        if (!this.#quota.hasRoom(candidate.group)) continue;
        if (this.#request.sources?.includes(ranked.source) === false) this.rejected++;
        else if (this.#request.options.caseSensitive && !matchesCase(candidate.text, this.#query))
          this.rejected++;
        else if (
          ranked.kind === "wiki" &&
          !this.#passages.admits(candidate, (part) => this.#matches.share([part]))
        )
          this.rejected++;
        else if (collapser.fold(candidate)) continue;
        else if (this.#shown.size > 0 && this.#shown.has(candidate.identity)) this.seen++;
        else {
          this.accepted.push(ranked);
          yield candidate;
        }
      }
    }
    this.isExhausted = true;
  }

  *#exactFirst(candidates: Generator<Candidate>): Generator<Candidate> {
    const best: Candidate[] = [];
    const { rank, mode } = this.#request;
    while (rank.sort !== "recent" && mode !== "semantic" && best.length < CHECKED_FOR_EXACTNESS) {
      const { value, done } = candidates.next();
      if (done) break;
      const { score, explain } = value.ranked;
      // This bonus is never negative, so that no candidate falls behind a match that was not read.
      const exact = EXACTNESS_WEIGHT * score * this.snippetOf(value).exact;
      value.ranked = { ...value.ranked, score: score + exact, explain: { ...explain, exact } };
      best.push(value);
    }
    yield* best.sort((a, b) => b.ranked.score - a.ranked.score);
    yield* candidates;
  }
}
