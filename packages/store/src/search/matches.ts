import type { Clause, Query } from "@backtrail/ranking";
import type { PartColumns } from "../columns/part-columns.js";
import { type Frequencies, holds } from "../postings/postings.js";
import type { TermReader } from "../postings/term-reader.js";
import { Flag } from "../tables/kinds.js";
import { type SessionSizes, Size } from "../tables/session-sizes.js";
import { MatchList } from "./match-list.js";
import type { Scope } from "./scope.js";
import type { ScoredPart } from "./scored-part.js";
import { Scores, type ScoringInput } from "./scores.js";
import { planQuery } from "./units.js";

/** How to rank. Times are epoch milliseconds. */
export interface RankOptions {
  /** Parts from this period gain. `text` is the words of the query that name it. */
  period?: { from: number; to: number; text?: string };
  sort?: "relevance" | "recent";
  /** Measure proximity for every match, and not only for the best 500. */
  exhaustive?: boolean;
}

const WINDOW = 500;
const STRONG = 2 / 3;
const WEAK = 0.25;
const JUDGED_HITS = 3;
/**
 * The weight of a word that is missing from the hit, but is in the rest of its turn, or in the turn before or after.
 */
const IN_TURN = 0.9;
const IN_NEXT_TURN = 0.5;
/** A word that all of history lacks is the surest sign that the subject never came up. */
const MISSING_WORD = 1.5;

/** Every part that matches a query, scored. No match is ever dropped to save time. */
export class Matches {
  /** How many parts match and pass the filter. */
  readonly total: number;
  /** How many more would without the filter. */
  readonly hidden: number;
  /** The typed clauses that no part holds, whatever the filter. The words of a date need not stand in any. */
  readonly missing: Clause[];
  readonly #options: RankOptions;
  readonly #isMissing: boolean[];
  readonly #evidence: ScoringInput;
  readonly #scores: Scores;
  #best: ScoredPart[] | undefined;
  #newest: ScoredPart[] = [];

  /** @internal */
  constructor(
    reader: TermReader,
    columns: PartColumns,
    sizes: SessionSizes,
    scope: Scope,
    query: Query,
    options: RankOptions,
  ) {
    this.#options = options;
    const occurs = ({ parts }: Frequencies) => parts.some((part) => columns.codeOf(part) & Flag.visible);
    const plan = planQuery(reader, query, occurs, options.period?.text);
    this.#isMissing = plan.direct.map((found) => !occurs(found));
    this.missing = query.clauses.filter(
      (_, position) =>
        this.#isMissing[position] &&
        plan.wordings[0]?.includes(position) &&
        (!plan.dates.includes(position) || plan.dates.length === query.clauses.length),
    );
    const list = new MatchList(plan, columns, scope);
    this.total = list.length;
    this.hidden = list.hidden;
    const period = { since: (options.period?.from ?? 0) / 1000, before: (options.period?.to ?? 0) / 1000 };
    this.#evidence = { plan, list, columns, sizes, counted: scope.sessions, period };
    this.#scores = new Scores(this.#evidence);
  }

  /** The best `count`, in order. A larger count gives the same ones first. */
  top(count: number): ScoredPart[] {
    if (this.#options.sort === "recent") {
      if (this.#newest.length < Math.min(count, this.total)) {
        const newest = this.#scores.describe(this.#evidence.list.newest(count), true);
        this.#newest = newest.sort((a, b) => this.#tieBreak(a, b) || b.part - a.part);
      }
      return this.#newest.slice(0, count);
    }
    const window = this.#window();
    if (count <= WINDOW || window.length === this.total) return window.slice(0, count);
    const taken = new Set(window.map(({ part }) => part));
    const others = this.#scores.best(count).filter((index) => !taken.has(this.#evidence.list.partAt(index)));
    return [...window, ...this.#inOrder(this.#scores.describe(others, false))].slice(0, count);
  }

  /** The ids of all of them, in ascending order. */
  parts(): Int32Array {
    return this.#evidence.list.parts();
  }

  /** Whether a part holds every phrase of the query, and nothing that it excludes. */
  permits(part: number): boolean {
    const { required, excluded } = this.#evidence.plan;
    const has = (found: Frequencies) => holds(found, part);
    return (required?.some(has) ?? true) && !excluded.some(has);
  }

  /**
   * For each clause, how telling it is, and how fully (0 to 1) these parts hold it between them.
   * A part from the period that the query names holds the words that name it.
   */
  #support(parts: readonly number[]): { rarity: number; held: number; isMissing: boolean }[] {
    const { plan, columns, period } = this.#evidence;
    const isInPeriod =
      plan.dates.length > 0 &&
      parts.some((part) => columns.timeOf(part) >= period.since && columns.timeOf(part) < period.before);
    const support = this.#scores.clauseRarities.map((rarity, position) => ({
      rarity,
      held: Number(isInPeriod && plan.dates.includes(position)),
      isMissing: this.#isMissing[position] ?? false,
    }));
    for (const { found, clauses, credit } of plan.units) {
      if (!parts.some((part) => holds(found, part))) continue;
      for (const position of clauses) {
        const clause = support[position];
        if (clause) clause.held = Math.min(clause.held + credit, 1);
      }
    }
    return support;
  }

  /**
   * Judges by the share of the query, weighed by rarity, that one of the first hits holds together with its surroundings.
   * Scores cannot tell: the best of many poor matches scores as high as a perfect one.
   */
  confidence(hits: readonly number[]): "strong" | "weak" | "none" {
    let best = 0;
    for (const part of hits.slice(0, JUDGED_HITS)) {
      const own = this.share([part]);
      if (own >= STRONG) return "strong";
      const turn = this.share(this.#around(part, 0));
      const nearby = this.share(this.#around(part, 1));
      best = Math.max(best, own + IN_TURN * (turn - own) + IN_NEXT_TURN * (nearby - turn));
    }
    return best >= STRONG ? "strong" : best >= WEAK ? "weak" : "none";
  }

  /** The share of the query, weighed by rarity, that some parts hold between them, in the wording that suits them best. */
  share(parts: readonly number[]): number {
    const support = this.#support(parts);
    const shares = this.#evidence.plan.wordings.map((positions) => {
      let [found, total] = [0, 0];
      for (const { rarity, held, isMissing } of positions.flatMap((position) => support[position] ?? [])) {
        found += rarity * held;
        total += isMissing && held === 0 ? rarity * MISSING_WORD : rarity;
      }
      return found / (total || 1);
    });
    return Math.max(...shares);
  }

  /** Equal for two parts that hold the same words of the query. */
  signature(part: number): string {
    return this.#support([part])
      .map(({ held }) => held)
      .join();
  }

  /** The best matches in a part's turn, and with a `reach` of 1 in the turns beside it. The part is among them. */
  #around(part: number, reach: 0 | 1): number[] {
    const { columns } = this.#evidence;
    const session = columns.spans.sessionOf(part);
    if (session === 0) return [part];
    const own = columns.turnOf(part);
    const near = this.#window().filter((each) => {
      if (each.session !== session) return false;
      const { turn, previousTurn } = columns.turnOf(each.part);
      return turn === own.turn || (reach === 1 && (turn === own.previousTurn || previousTurn === own.turn));
    });
    return [part, ...near.map((each) => each.part)];
  }

  /** The best matches in order, with their proximity. That only adds, so none of them falls below the rest. */
  #window(): ScoredPart[] {
    this.#best ??= this.#inOrder(
      this.#scores.describe(this.#scores.best(this.#options.exhaustive ? this.total : WINDOW), true),
    );
    return this.#best;
  }

  #inOrder(parts: ScoredPart[]): ScoredPart[] {
    return parts.sort((a, b) => b.score - a.score || this.#tieBreak(a, b) || a.part - b.part);
  }

  #tieBreak(a: ScoredPart, b: ScoredPart): number {
    const { sizes } = this.#evidence;
    return b.time - a.time || sizes.get(a.session, Size.tieBreak) - sizes.get(b.session, Size.tieBreak);
  }
}
