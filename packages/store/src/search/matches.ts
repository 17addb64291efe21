import type { Clause, Query } from "@backtrail/ranking";
import { countIn, type Frequencies } from "../postings/postings.js";
import type { TermReader } from "../postings/term-reader.js";
import { Flag } from "../tables/kinds.js";
import type { PartColumns } from "../tables/part-columns.js";
import { type SessionSizes, Size } from "../tables/session-sizes.js";
import { Bm25 } from "./bm25.js";
import { addContextBoosts, type Evidence, turnKey } from "./context-boosts.js";
import type { Scope } from "./scope.js";
import { type ScoredPart, traitsOf } from "./scored-part.js";
import { highest } from "./select.js";
import { planQuery, type QueryPlan } from "./units.js";
import { WEIGHTS } from "./weights.js";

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
const RECENCY_HALF_SECONDS = 90 * 86_400;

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
  readonly #parts: Uint32Array;
  readonly #scores: Float64Array;
  #bestSession = 0;
  #newest = 0;
  #boosted: Map<number, ScoredPart> | undefined;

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
      columns.load(parts);
      return parts.some((part) => (columns.flags[part] as number) & Flag.visible);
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
      columns.load(unit.found.parts);
      const rarity = bm25.rarity(bm25.holders(unit.found));
      bm25.add(unit.found, unit.weight, rarity, unit.admits);
      return { ...unit, rarity };
    });
    const clauseRarities = plan.direct.map(
      (found, position) =>
        (plan.emphasis[position] ?? 1) *
        (units.find((unit) => unit.found === found)?.rarity ?? bm25.rarity(0)),
    );

    const matching = gather(plan, bm25.admitted);
    this.#parts = scope.acceptsAll ? matching : keepAccepted(matching, scope);
    this.total = this.#parts.length;
    this.hidden = matching.length - this.total;
    this.#scores = new Float64Array(this.total);
    this.#evidence = { columns, bm25, units, pairs: plan.pairs, clauseRarities, best: this.#weigh(bm25) };
    this.#addCheapBoosts();
  }

  /** The best `count`, in order. A larger count gives the same ones first. */
  top(count: number): ScoredPart[] {
    const boosted = this.#window();
    const { time } = this.#columns;
    const isRecent = this.#options.sort === "recent";
    const keys = isRecent ? Float64Array.from(this.#parts, (part) => time[part] as number) : this.#scores;
    const chosen =
      !isRecent && count <= WINDOW
        ? [...boosted.values()]
        : [
            ...new Set([...(isRecent ? [] : boosted.keys()), ...highest(keys, Math.min(count, this.total))]),
          ].map((index) => boosted.get(index) ?? this.#describe(index));
    const order = (a: ScoredPart, b: ScoredPart) =>
      (isRecent ? 0 : b.score - a.score) ||
      b.time - a.time ||
      this.#sizes.get(a.session, Size.tieBreak) - this.#sizes.get(b.session, Size.tieBreak) ||
      (isRecent ? b.part - a.part : a.part - b.part);
    return chosen.sort(order).slice(0, count);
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
    const isInPeriod = parts.some((part) => this.#periodBoost(part, 1) > 0);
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
    const key = turnKey(this.#columns, part);
    if (this.#columns.session[part] === 0) return [part];
    const parts = [...this.#window().values()].map((scored) => scored.part);
    return [part, ...parts.filter((other) => Math.abs(turnKey(this.#columns, other) - key) <= reach)];
  }

  /** Puts each match's weighed BM25 in the scores, and returns the best. */
  #weigh(bm25: Bm25): number {
    const { session, time } = this.#columns;
    const parts = this.#parts;
    const scores = this.#scores;
    let [best, bestSession, newest] = [0, 0, 0];
    for (let i = 0; i < parts.length; i++) {
      const part = parts[i] as number;
      const score = (bm25.partScores[part] as number) * bm25.weightOf(part);
      const sessionScore = bm25.sessionScores[session[part] as number] as number;
      scores[i] = score;
      if (score > best) best = score;
      if (sessionScore > bestSession) bestSession = sessionScore;
      if ((time[part] as number) > newest) newest = time[part] as number;
    }
    this.#bestSession = bestSession || 1;
    this.#newest = newest;
    return best || 1;
  }

  #addCheapBoosts(): void {
    const parts = this.#parts;
    const scores = this.#scores;
    const { best } = this.#evidence;
    for (let i = 0; i < parts.length; i++) {
      const part = parts[i] as number;
      const text = (scores[i] as number) / best;
      scores[i] =
        text +
        this.#sessionBoost(part, text) +
        this.#periodBoost(part, text) +
        this.#recencyBoost(part, text);
    }
  }

  #sessionBoost(part: number, text: number): number {
    const session = this.#columns.session[part] as number;
    // An event is a session of its own.
    if (session === 0) return WEIGHTS.session * text;
    const { bm25 } = this.#evidence;
    return (
      (WEIGHTS.session * bm25.weightOf(part) * (bm25.sessionScores[session] as number)) / this.#bestSession
    );
  }

  #periodBoost(part: number, text: number): number {
    const { period } = this.#options;
    if (period === undefined) return 0;
    const time = (this.#columns.time[part] as number) * 1000;
    return time >= period.from && time < period.to ? WEIGHTS.period * Math.min(1, 3 * text) : 0;
  }

  /** Age counts from the newest match and not from the clock, so that a search can be repeated exactly. */
  #recencyBoost(part: number, text: number): number {
    const age = this.#newest - (this.#columns.time[part] as number);
    return (WEIGHTS.recency * text) / (1 + age / RECENCY_HALF_SECONDS);
  }

  #describe(index: number): ScoredPart {
    const part = this.#parts[index] as number;
    const { bm25, best } = this.#evidence;
    const text = ((bm25.partScores[part] as number) * bm25.weightOf(part)) / best;
    return {
      ...traitsOf(this.#columns, part),
      score: this.#scores[index] as number,
      explain: {
        text,
        session: this.#sessionBoost(part, text),
        period: this.#periodBoost(part, text),
        recency: this.#recencyBoost(part, text),
        coverage: 0,
        proximity: 0,
        turn: 0,
        neighbours: 0,
      },
    };
  }

  /** The best matches by index, with all boosts. Boosts only add, so none of them falls below the rest. */
  #window(): Map<number, ScoredPart> {
    if (this.#boosted) return this.#boosted;
    const indexes = highest(this.#scores, this.#options.exhaustive ? this.total : WINDOW);
    const chosen = new Set([
      ...indexes,
      ...(indexes.length < this.total ? this.#besideLeaders(indexes) : []),
    ]);
    this.#boosted = new Map([...chosen].map((index) => [index, this.#describe(index)]));
    const candidates = [...this.#boosted.values()];
    addContextBoosts(candidates, this.#evidence);
    for (const each of candidates)
      each.score +=
        each.explain.coverage + each.explain.proximity + each.explain.turn + each.explain.neighbours;
    return this.#boosted;
  }

  #besideLeaders(window: number[]): number[] {
    const { session } = this.#columns;
    const parts = this.#parts;
    const sessions = new Uint8Array(this.#sizes.count);
    const turns = new Set<number>();
    const scores = Float64Array.from(window, (index) => this.#scores[index] as number);
    for (const at of highest(scores, LEADERS)) {
      const part = parts[window[at] as number] as number;
      sessions[session[part] as number] = 1;
      for (let step = -1; step <= 1; step++) turns.add(turnKey(this.#columns, part) + step);
    }
    sessions[0] = 0;
    const beside: number[] = [];
    for (let i = 0; i < parts.length; i++) {
      const part = parts[i] as number;
      if (sessions[session[part] as number] === 1 && turns.has(turnKey(this.#columns, part))) beside.push(i);
    }
    return beside;
  }
}

/** The admitted parts that hold every required clause and no excluded one. It uses up `admitted`. */
function gather({ units, required, excluded }: QueryPlan, admitted: Uint8Array): Uint32Array {
  for (const { parts } of excluded) for (let i = 0; i < parts.length; i++) admitted[parts[i] as number] = 0;
  const [first, ...others] = required;
  const sources = first ? [first] : units.flatMap((unit) => (unit.admits ? unit.found : []));
  const gathered = new Uint32Array(
    Math.min(
      admitted.length,
      sources.reduce((sum, { parts }) => sum + parts.length, 0),
    ),
  );
  let size = 0;
  for (const { parts } of sources) {
    for (let i = 0; i < parts.length; i++) {
      const part = parts[i] as number;
      if (admitted[part] === 0) continue;
      admitted[part] = 0;
      gathered[size++] = part;
    }
  }
  const all = gathered.subarray(0, size);
  return others.length === 0 ? all : all.filter((part) => others.every((found) => countIn(found, part) > 0));
}

function keepAccepted(parts: Uint32Array, scope: Scope): Uint32Array {
  const kept = new Uint32Array(parts.length);
  let size = 0;
  for (let i = 0; i < parts.length; i++)
    if (scope.accepts(parts[i] as number)) kept[size++] = parts[i] as number;
  return kept.subarray(0, size);
}
