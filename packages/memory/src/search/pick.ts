import { makeSnippet, type Query, type Snippet } from "@backtrail/ranking";
import type { Matches } from "@backtrail/store";
import type { View } from "../core/workspace.js";
import { Candidate, type Ranked, type Ranking } from "./candidate.js";
import { Collapser, representative } from "./collapse.js";
import type { HitTest } from "./counted.js";
import { pageOf, Quota } from "./page.js";
import { capScore, PassageLimits } from "./passages.js";
import type { Request } from "./request.js";
import { Spread } from "./spread.js";

/** The order is settled for this many hits at a time. It thus never depends on the limit, and pages fit together. */
const ROUND = 10;
const EXACTNESS_WEIGHT = 0.15;
/** For several words that stand just as they were typed. In the index, `useAuthProvider` looks like "auth provider". */
const VERBATIM_WEIGHT = 0.4;
/** A snippet is at least this exact when it has the whole query, in any case. */
const VERBATIM = 0.9;
const FIRST_DRAW = 500;

/** Puts the hits in order, as far as a reply needs them. Every cut comes after every filter. */
export class Picker {
  readonly #view: View;
  readonly #request: Request;
  readonly #query: Query;
  readonly #matches: Matches;
  readonly #test: HitTest;
  readonly #quota: Quota;
  readonly #passages: PassageLimits;
  readonly #snippets = new Map<Candidate, Snippet>();
  /** Hits that add little to those before them, and so come last: repeats, and surplus passages. */
  readonly #last = new Map<number, Ranked>();

  constructor(view: View, request: Request, query: Query, matches: Matches, test: HitTest) {
    this.#view = view;
    this.#request = request;
    this.#query = query;
    this.#matches = matches;
    this.#test = test;
    this.#quota = new Quota(request);
    this.#passages = new PassageLimits(request);
  }

  pick(ranking: Ranking): Candidate[] {
    return pageOf(this.#inOrder(ranking), this.#request);
  }

  snippetOf(candidate: Candidate): Snippet {
    const snippet = this.#snippets.get(candidate) ?? makeSnippet(candidate.text, this.#query);
    this.#snippets.set(candidate, snippet);
    return snippet;
  }

  *#inOrder(ranking: Ranking): Generator<Candidate> {
    const { options, sessionLimit, hitsPerSession } = this.#request;
    const size = Math.min(ROUND, sessionLimit * hitsPerSession);
    const distinct = this.#distinct(ranking);
    let listed = 0;
    for (let isFirst = true, isDone = false; !isDone; isFirst = false) {
      const round: Candidate[] = [];
      const drawn = isFirst ? this.#exactFirst(draw(distinct, ROUND)) : [];
      for (let taken = 0; !isDone && (drawn.length > 0 || taken < size); ) {
        const candidate = drawn.shift() ?? distinct.next().value;
        if (!candidate) isDone = true;
        else if (this.#isAside(candidate)) round.push(candidate);
        else if (this.#quota.take(candidate.group)) {
          round.push(candidate);
          taken++;
        }
      }
      const hits = this.#settle(round);
      listed += hits.length;
      yield* hits;
    }
    // One who does not page has been told of the repeats by the hits that they repeat.
    if (options.offset === undefined && (listed > 0 || options.fresh)) return;
    for (const ranked of this.#last.values()) {
      const candidate = new Candidate(this.#view, ranked);
      if (!this.#test.wasShown(candidate) && this.#quota.take(candidate.group)) yield candidate;
    }
  }

  /** Passages beside history get only what history leaves of the quotas. */
  #isAside(candidate: Candidate): boolean {
    return candidate.ranked.kind === "wiki" && this.#passages.isMixed;
  }

  /** Chooses which copy of each hit to show, and places the passages among them. */
  #settle(round: readonly Candidate[]): Candidate[] {
    const isByTime = this.#request.rank.sort === "recent";
    const hits = round
      .filter((candidate) => !this.#isAside(candidate))
      .map((candidate) => {
        const shown = isByTime ? candidate : representative(candidate, !this.#quota.isLimiting);
        if (shown !== candidate) {
          this.#last.delete(shown.ranked.part);
          this.#last.set(candidate.ranked.part, candidate.ranked);
        }
        return shown;
      });
    const passages = round.filter(
      (candidate) => this.#isAside(candidate) && this.#quota.take(candidate.group),
    );
    this.#passages.endRound();
    if (passages.length === 0) return hits;
    for (const passage of passages) capScore(passage, hits);
    const order = isByTime ? "time" : "score";
    return [...hits, ...passages].sort((a, b) => b.ranked[order] - a.ranked[order]);
  }

  *#distinct(ranking: Ranking): Generator<Candidate, undefined> {
    const collapser = new Collapser(({ ranked }) => this.#matches.signature(ranked.part));
    const share = (part: number) => this.#matches.share([part]);
    const { rank, hitsPerSession } = this.#request;
    const spread = new Spread(rank.sort === "recent" || hitsPerSession < Infinity ? 0 : ROUND);
    for (let from = 0, count = FIRST_DRAW; from < ranking.total; from = count, count *= 16) {
      for (const candidate of spread.reorder(this.#candidates(ranking.top(count).slice(from)))) {
        const { ranked } = candidate;
        if (!this.#quota.hasRoom(candidate.group) || !this.#test.fits(candidate)) continue;
        if (ranked.kind === "wiki" ? !this.#passages.admits(candidate, share) : collapser.fold(candidate))
          this.#last.set(ranked.part, ranked);
        else if (!this.#test.wasShown(candidate)) {
          spread.count(candidate);
          yield candidate;
        }
      }
    }
  }

  *#candidates(ranked: readonly Ranked[]): Generator<Candidate> {
    for (const each of ranked) yield new Candidate(this.#view, each);
  }

  /** Reads the best, to see how literally they hold the query. The index knows only stems. */
  #exactFirst(best: Candidate[]): Candidate[] {
    const { rank, mode } = this.#request;
    if (rank.sort === "recent" || mode === "semantic") return best;
    for (const candidate of best) {
      const { score, explain } = candidate.ranked;
      // This bonus is never negative, so that no candidate falls behind a match that was not read.
      const likeness = this.snippetOf(candidate).exact;
      const isVerbatim = likeness >= VERBATIM && /\S\s+\S/.test(this.#query.text);
      const exact = (isVerbatim ? VERBATIM_WEIGHT : EXACTNESS_WEIGHT) * score * likeness;
      candidate.ranked = { ...candidate.ranked, score: score + exact, explain: { ...explain, exact } };
    }
    return best.sort((a, b) => b.ranked.score - a.ranked.score);
  }
}

/** The next few. Unlike a loop that breaks, it leaves the generator open. */
function draw(candidates: Generator<Candidate, undefined>, count: number): Candidate[] {
  return Array.from({ length: count }, () => candidates.next().value).filter((each) => each !== undefined);
}
