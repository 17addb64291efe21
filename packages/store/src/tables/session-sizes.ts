import type { Database } from "../sqlite/database.js";
import { readMeta, toBlob, toDoubles, writeMeta } from "./meta.js";

/** The figures kept for each session. Counts are of visible parts. */
export const Size = {
  talkParts: 0,
  talkTerms: 1,
  toolParts: 2,
  toolTerms: 3,
  sourceBytes: 4,
  /** A hash of the session's id. Breaking ties by row would depend on the order in which files arrived. */
  tieBreak: 5,
  listed: 6,
  /** Its last message, in epoch seconds. */
  lastAt: 7,
  automated: 8,
} as const;
export const FIGURES = 9;

/** Figures that every search needs for every session, in one blob. Session 0 stands for the event logs. */
export class SessionSizes {
  /** Each session's figures in turn. */
  figures: Float64Array;

  constructor(database: Database) {
    this.figures = toDoubles(readMeta<Uint8Array>(database, "sessionSizes"));
  }

  /** One more than the highest session. */
  get count(): number {
    return Math.max(this.figures.length / FIGURES, 1);
  }

  get(session: number, figure: number): number {
    return this.figures[session * FIGURES + figure] ?? 0;
  }

  set(session: number, figure: number, value: number): void {
    if (session * FIGURES >= this.figures.length) {
      const grown = new Float64Array((session + 1) * FIGURES);
      grown.set(this.figures);
      this.figures = grown;
    }
    this.figures[session * FIGURES + figure] = value;
  }

  add(session: number, figure: number, amount: number): void {
    this.set(session, figure, this.get(session, figure) + amount);
  }

  clear(session: number): void {
    this.figures.fill(0, session * FIGURES, (session + 1) * FIGURES);
  }

  save(database: Database): void {
    if (this.figures.length > 0) writeMeta(database, "sessionSizes", toBlob(this.figures));
  }
}
