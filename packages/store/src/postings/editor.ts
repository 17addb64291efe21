import type { Database } from "../sqlite/database.js";
import { saveSegment } from "../tables/term-segments.js";
import { Inverter } from "./inverter.js";
import { mergeSegments } from "./merge.js";
import type { TermSegment } from "./segment.js";

/** New segments wait in memory, to be stored as one, until there are this many or they have this size. */
const MOST_WAITING = 1024;
const MOST_WAITING_BYTES = 12 * 2 ** 20;
/** Bounds the memory that single texts take before they are inverted. */
const MOST_LOOSE_TERMS = 2 ** 18;

/** Changes the full-text index within one transaction. Parts must come in ascending order. */
export class PostingsEditor {
  readonly #database: Database;
  #waiting: TermSegment[] = [];
  #waitingBytes = 0;
  #loose: { first: number; inverter: Inverter } | undefined;

  constructor(database: Database) {
    this.#database = database;
  }

  add(segment: TermSegment): void {
    this.#endLoose();
    if (segment.dictionary.length === 0) return;
    this.#waiting.push(segment);
    this.#waitingBytes += segment.dictionary.length + segment.lists.length;
    if (this.#waiting.length >= MOST_WAITING || this.#waitingBytes >= MOST_WAITING_BYTES) this.save();
  }

  /** Where to put the terms of a part that comes in no segment, such as an event. */
  startPart(part: number): Inverter {
    if (this.#loose && this.#loose.inverter.size >= MOST_LOOSE_TERMS) this.#endLoose();
    this.#loose ??= { first: part, inverter: new Inverter() };
    this.#loose.inverter.startPart(part - this.#loose.first);
    return this.#loose.inverter;
  }

  /** The part stays in its lists until their segment is next written. */
  remove(part: number): void {
    this.#database.run("INSERT OR IGNORE INTO removedParts VALUES (?)", part);
  }

  save(): void {
    this.#endLoose();
    const [oldest] = this.#waiting;
    if (oldest) saveSegment(this.#database, oldest.first, mergeSegments(this.#waiting));
    this.#waiting = [];
    this.#waitingBytes = 0;
  }

  #endLoose(): void {
    const loose = this.#loose;
    this.#loose = undefined;
    if (loose) this.add({ ...loose.inverter.finish(), first: loose.first });
  }
}
