import { lengthOf } from "../columns/layout.js";
import type { PartColumns } from "../columns/part-columns.js";
import { SPAN_FIELDS, Span } from "../columns/spans.js";
import type { Frequencies } from "../postings/postings.js";
import { FIRST_TOOL_KIND, Flag, KINDS } from "../tables/kinds.js";
import { FIGURES, type SessionSizes, Size } from "../tables/session-sizes.js";
import { WEIGHTS } from "./weights.js";

/*
 * The loops over every match use integers alone. A cold process runs them mostly before V8 has optimised them,
 * and until then each fraction is an allocation.
 */

const { k1, b } = WEIGHTS;
/** What length takes from a part that is as short as any counts as. */
const LEAST_NORM = k1 * b * WEIGHTS.shortest;
const EVENT = KINDS.indexOf("event");
const KIND_AND_ABANDONED = Flag.kind | Flag.abandoned;

const GAIN_UNIT = 2 ** 12;
const SCALE_UNIT = 2 ** 11;
const PRODUCT_SHIFT = 7;
/** What 1 comes to in `partScores`. */
export const SCORE_UNIT = (GAIN_UNIT * SCALE_UNIT) / 2 ** PRODUCT_SHIFT;
const TABULATED_COUNTS = 8;
const SHARE_UNIT = 20;
const SHARES = Uint8Array.from(
  KINDS,
  (_, kind) => SHARE_UNIT * (kind >= FIRST_TOOL_KIND ? WEIGHTS.toolShare : 1),
);

/** By a part's kind and whether it is abandoned. */
export const KIND_WEIGHTS = Array.from(
  { length: KIND_AND_ABANDONED + 1 },
  (_, code) =>
    WEIGHTS.kind[KINDS[code & Flag.kind] ?? "event"] * (code & Flag.abandoned ? WEIGHTS.abandoned : 1),
);

/** BM25 over parts, and over whole sessions as if each were one document. */
export class Bm25 {
  /** By part, weighed by kind. Above 0 for each visible part that holds anything. */
  readonly partScores: Int32Array;
  readonly sessionScores: Float64Array;
  readonly #columns: PartColumns;
  readonly #sessions: Uint8Array;
  readonly #sessionLengths: Float64Array;
  /** What a count earns, by the part's code. Filled in when first needed. */
  readonly #gains = new Uint16Array(256 * 16 * TABULATED_COUNTS);
  /** `k1 * b` over the average length. Talk and tool traffic each have their own average. */
  readonly #talkSlope: number;
  readonly #toolSlope: number;
  readonly #partCount: number;
  readonly #sessionCount: number;
  readonly #sessionSlope: number;

  /** @param sessions - 1 for each session over which statistics are taken. */
  constructor(columns: PartColumns, { figures }: SessionSizes, sessions: Uint8Array) {
    this.#columns = columns;
    this.#sessions = sessions;
    this.partScores = new Int32Array(columns.size);
    this.sessionScores = new Float64Array(sessions.length);
    this.#sessionLengths = new Float64Array(sessions.length);
    let [talkParts, talkTerms, toolParts, toolTerms, sessionCount] = [0, 0, 0, 0, 0];
    for (let session = 0, at = 0; at < figures.length; session++, at += FIGURES) {
      if (sessions[session] === 0) continue;
      const talk = figures[at + Size.talkTerms] as number;
      const tool = figures[at + Size.toolTerms] as number;
      talkParts += figures[at + Size.talkParts] as number;
      toolParts += figures[at + Size.toolParts] as number;
      talkTerms += talk;
      toolTerms += tool;
      this.#sessionLengths[session] = talk + WEIGHTS.toolShare * tool;
      if (session > 0 && talk + tool > 0) sessionCount++;
    }
    this.#partCount = talkParts + toolParts;
    this.#sessionCount = sessionCount;
    this.#sessionSlope = (k1 * b * sessionCount) / (talkTerms + WEIGHTS.toolShare * toolTerms || 1);
    this.#talkSlope = (k1 * b * talkParts) / (talkTerms || 1);
    this.#toolSlope = (k1 * b * toolParts) / (toolTerms || 1);
  }

  /** How telling it is to hold something that this many parts hold. */
  rarity(holders: number): number {
    return idf(holders, this.#partCount);
  }

  /** Adds to the score of every part and session that holds it, and returns its rarity. */
  add(found: Frequencies, weight: number): number {
    const sessionCounts = new Int32Array(this.sessionScores.length);
    const rarity = this.rarity(this.#tally(found, sessionCounts));
    this.#addToParts(found, Math.round(weight * rarity * SCALE_UNIT));
    this.#addToSessions(sessionCounts, weight);
    return rarity;
  }

  /** What holding something `count` times earns a part with this code, for a rarity of 1. */
  saturation(code: number, count: number): number {
    const slope = (code & Flag.kind) >= FIRST_TOOL_KIND ? this.#toolSlope : this.#talkSlope;
    return ((k1 + 1) * count) / (count + k1 * (1 - b) + Math.max(slope * lengthOf(code), LEAST_NORM));
  }

  /** The factor for a part's kind, for being abandoned, and for an event's salience. */
  weightOf(part: number): number {
    const code = (this.#columns.codes[part] as number) & KIND_AND_ABANDONED;
    return code === EVENT ? WEIGHTS.kind.event * this.salienceOf(part) : (KIND_WEIGHTS[code] as number);
  }

  /** The factor for an event, which `partScores` lacks. */
  salienceOf(part: number): number {
    return 0.5 + this.#columns.placeOf(part) / 125;
  }

  /** Counts it in each session, and returns how many visible parts hold it in the sessions that count. */
  #tally({ parts, counts }: Frequencies, sessionCounts: Int32Array): number {
    const { codes, spans } = this.#columns;
    const { fields } = spans;
    const sessions = this.#sessions;
    const { visible, kind } = Flag;
    const { length } = parts;
    let holders = 0;
    for (let i = 0, span = 0; i < length; ) {
      span = spans.find(parts[i] as number, span);
      const end = fields[span + SPAN_FIELDS] as number;
      let inSpan = 0;
      let count = 0;
      for (; i < length && (parts[i] as number) < end; i++) {
        const code = codes[parts[i] as number] as number;
        if ((code & visible) === 0) continue;
        inSpan++;
        count += (counts[i] as number) * (SHARES[code & kind] as number);
      }
      const session = fields[span + Span.session] as number;
      holders += inSpan * (sessions[session] ?? 0);
      sessionCounts[session] = (sessionCounts[session] as number) + count;
    }
    return holders;
  }

  #addToParts({ parts, counts }: Frequencies, scale: number): void {
    const { codes } = this.#columns;
    const { partScores } = this;
    const gains = this.#gains;
    const { visible } = Flag;
    for (let i = 0, { length } = parts; i < length; i++) {
      const part = parts[i] as number;
      const code = codes[part] as number;
      if ((code & visible) === 0) continue;
      const count = counts[i] as number;
      const at =
        ((code >> 8) << 7) | ((code & KIND_AND_ABANDONED) << 3) | (count < TABULATED_COUNTS ? count : 0);
      const gain = (gains[at] as number) || this.#gainOf(code, count, at);
      partScores[part] = (partScores[part] as number) + ((gain * scale) >> PRODUCT_SHIFT) + 1;
    }
  }

  #gainOf(code: number, count: number, at: number): number {
    const weight = KIND_WEIGHTS[code & KIND_AND_ABANDONED] as number;
    const gain = (this.saturation(code, count) * weight * GAIN_UNIT + 0.5) | 0;
    if (count < TABULATED_COUNTS) this.#gains[at] = gain;
    return gain;
  }

  #addToSessions(counts: Int32Array, weight: number): void {
    const { sessionScores } = this;
    const lengths = this.#sessionLengths;
    const sessions = this.#sessions;
    let holders = 0;
    for (let session = 1; session < counts.length; session++) {
      if (counts[session] !== 0) holders += sessions[session] as number;
    }
    const scale = weight * idf(holders, this.#sessionCount) * (k1 + 1);
    const floor = k1 * (1 - b) * SHARE_UNIT;
    const slope = this.#sessionSlope * SHARE_UNIT;
    for (let session = 1; session < counts.length; session++) {
      const count = counts[session] as number;
      if (count === 0) continue;
      const gain = (scale * count) / (count + floor + slope * (lengths[session] as number));
      sessionScores[session] = (sessionScores[session] as number) + gain;
    }
  }
}

function idf(holders: number, total: number): number {
  return Math.log(1 + (Math.max(total - holders, 0) + 0.5) / (holders + 0.5));
}
