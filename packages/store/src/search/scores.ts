import type { PartColumns } from "../columns/part-columns.js";
import { copyIn, kernel, reserve, reserveZeros, view, zeros } from "../kernel/kernel.js";
import { type Frequencies, NOWHERE, POSITIONS_ROOM } from "../postings/postings.js";
import { FIRST_TOOL_KIND } from "../tables/kinds.js";
import { FIGURES, type SessionSizes, Size } from "../tables/session-sizes.js";
import { Bm25, type Rarity } from "./bm25.js";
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
  /** The rows of the current project's sessions. */
  favoured: ReadonlySet<number>;
  /** In epoch seconds. Empty when the query names none. */
  period: { since: number; before: number };
}

const SESSION_FIELDS = 3;
const RECENCY_HALF_SECONDS = 90 * 86_400;
/** The order of the kernel's `Scoring`. */
const SCORING_FIELDS =
  "session period recency coverage turn neighbours secondTurn abandoned perText since before newest halfAge";

/** Has the kernel score every match. Only proximity, which needs positions, is left to be asked for. */
export class Scores {
  /** How telling each clause is: its rarity, times its emphasis. */
  readonly clauseRarities: number[];
  /** The share of the query that each clause is. */
  readonly #shares: number[];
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
    const measured = new Map<Frequencies | undefined, Rarity>();
    const rarities = plan.units.map(({ found, weight, standsFor }) => {
      const rarity = bm25.addToSessions(found, weight, measured.get(standsFor));
      if (!standsFor) measured.set(found, rarity);
      return rarity.parts;
    });
    this.clauseRarities = plan.direct.map((found, clause) => {
      const rarity = measured.get(found)?.parts ?? bm25.rarity(0);
      return (plan.emphasis[clause] ?? 1) * rarity;
    });
    const voted = this.clauseRarities.map((rarity, clause) => rarity * (plan.votes[clause] ?? 1));
    const total = voted.reduce((sum, each) => sum + each, 0);
    this.#shares = voted.map((each) => each / total);
    this.#addUnits(rarities);
    this.#best = kernel().bestText();

    this.#sessions = zeros(Float64Array, counted.length * SESSION_FIELDS);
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
    const isSpread = withProximity && this.#shares.length > 1;
    const passages = isSpread ? this.passagesOf(ids, this.#shares, WEIGHTS.passageWidth) : undefined;
    const { score } = kernel();
    const parts = this.#parts;
    list.use();
    columns.loadDetails(ids);
    return indexes.map((index, at) => {
      const part = ids[at] as number;
      const partial = score(index, this.#scoring, this.#sessions.byteOffset, parts.byteOffset);
      const near = (closeness?.[at] ?? 0) * (parts[7] as number);
      const pairs = near && (near * Math.min(this.#bm25.once(columns.codeOf(part)), 1)) / this.#best;
      const proximity = pairs + WEIGHTS.passage * (passages?.[at] ?? 0) * (parts[7] as number);
      const scored = traitsOf(columns, part, (parts[8] as number) | 0) as ScoredPart;
      const factor = this.#sessions[scored.session * SESSION_FIELDS + 2] as number;
      scored.score = partial + proximity * factor;
      const change = scored.score - scored.score / factor;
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
        project: Math.max(change, 0),
        automated: Math.min(change, 0),
      };
      return scored;
    });
  }

  /** For each part, the most that the clauses within `width` words of one another are worth. `shares` add up to 1. */
  passagesOf(parts: readonly number[], shares: readonly number[], width: number): Float32Array {
    const words = this.#evidence.plan.words.filter(({ clause }) => shares[clause]);
    // The fields of the kernel's `Word`.
    const records = words.flatMap(({ term, gate, clause, credit }) => {
      const weight = Math.round(0xffff * credit * (shares[clause] ?? 0));
      return [term.address, gate.address, clause, weight, 0, 0, 0, 0];
    });
    const into = zeros(Float32Array, parts.length);
    const [address, ids] = [copyIn(Int32Array, records), copyIn(Int32Array, parts)];
    kernel().bestPassages(address, words.length, ids, parts.length, width, into.byteOffset);
    return into;
  }

  #addUnits(rarities: readonly number[]): void {
    const { add, settleUnit, linkTurns } = kernel();
    const norms = this.#bm25.norms.byteOffset;
    linkTurns();
    this.#shares.forEach((share, clause) => {
      this.#evidence.plan.units.forEach(({ found, weight, clauses, credit }, unit) => {
        if (!clauses.includes(clause)) return;
        // A unit that stands for two clauses scores once.
        const scale = clauses[0] === clause ? weight * (rarities[unit] as number) * (WEIGHTS.k1 + 1) : 0;
        add(found.address, scale, norms, -1 << FIRST_TOOL_KIND, clause + 1, credit, share);
        settleUnit(WEIGHTS.earlierTurn, WEIGHTS.laterTurn, WEIGHTS.secondTurn);
      });
    });
  }

  /**
   * Sets each session's boost, share of recency and factor, and returns the newest time. A part is as old as its session's last
   * message. Age counts from the newest match and not from the clock, so that a search can be repeated exactly.
   */
  #weighSessions(): number {
    const { list, sizes, favoured } = this.#evidence;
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
      sessions[session * SESSION_FIELDS] = (sessionScores[session] as number) * scale;
      sessions[session * SESSION_FIELDS + 1] = RECENCY_HALF_SECONDS / (RECENCY_HALF_SECONDS + age);
      sessions[session * SESSION_FIELDS + 2] = figures[session * FIGURES + Size.automated]
        ? WEIGHTS.automated
        : favoured.has(session)
          ? WEIGHTS.currentProject
          : 1;
    }
    sessions[2] = 1;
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
