import type { Database } from "../sqlite/database.js";
import { findStretch } from "./sorted.js";

/** A run's fields. */
export const Run = { first: 0, turn: 1, previousTurn: 2 } as const;
export const RUN_FIELDS = 3;
const RUNS_IN_PAGE = 2048;

/** The rows of a turn and of the one before it in its thread. Both are 0 for an event, and for an unclaimed side file. */
export interface TurnLink {
  turn: number;
  previousTurn: number;
}

/** Every stretch of consecutive part ids that belongs to one turn, in order and by page. */
export function readRuns(database: Database): Int32Array[] {
  return database
    .all<{ data: Uint8Array }>("SELECT data FROM turnRuns ORDER BY first")
    .map(({ data }) => toInts(data));
}

/** The offset of a part's run. */
export function findRun(runs: ArrayLike<number>, part: number): number {
  return findStretch(runs, runs.length / RUN_FIELDS, RUN_FIELDS, part);
}

function toInts(blob: Uint8Array | null | undefined): Int32Array {
  if (!blob) return new Int32Array();
  const { buffer, byteOffset } = blob.byteOffset % 4 === 0 ? blob : new Uint8Array(blob);
  return new Int32Array(buffer, byteOffset, blob.length / 4);
}

/** Changes runs within one transaction. A page is named by its first part. */
export class RunsEditor {
  readonly #database: Database;
  #page: number[] | undefined;
  #isLast = false;

  constructor(database: Database) {
    this.#database = database;
  }

  /** Records a part, whose id is above all others. One without a turn gets a run of its own, so that it can be moved. */
  add(part: number, { turn, previousTurn }: TurnLink): void {
    let page = this.#isLast && this.#page ? this.#page : this.#open(part);
    this.#isLast = true;
    if (turn !== 0 && page[page.length - RUN_FIELDS + Run.turn] === turn) return;
    if (page.length >= RUNS_IN_PAGE * RUN_FIELDS) {
      this.save();
      page = [];
      this.#page = page;
    }
    page.push(part, turn, previousTurn);
  }

  /** Gives a turn to a part that was added without one. */
  move(part: number, { turn, previousTurn }: TurnLink): void {
    const page = this.#open(part);
    const run = findRun(page, part);
    const next = page[run + RUN_FIELDS];
    if (page[run] === part && (next === undefined || next === part + 1))
      page.splice(run + Run.turn, 2, turn, previousTurn);
  }

  save(): void {
    const [first] = this.#page ?? [];
    if (!this.#page || first === undefined) return;
    const data = new Uint8Array(Int32Array.from(this.#page).buffer);
    this.#database.run("INSERT OR REPLACE INTO turnRuns VALUES (?, ?)", first, data);
  }

  #open(part: number): number[] {
    const held = this.#page;
    if (held && part >= (held[0] ?? Infinity) && part <= (held[held.length - RUN_FIELDS] as number))
      return held;
    this.save();
    const sql = "SELECT data FROM turnRuns WHERE first <= ? ORDER BY first DESC LIMIT 1";
    this.#page = [...toInts(this.#database.get<{ data: Uint8Array }>(sql, part)?.data)];
    this.#isLast = false;
    return this.#page;
  }
}
