import type { PartColumns } from "../columns/part-columns.js";
import { SPAN_FIELDS, Span } from "../columns/spans.js";
import { Flag } from "../tables/kinds.js";
import { FIGURES, type SessionSizes, Size } from "../tables/session-sizes.js";
import { type Bm25, KIND_WEIGHTS } from "./bm25.js";
import type { MatchList } from "./match-list.js";
import { type ScoredPart, traitsOf } from "./scored-part.js";
import { Highest } from "./select.js";
import { WEIGHTS } from "./weights.js";

const RECENCY_HALF_SECONDS = 90 * 86_400;
/** Bounds on scores are whole numbers of this fraction of the best text's. */
const BOUND_UNIT = 1024;
const KIND_BOUNDS = Int32Array.from(KIND_WEIGHTS, (weight) => Math.ceil(weight * 256));

/** The part of a score that needs no position and no neighbour: text, session, period and recency. */
export class FirstStage {
  readonly #list: MatchList;
  readonly #columns: PartColumns;
  readonly #sizes: SessionSizes;
  readonly #period: { since: number; before: number } | undefined;
  /** By session, before kinds are weighed. */
  readonly #sessionBoosts: Float64Array;
  readonly #newest: number;

  /** @param period - In epoch milliseconds. */
  constructor(
    list: MatchList,
    bm25: Bm25,
    columns: PartColumns,
    sizes: SessionSizes,
    period: { from: number; to: number } | undefined,
  ) {
    this.#list = list;
    this.#columns = columns;
    this.#sizes = sizes;
    this.#period = period && { since: period.from / 1000, before: period.to / 1000 };
    const { sessionScores } = bm25;
    const { hasMatch } = list;
    const { figures } = sizes;
    let bestSession = 0;
    let newest = 0;
    for (let session = 1; session < hasMatch.length; session++) {
      if (hasMatch[session] === 0) continue;
      if ((sessionScores[session] as number) > bestSession) bestSession = sessionScores[session] as number;
      const lastAt = figures[session * FIGURES + Size.lastAt] as number;
      if (lastAt > newest) newest = lastAt;
    }
    for (let i = 0; hasMatch[0] === 1 && i < list.length; i++) {
      if (list.sessions[i] === 0) newest = Math.max(newest, columns.timeOf(list.parts[i] as number));
    }
    const scale = WEIGHTS.session / (bestSession || 1);
    this.#sessionBoosts = sessionScores.map((score) => score * scale);
    this.#newest = newest;
  }

  /** The positions in the list of the `count` best. Most matches are ruled out by a bound, without being scored. */
  best(count: number): number[] {
    const { parts, sessions, texts, length, best } = this.#list;
    const { codes } = this.#columns;
    const shift = Math.max(Math.ceil(Math.log2(best / BOUND_UNIT)), 0);
    const unit = best / 2 ** shift;
    const sessionBounds = Int32Array.from(this.#sessionBoosts, (boost) => Math.ceil(boost * unit));
    const otherBounds = this.#otherBounds(unit);
    const weighed = Flag.kind | Flag.abandoned;
    const highest = new Highest(count);
    let cut = 0;
    for (let i = 0; i < length; i++) {
      const session = sessions[i] as number;
      const kindBound = KIND_BOUNDS[(codes[parts[i] as number] as number) & weighed] as number;
      const bound =
        ((texts[i] as number) >> shift) +
        (((sessionBounds[session] as number) * kindBound) >> 8) +
        (otherBounds[session] as number);
      if (bound >= cut && highest.offer(i, this.score(i))) cut = Math.floor(highest.threshold * unit);
    }
    return highest.indexes();
  }

  /** The positions in the list of the `count` newest. */
  newest(count: number): number[] {
    const { parts, sessions, length } = this.#list;
    const highest = new Highest(count);
    for (let i = 0; i < length; i++) {
      const session = sessions[i] as number;
      if (session !== 0 && this.#sizes.get(session, Size.lastAt) < highest.threshold) continue;
      highest.offer(i, this.#columns.timeOf(parts[i] as number));
    }
    return highest.indexes();
  }

  score(index: number): number {
    const list = this.#list;
    const part = list.parts[index] as number;
    const session = list.sessions[index] as number;
    const text = (list.texts[index] as number) / list.best;
    return (
      text +
      this.#sessionBoost(part, session, text) +
      this.periodBoost(part, text) +
      this.#recencyBoost(part, session, text)
    );
  }

  describe(index: number): ScoredPart {
    const list = this.#list;
    const part = list.parts[index] as number;
    const owner = list.sessions[index] as number;
    const text = (list.texts[index] as number) / list.best;
    const session = this.#sessionBoost(part, owner, text);
    const period = this.periodBoost(part, text);
    const recency = this.#recencyBoost(part, owner, text);
    const scored = traitsOf(this.#columns, part, owner) as ScoredPart;
    scored.score = text + session + period + recency;
    scored.explain = { text, session, period, recency, coverage: 0, proximity: 0, turn: 0, neighbours: 0 };
    return scored;
  }

  periodBoost(part: number, text: number): number {
    const period = this.#period;
    if (period === undefined || !this.#columns.isWithin(part, period.since, period.before)) return 0;
    return WEIGHTS.period * Math.min(1, 3 * text);
  }

  #sessionBoost(part: number, session: number, text: number): number {
    // An event is a session of its own.
    if (session === 0) return WEIGHTS.session * text;
    const weight = KIND_WEIGHTS[
      (this.#columns.codes[part] as number) & (Flag.kind | Flag.abandoned)
    ] as number;
    return weight * (this.#sessionBoosts[session] as number);
  }

  /**
   * A part is as old as its session's last message. Age counts from the newest match and not from the clock, so
   * that a search can be repeated exactly.
   */
  #recencyBoost(part: number, session: number, text: number): number {
    const time =
      session === 0
        ? this.#columns.timeOf(part)
        : (this.#sizes.figures[session * FIGURES + Size.lastAt] as number);
    return (WEIGHTS.recency * text) / (1 + (this.#newest - time) / RECENCY_HALF_SECONDS);
  }

  /** By session, the most that recency, the period and rounding can add. */
  #otherBounds(unit: number): Int32Array {
    const always = Math.ceil(WEIGHTS.recency * unit) + 2;
    const inPeriod = always + Math.ceil(WEIGHTS.period * unit);
    const bounds = new Int32Array(this.#sessionBoosts.length).fill(always);
    const { spans } = this.#columns;
    for (let span = 0; this.#period && span < spans.count * SPAN_FIELDS; span += SPAN_FIELDS) {
      if (spans.within(span, this.#period.since, this.#period.before) === "none") continue;
      bounds[spans.fields[span + Span.session] as number] = inPeriod;
    }
    bounds[0] = inPeriod + Math.ceil(WEIGHTS.session * unit);
    return bounds;
  }
}
