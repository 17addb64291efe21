import type { Clause, Query } from "@backtrail/ranking";
import type { PartColumns } from "../columns/part-columns.js";
import { type Frequencies, holds } from "../postings/postings.js";
import type { TermReader } from "../postings/term-reader.js";
import { Flag } from "../tables/kinds.js";
import { type SessionSizes, Size } from "../tables/session-sizes.js";
import { MatchList } from "./match-list.js";
import type { Scope } from "./scope.js";
import { newerFirst, type ScoredPart } from "./scored-part.js";
import { Scores, type ScoringInput } from "./scores.js";
import { Support } from "./support.js";
import { planQuery } from "./units.js";

/** How to rank. Times are epoch milliseconds. */
export interface RankOptions {
  /** Parts from this period gain. `text` is the words of the query that name it. */
  period?: { from: number; to: number; text?: string };
  sort?: "relevance" | "recent";
  /** The rows of the sessions whose parts gain a little: those of the project that the reader is in. */
  favoured?: readonly number[];
  /** Measure proximity for every match, and not only for the best 500. */
  exhaustive?: boolean;
}

const WINDOW = 500;

/** Whether a search may return any of these parts. */
export function anyVisible(columns: PartColumns, { parts }: Frequencies): boolean {
  return parts.some((part) => columns.codeOf(part) & Flag.visible);
}

/** Every part that matches a query, scored. No match is ever dropped to save time. */
export class Matches {
  /** How many parts match and pass the filter. */
  readonly total: number;
  /** How many more would without the filter. */
  readonly hidden: number;
  /** The typed clauses that no part holds, whatever the filter. The words of a date need not stand in any. */
  readonly missing: Clause[];
  readonly #options: RankOptions;
  readonly #evidence: ScoringInput;
  readonly #scores: Scores;
  readonly #support: Support;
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
    const occurs = (found: Frequencies) => anyVisible(columns, found);
    const plan = planQuery(reader, query, occurs, options.period?.text);
    const isMissing = plan.direct.map((found) => !occurs(found));
    this.missing = query.clauses.filter(
      (_, position) =>
        isMissing[position] &&
        plan.wordings[0]?.includes(position) &&
        (!plan.dates.includes(position) || plan.dates.length === query.clauses.length),
    );
    const list = new MatchList(plan, columns, scope);
    this.total = list.length;
    this.hidden = list.hidden;
    const period = { since: (options.period?.from ?? 0) / 1000, before: (options.period?.to ?? 0) / 1000 };
    this.#evidence = {
      plan,
      list,
      columns,
      sizes,
      counted: scope.sessions,
      favoured: new Set(options.favoured),
      period,
    };
    this.#scores = new Scores(this.#evidence);
    this.#support = new Support(this.#evidence, this.#scores, isMissing);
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

  /** Whether a session, by row, was started by a program for its own ends. */
  isAutomated(session: number): boolean {
    return this.#evidence.sizes.get(session, Size.automated) !== 0;
  }

  /** Judges by the share of the query that one of the first hits holds in one passage, and in the rest of its turn. */
  confidence(hits: readonly number[]): "strong" | "weak" | "none" {
    return this.#support.confidence(hits, this.#window());
  }

  /** The share of the query, weighed by rarity, that some parts hold between them, in the wording that suits them best. */
  share(parts: readonly number[]): number {
    return Math.max(...this.#evidence.plan.wordings.map((wording) => this.#support.share(parts, wording)));
  }

  /** Equal for two parts that hold the same words of the query. */
  signature(part: number): string {
    return this.#support.held([part]).join();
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
    return newerFirst(this.#evidence.sizes, a, b);
  }
}
