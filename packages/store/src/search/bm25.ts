import { lengthOf } from "../columns/layout.js";
import { copyIn, kernel, zeros } from "../kernel/kernel.js";
import type { Frequencies } from "../postings/postings.js";
import { FIRST_TOOL_KIND, Flag, KINDS } from "../tables/kinds.js";
import { FIGURES, type SessionSizes, Size } from "../tables/session-sizes.js";
import { WEIGHTS } from "./weights.js";

const { k1, b, sessionK1, sessionB } = WEIGHTS;
/** What length takes from a part that is as short as any counts as. */
const LEAST_NORM = k1 * b * WEIGHTS.shortest;
const LENGTH_CODES = 256;
/** Counts in sessions are whole numbers of this fraction of a word of talk. */
const SHARE_UNIT = 20;
const SHARES = KINDS.map((_, kind) => SHARE_UNIT * (kind >= FIRST_TOOL_KIND ? WEIGHTS.toolShare : 1));

/** How telling something is, among parts and among sessions. */
export interface Rarity {
  parts: number;
  sessions: number;
}

/** The statistics of BM25 over parts, and BM25 over whole sessions as if each were one document. */
export class Bm25 {
  readonly sessionScores: Float64Array;
  /** What length adds to a count, by length code. Talk and then tool traffic, each against its own average. */
  readonly norms = zeros(Float32Array, 2 * LENGTH_CODES);
  readonly #sessions: Uint8Array;
  readonly #sessionsAddress: number;
  readonly #sharesAddress = copyIn(Uint8Array, SHARES);
  readonly #sessionLengths: Float64Array;
  readonly #partCount: number;
  readonly #sessionCount: number;
  readonly #sessionSlope: number;

  /** @param counted - 1 for each session over which statistics are taken. */
  constructor({ figures }: SessionSizes, counted: Uint8Array) {
    const sessions = withoutFewEvents(figures, counted);
    this.#sessions = sessions;
    this.#sessionsAddress = copyIn(Uint8Array, sessions);
    this.sessionScores = new Float64Array(sessions.length);
    const lengths = new Float64Array(sessions.length);
    let [talkParts, talkTerms, toolParts, toolTerms, sessionCount] = [0, 0, 0, 0, 0];
    for (let session = 0, at = 0; at < figures.length; session++, at += FIGURES) {
      if (sessions[session] === 0) continue;
      const talk = figures[at + Size.talkTerms] as number;
      const tool = figures[at + Size.toolTerms] as number;
      talkParts += figures[at + Size.talkParts] as number;
      toolParts += figures[at + Size.toolParts] as number;
      talkTerms += talk;
      toolTerms += tool;
      lengths[session] = talk + WEIGHTS.toolShare * tool;
      if (session > 0 && talk + tool > 0) sessionCount++;
    }
    this.#sessionLengths = lengths;
    this.#partCount = talkParts + toolParts;
    this.#sessionCount = sessionCount;
    this.#sessionSlope =
      (sessionK1 * sessionB * sessionCount) / (talkTerms + WEIGHTS.toolShare * toolTerms || 1);
    const slopes = [talkParts / (talkTerms || 1), toolParts / (toolTerms || 1)];
    for (let at = 0; at < this.norms.length; at++) {
      const slope = k1 * b * (slopes[at >> 8] as number);
      this.norms[at] = k1 * (1 - b) + Math.max(slope * lengthOf((at & 255) << 8), LEAST_NORM);
    }
  }

  /** How telling it is to hold something that this many parts hold. */
  rarity(holders: number): number {
    return idf(holders, this.#partCount);
  }

  /**
   * Adds to the score of every session that holds it, and returns its rarity.
   *
   * @param most - The rarity of what it stands in for, which it cannot pass.
   */
  addToSessions(found: Frequencies, weight: number, most?: Rarity): Rarity {
    const { sessionScores } = this;
    const sessions = this.#sessions;
    const lengths = this.#sessionLengths;
    const counts = zeros(Int32Array, sessions.length);
    const parts = kernel().tally(
      found.address,
      this.#sessionsAddress,
      this.#sharesAddress,
      counts.byteOffset,
    );
    const holding: number[] = [];
    let holders = 0;
    for (let session = 1; session < counts.length; session++) {
      if (counts[session] === 0) continue;
      holding.push(session);
      holders += sessions[session] as number;
    }
    const rarity = {
      parts: Math.min(this.rarity(parts), most?.parts ?? Infinity),
      sessions: Math.min(idf(holders, this.#sessionCount), most?.sessions ?? Infinity),
    };
    const scale = weight * rarity.sessions;
    const floor = sessionK1 * (1 - sessionB) * SHARE_UNIT;
    const slope = this.#sessionSlope * SHARE_UNIT;
    for (let i = 0; i < holding.length; i++) {
      const session = holding[i] as number;
      const count = counts[session] as number;
      const gain = (scale * count) / (count + floor + slope * (lengths[session] as number));
      sessionScores[session] = (sessionScores[session] as number) + gain;
    }
    return rarity;
  }

  /** What holding something once earns a part with this code, for a rarity of 1. */
  once(code: number): number {
    const isTool = (code & Flag.kind) >= FIRST_TOOL_KIND;
    return (k1 + 1) / (1 + (this.norms[(isTool ? LENGTH_CODES : 0) + (code >> 8)] as number));
  }
}

/**
 * Logged events, which are row 0, are unlike talk: a thousand commits would change how rare its words seem, and how long
 * a usual text and a usual session are. So they count only where they are most of the history.
 */
function withoutFewEvents(figures: SessionSizes["figures"], counted: Uint8Array): Uint8Array {
  let parts = 0;
  for (let session = 1, at = FIGURES; at < figures.length; session++, at += FIGURES) {
    if (counted[session] === 0) continue;
    parts += (figures[at + Size.talkParts] as number) + (figures[at + Size.toolParts] as number);
  }
  return parts > (figures[Size.talkParts] ?? 0) ? counted.slice().fill(0, 0, 1) : counted;
}

function idf(holders: number, total: number): number {
  return Math.log(1 + (Math.max(total - holders, 0) + 0.5) / (holders + 0.5));
}
