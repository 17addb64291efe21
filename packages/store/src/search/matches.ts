import type { Clause, Query } from "@backtrail/ranking";
import type { PartColumns } from "../columns/part-columns.js";
import { countIn, type Frequencies } from "../postings/postings.js";
import type { TermReader } from "../postings/term-reader.js";
import { Flag } from "../tables/kinds.js";
import { type SessionSizes, Size } from "../tables/session-sizes.js";
import { Bm25, SCORE_UNIT } from "./bm25.js";
import { addContextBoosts, type Evidence, turnKey } from "./context-boosts.js";
import { FirstStage } from "./first-stage.js";
import { MatchList } from "./match-list.js";
import type { Scope } from "./scope.js";
import type { ScoredPart } from "./scored-part.js";
import { Highest } from "./select.js";
import { planQuery, type QueryPlan } from "./units.js";

/** How to rank. Times are epoch milliseconds. */
export interface RankOptions {
  /** Parts from this period gain. `text` is the words of the query that name it. */
  period?: { from: number; to: number; text?: string };
  sort?: "relevance" | "recent";
  /** Give every match the boosts that only the best 500 get otherwise. */
  exhaustive?: boolean;
}

const WINDOW = 500;
/** Matches in the turns around this many of the best join the window, however weak they are alone. */
const LEADERS = 20;

/** Every part that matches a query, scored. No match is ever dropped to save time. */
export class Matches {
  /** How many parts match and pass the filter. */
  readonly total: number;
  /** How many more would without the filter. */
  readonly hidden: number;
  /** The clauses that no part holds, whatever the filter. The words of a date need not stand in any. */
  readonly missing: Clause[];
  readonly #columns: PartColumns;
  readonly #sizes: SessionSizes;
  readonly #options: RankOptions;
  readonly #plan: QueryPlan;
  readonly #isMissing: boolean[];
  readonly #evidence: Evidence;
  readonly #list: MatchList;
  readonly #stage: FirstStage;
  #boosted: ScoredPart[] | undefined;

  /** @internal */
  constructor(
    reader: TermReader,
    columns: PartColumns,
    sizes: SessionSizes,
    scope: Scope,
    query: Query,
    options: RankOptions,
  ) {
    this.#columns = columns;
    this.#sizes = sizes;
    this.#options = options;
    const occurs = ({ parts }: Frequencies) => {
      columns.loadCodes(parts);
      return parts.some((part) => (columns.codes[part] as number) & Flag.visible);
    };
    const plan = planQuery(reader, query, columns.size, occurs, options.period?.text);
    this.#plan = plan;
    this.#isMissing = plan.direct.map((found) => !occurs(found));
    this.missing = query.clauses.filter(
      (_, position) =>
        this.#isMissing[position] &&
        (!plan.dates.includes(position) || plan.dates.length === query.clauses.length),
    );

    const bm25 = new Bm25(columns, sizes, scope.sessions);
    const units = plan.units.map((unit) => {
      columns.loadCodes(unit.found.parts);
      return { ...unit, rarity: bm25.add(unit.found, unit.weight) };
    });
    const clauseRarities = plan.direct.map(
      (found, position) =>
        (plan.emphasis[position] ?? 1) *
        (units.find((unit) => unit.found === found)?.rarity ?? bm25.rarity(0)),
    );

    this.#list = new MatchList(plan, bm25, columns, scope);
    this.total = this.#list.length;
    this.hidden = this.#list.hidden;
    this.#stage = new FirstStage(this.#list, bm25, columns, sizes, options.period);
    this.#evidence = {
      columns,
      bm25,
      units,
      pairs: plan.pairs,
      clauseRarities,
      best: this.#list.best / SCORE_UNIT,
    };
  }

  /** The best `count`, in order. A larger count gives the same ones first. */
  top(count: number): ScoredPart[] {
    const window = this.#window();
    const isRecent = this.#options.sort === "recent";
    if (!isRecent && count <= WINDOW) return window.slice(0, count);
    const boosted = new Map(window.map((each) => [each.part, each]));
    const others = this.#describe(isRecent ? this.#stage.newest(count) : this.#stage.best(count));
    if (isRecent) {
      const newest = others.map((each) => boosted.get(each.part) ?? each);
      return newest.sort((a, b) => this.#tieBreak(a, b) || b.part - a.part).slice(0, count);
    }
    return [...window, ...others.filter((each) => !boosted.has(each.part))]
      .sort((a, b) => b.score - a.score || this.#tieBreak(a, b) || a.part - b.part)
      .slice(0, count);
  }

  /** Whether a part holds every phrase of the query, and nothing that it excludes. */
  permits(part: number): boolean {
    const { required, excluded } = this.#plan;
    return (
      required.every((found) => countIn(found, part) > 0) &&
      excluded.every((found) => countIn(found, part) === 0)
    );
  }

  /**
   * For each clause, how telling it is, and how fully (0 to 1) these parts hold it between them.
   * A part from the period that the query names holds the words that name it.
   */
  support(parts: readonly number[]): { rarity: number; held: number; isMissing: boolean }[] {
    const isInPeriod = parts.some((part) => this.#stage.periodBoost(part, 1) > 0);
    const support = this.#evidence.clauseRarities.map((rarity, position) => ({
      rarity,
      held: Number(isInPeriod && this.#plan.dates.includes(position)),
      isMissing: this.#isMissing[position] ?? false,
    }));
    for (const { found, clauses, credit } of this.#evidence.units) {
      if (!parts.some((part) => countIn(found, part) > 0)) continue;
      for (const position of clauses) {
        const clause = support[position];
        if (clause) clause.held = Math.min(clause.held + credit, 1);
      }
    }
    return support;
  }

  /** The best matches in a part's session, within `reach` turns of it. The part itself is among them. */
  around(part: number, reach: number): number[] {
    const session = this.#columns.spans.sessionOf(part);
    if (session === 0) return [part];
    const place = this.#columns.placeOf(part);
    const near = this.#window().filter(
      (other) => other.session === session && Math.abs(this.#columns.placeOf(other.part) - place) <= reach,
    );
    return [part, ...near.map((other) => other.part)];
  }

  #describe(indexes: readonly number[]): ScoredPart[] {
    this.#columns.loadDetails(indexes.map((index) => this.#list.parts[index] as number));
    return indexes.map((index) => this.#stage.describe(index));
  }

  /** The best matches in order, with all boosts. Boosts only add, so none of them falls below the rest. */
  #window(): ScoredPart[] {
    if (this.#boosted) return this.#boosted;
    const candidates = this.#describe(this.#stage.best(this.#options.exhaustive ? this.total : WINDOW));
    if (candidates.length < this.total) candidates.push(...this.#describe(this.#besideLeaders(candidates)));
    addContextBoosts(candidates, this.#evidence);
    for (const each of candidates) {
      const { coverage, proximity, turn, neighbours } = each.explain;
      each.score += coverage + proximity + turn + neighbours;
    }
    this.#boosted = candidates.sort((a, b) => b.score - a.score || this.#tieBreak(a, b) || a.part - b.part);
    return candidates;
  }

  #tieBreak(a: ScoredPart, b: ScoredPart): number {
    return (
      b.time - a.time || this.#sizes.get(a.session, Size.tieBreak) - this.#sizes.get(b.session, Size.tieBreak)
    );
  }

  /** The positions in the list of the matches that are not in the window, but within a turn of its best. */
  #besideLeaders(window: readonly ScoredPart[]): number[] {
    const columns = this.#columns;
    const leaders = new Highest(LEADERS);
    for (let at = 0; at < window.length; at++) leaders.offer(at, (window[at] as ScoredPart).score);
    const isLeading = new Uint8Array(this.#sizes.count);
    const turns = new Set<number>();
    for (const at of leaders.indexes()) {
      const { session, part } = window[at] as ScoredPart;
      isLeading[session] = Number(session !== 0);
      for (let step = -1; step <= 1; step++) turns.add(turnKey(columns, session, part) + step);
    }
    const { parts, sessions, length } = this.#list;
    const near: number[] = [];
    for (let i = 0; i < length; i++) if (isLeading[sessions[i] as number] === 1) near.push(i);
    columns.loadDetails(near.map((index) => parts[index] as number));
    const taken = new Set(window.map(({ part }) => part));
    return near.filter(
      (index) =>
        turns.has(turnKey(columns, sessions[index] as number, parts[index] as number)) &&
        !taken.has(parts[index] as number),
    );
  }
}
