import type { PartColumns } from "../columns/part-columns.js";
import { copyIn, kernel, reserve, reserveZeros, view, zeros } from "../kernel/kernel.js";
import { NOWHERE, POSITIONS_ROOM } from "../postings/postings.js";
import { FIRST_TOOL_KIND } from "../tables/kinds.js";
import { FIGURES, type SessionSizes, Size } from "../tables/session-sizes.js";
import { Bm25 } from "./bm25.js";
import type { MatchList } from "./match-list.js";
import { type ScoredPart, traitsOf } from "./scored-part.js";
import type { QueryPlan } from "./units.js";
import { WEIGHTS } from "./weights.js";

/** What is to be scored, and against what. */
export interface ScoringInput {
  plan: QueryPlan;
  list: MatchList;
  columns: PartColumns;
  sizes: SessionSizes;
  /** 1 for each session over which statistics are taken. */
  counted: Uint8Array;
  /** In epoch seconds. Empty when the query names none. */
  period: { since: number; before: number };
}

const RECENCY_HALF_SECONDS = 90 * 86_400;
/** The order of the kernel's `Scoring`. */
const SCORING_FIELDS =
  "session period recency coverage turn neighbours secondTurn abandoned perText since before newest halfAge";

/** Has the kernel score every match. Only proximity, which needs positions, is left to be asked for. */
export class Scores {
  /** How telling each clause is: its rarity, times its emphasis. */
  readonly clauseRarities: number[];
  readonly #evidence: ScoringInput;
  readonly #bm25: Bm25;
  /** The best match's BM25, by which all are divided. */
  readonly #best: number;
  readonly #scoring: number;
  readonly #sessions: Float64Array;
  readonly #parts = zeros(Float64Array, 9);
  readonly #scores: number;

  constructor(evidence: ScoringInput) {
    const { plan, list, sizes, counted, period } = evidence;
    const bm25 = new Bm25(sizes, counted);
    this.#evidence = evidence;
    this.#bm25 = bm25;
    const rarities = plan.units.map(({ found, weight }) => bm25.addToSessions(found, weight));
    this.clauseRarities = plan.direct.map((found, clause) => {
      const rarity = rarities[plan.units.findIndex((unit) => unit.found === found)] ?? bm25.rarity(0);
      return (plan.emphasis[clause] ?? 1) * rarity;
    });
    this.#addUnits(rarities);
    this.#best = kernel().bestText();

    this.#sessions = zeros(Float64Array, counted.length * 2);
    const values: Record<string, unknown> = {
      ...WEIGHTS,
      ...period,
      perText: 1 / this.#best,
      newest: this.#weighSessions(),
      halfAge: RECENCY_HALF_SECONDS,
    };
    this.#scoring = copyIn(
      Float64Array,
      SCORING_FIELDS.split(" ").map((field) => Number(values[field])),
    );
    this.#scores = reserve(list.length * 4);
    kernel().chooseLeaders(this.#scoring);
    kernel().scoreAll(this.#scoring, this.#sessions.byteOffset, this.#parts.byteOffset, this.#scores);
  }

  /** The positions in the list of the `count` best, and of any that tie with the last. */
  best(count: number): number[] {
    const { length } = this.#evidence.list;
    const size = Math.max(Math.min(count, length), 1);
    const into = reserve(length * 4);
    return Array.from(
      view(Int32Array, into, kernel().highest(this.#scores, length, size, reserveZeros(size * 4), into)),
    );
  }

  describe(indexes: readonly number[], withProximity: boolean): ScoredPart[] {
    const { list, columns } = this.#evidence;
    const ids = indexes.map((index) => list.partAt(index));
    const closeness = withProximity ? this.#closenessOf(ids) : undefined;
    const { score } = kernel();
    const parts = this.#parts;
    list.use();
    columns.loadDetails(ids);
    return indexes.map((index, at) => {
      const part = ids[at] as number;
      const partial = score(index, this.#scoring, this.#sessions.byteOffset, parts.byteOffset);
      const near = (closeness?.[at] ?? 0) * (parts[7] as number);
      const proximity = near && (near * Math.min(this.#bm25.once(columns.codeOf(part)), 1)) / this.#best;
      const scored = traitsOf(columns, part, (parts[8] as number) | 0) as ScoredPart;
      scored.score = partial + proximity;
      scored.source = "keyword";
      scored.explain = {
        text: parts[0] as number,
        session: parts[1] as number,
        period: parts[2] as number,
        recency: parts[3] as number,
        coverage: parts[4] as number,
        proximity,
        turn: parts[5] as number,
        neighbours: parts[6] as number,
      };
      return scored;
    });
  }

  #addUnits(rarities: readonly number[]): void {
    const { add, settleUnit, linkTurns } = kernel();
    const norms = this.#bm25.norms.byteOffset;
    linkTurns();
    const { votes } = this.#evidence.plan;
    const shares = this.clauseRarities.map((rarity, clause) => rarity * (votes[clause] ?? 1));
    const total = shares.reduce((sum, share) => sum + share, 0);
    shares.forEach((share, clause) => {
      this.#evidence.plan.units.forEach(({ found, weight, clauses, credit }, unit) => {
        if (!clauses.includes(clause)) return;
        // A unit that stands for two clauses scores once.
        const scale = clauses[0] === clause ? weight * (rarities[unit] as number) * (WEIGHTS.k1 + 1) : 0;
        add(found.address, scale, norms, -1 << FIRST_TOOL_KIND, clause + 1, credit, share / total);
        settleUnit(WEIGHTS.earlierTurn, WEIGHTS.laterTurn, WEIGHTS.secondTurn);
      });
    });
  }

  /**
   * Sets each session's boost and share of recency, and returns the newest time. A part is as old as its session's last
   * message. Age counts from the newest match and not from the clock, so that a search can be repeated exactly.
   */
  #weighSessions(): number {
    const { list, sizes } = this.#evidence;
    const { hasMatch } = list;
    const { figures } = sizes;
    const { sessionScores } = this.#bm25;
    const sessions = this.#sessions;
    let best = 0;
    let newest = list.newestEvent();
    for (let session = 1; session < hasMatch.length; session++) {
      if (hasMatch[session] === 0) continue;
      if ((sessionScores[session] as number) > best) best = sessionScores[session] as number;
      if ((figures[session * FIGURES + Size.lastAt] as number) > newest)
        newest = figures[session * FIGURES + Size.lastAt] as number;
    }
    const scale = WEIGHTS.session / (best || 1);
    for (let session = 1; session < hasMatch.length; session++) {
      if (hasMatch[session] === 0) continue;
      const age = newest - (figures[session * FIGURES + Size.lastAt] as number);
      sessions[session * 2] = (sessionScores[session] as number) * scale;
      sessions[session * 2 + 1] = RECENCY_HALF_SECONDS / (RECENCY_HALF_SECONDS + age);
    }
    return newest;
  }

  #closenessOf(parts: readonly number[]): Float32Array {
    const totals = zeros(Float32Array, parts.length);
    const [ids, room] = [copyIn(Int32Array, parts), reserve(POSITIONS_ROOM)];
    for (const { first, second, joined, clauses } of this.#evidence.plan.pairs) {
      const rarity = (this.clauseRarities[clauses[0]] ?? 0) + (this.clauseRarities[clauses[1]] ?? 0);
      const scale = WEIGHTS.proximity * rarity;
      kernel().addCloseness(
        first.address,
        second.address,
        (joined ?? NOWHERE).address,
        ids,
        parts.length,
        room,
        scale,
        totals.byteOffset,
      );
    }
    return totals;
  }
}
