import type { Frequencies } from "../postings/postings.js";
import { FIRST_TOOL_KIND, Flag, KINDS } from "../tables/kinds.js";
import type { PartColumns } from "../tables/part-columns.js";
import { type SessionSizes, Size } from "../tables/session-sizes.js";
import { WEIGHTS } from "./weights.js";

const { k1, b } = WEIGHTS;
/** What length takes from a part that is as short as any counts as. */
const LEAST_NORM = k1 * b * WEIGHTS.shortest;
const EVENT = KINDS.indexOf("event");

/** BM25 over parts, and over whole sessions as if each were one document. */
export class Bm25 {
  /** By part, before kinds are weighed. */
  readonly partScores: Float32Array;
  readonly sessionScores: Float64Array;
  /** 1 for parts that hold something that admits them. */
  readonly admitted: Uint8Array;
  readonly #columns: PartColumns;
  readonly #sessions: Uint8Array;
  readonly #sessionLengths: Float64Array;
  /** `k1 * b` over the average length, by kind. Talk and tool traffic each have their own average. */
  readonly #slopes = new Float64Array(8);
  readonly #shares = new Float64Array(8);
  readonly #kindWeights = new Float64Array(16);
  #partCount = 0;
  #sessionCount = 0;
  #sessionSlope = 0;

  /** @param sessions - 1 for each session over which statistics are taken. */
  constructor(columns: PartColumns, sizes: SessionSizes, sessions: Uint8Array) {
    this.#columns = columns;
    this.#sessions = sessions;
    this.partScores = new Float32Array(columns.size);
    this.admitted = new Uint8Array(columns.size);
    this.sessionScores = new Float64Array(sessions.length);
    this.#sessionLengths = new Float64Array(sessions.length);
    let [talkParts, talkTerms, toolParts, toolTerms] = [0, 0, 0, 0];
    for (let session = 0; session < sessions.length; session++) {
      if (sessions[session] === 0) continue;
      const talk = sizes.get(session, Size.talkTerms);
      const tool = sizes.get(session, Size.toolTerms);
      talkParts += sizes.get(session, Size.talkParts);
      toolParts += sizes.get(session, Size.toolParts);
      talkTerms += talk;
      toolTerms += tool;
      this.#sessionLengths[session] = talk + WEIGHTS.toolShare * tool;
      if (session > 0 && talk + tool > 0) this.#sessionCount++;
    }
    this.#partCount = talkParts + toolParts;
    this.#sessionSlope = (k1 * b * this.#sessionCount) / (talkTerms + WEIGHTS.toolShare * toolTerms || 1);
    KINDS.forEach((kind, code) => {
      const isTool = code >= FIRST_TOOL_KIND;
      this.#slopes[code] = k1 * b * (isTool ? toolParts / (toolTerms || 1) : talkParts / (talkTerms || 1));
      this.#shares[code] = isTool ? WEIGHTS.toolShare : 1;
      this.#kindWeights[code] = WEIGHTS.kind[kind];
      this.#kindWeights[code | Flag.abandoned] = WEIGHTS.kind[kind] * WEIGHTS.abandoned;
    });
  }

  /** How telling it is to hold something that this many parts hold. */
  rarity(holders: number): number {
    return idf(holders, this.#partCount);
  }

  /** How many visible parts hold it, in the sessions that count. */
  holders({ parts }: Frequencies): number {
    const { flags, session } = this.#columns;
    const sessions = this.#sessions;
    let holders = 0;
    for (let i = 0; i < parts.length; i++) {
      const part = parts[i] as number;
      if ((flags[part] as number) & Flag.visible) holders += sessions[session[part] as number] as number;
    }
    return holders;
  }

  /** Adds to the score of every part and session that holds it. */
  add({ parts, counts }: Frequencies, weight: number, rarity: number, admits: boolean): void {
    const { flags, session, length } = this.#columns;
    const { partScores, admitted } = this;
    const slopes = this.#slopes;
    const shares = this.#shares;
    const sessionCounts = new Float64Array(this.sessionScores.length);
    const scale = weight * rarity * (k1 + 1);
    const floor = k1 * (1 - b);
    for (let i = 0; i < parts.length; i++) {
      const part = parts[i] as number;
      const flag = flags[part] as number;
      if ((flag & Flag.visible) === 0) continue;
      const count = counts[i] as number;
      const kind = flag & Flag.kind;
      const owner = session[part] as number;
      const norm = Math.max((slopes[kind] as number) * (length[part] as number), LEAST_NORM);
      const gain = (scale * count) / (count + floor + norm);
      partScores[part] = (partScores[part] as number) + gain;
      sessionCounts[owner] = (sessionCounts[owner] as number) + count * (shares[kind] as number);
      if (admits) admitted[part] = 1;
    }
    this.#addToSessions(sessionCounts, weight);
  }

  /** What holding something `count` times earns a part, for a rarity of 1. */
  saturation(part: number, count: number): number {
    const slope = this.#slopes[(this.#columns.flags[part] as number) & Flag.kind] as number;
    const norm = Math.max(slope * (this.#columns.length[part] as number), LEAST_NORM);
    return ((k1 + 1) * count) / (count + k1 * (1 - b) + norm);
  }

  /** The factor for a part's kind, for being abandoned, and for an event's salience. */
  weightOf(part: number): number {
    const code = (this.#columns.flags[part] as number) & (Flag.kind | Flag.abandoned);
    const weight = this.#kindWeights[code] as number;
    return code === EVENT ? weight * (0.5 + (this.#columns.place[part] as number) / 125) : weight;
  }

  #addToSessions(counts: Float64Array, weight: number): void {
    let holders = 0;
    for (let session = 1; session < counts.length; session++) {
      if (counts[session] !== 0) holders += this.#sessions[session] as number;
    }
    const scale = weight * idf(holders, this.#sessionCount) * (k1 + 1);
    for (let session = 1; session < counts.length; session++) {
      const count = counts[session] as number;
      if (count === 0) continue;
      const norm = k1 * (1 - b) + this.#sessionSlope * (this.#sessionLengths[session] as number);
      this.sessionScores[session] =
        (this.sessionScores[session] as number) + (scale * count) / (count + norm);
    }
  }
}

function idf(holders: number, total: number): number {
  return Math.log(1 + (Math.max(total - holders, 0) + 0.5) / (holders + 0.5));
}
