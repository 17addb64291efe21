import type { Database } from "../sqlite/database.js";
import { saveSegment } from "../tables/term-segments.js";
import type { TermEncoder } from "../terms/encoder.js";
import type { PartText } from "./indexer.js";
import { packSegment, type TermSegment, unpackSegment } from "./segment.js";

/** New segments wait in memory, to be stored as one, until there are this many or they have this size. */
const MOST_WAITING = 1024;
const MOST_WAITING_BYTES = 8 * 2 ** 20;
/** Single texts are inverted together, once they have this many characters. */
const MOST_LOOSE_CHARACTERS = 2 ** 20;

/** Changes the full-text index within one transaction. Parts must come in ascending order. */
export class PostingsEditor {
  readonly #encoder: TermEncoder;
  readonly #database: Database;
  #waiting: TermSegment[] = [];
  #waitingBytes = 0;
  #loose: { first: number; texts: PartText[]; characters: number } | undefined;

  constructor(database: Database, encoder: TermEncoder) {
    this.#encoder = encoder;
    this.#database = database;
  }

  /** Adds a segment from `packSegment`, whose parts have the ids from `first` on. */
  add(packed: Uint8Array, first: number): void {
    this.#endLoose();
    const segment = unpackSegment(packed, first);
    if (segment.dictionaryBytes === 0) return;
    this.#waiting.push(segment);
    this.#waitingBytes += packed.length;
    if (this.#waiting.length >= MOST_WAITING || this.#waitingBytes >= MOST_WAITING_BYTES) this.save();
  }

  /** Adds a part that comes in no segment, such as an event. */
  addText(part: number, text: string): void {
    if (this.#loose && this.#loose.first + this.#loose.texts.length !== part) this.#endLoose();
    this.#loose ??= { first: part, texts: [], characters: 0 };
    this.#loose.texts.push({ text });
    this.#loose.characters += text.length;
    if (this.#loose.characters >= MOST_LOOSE_CHARACTERS) this.#endLoose();
  }

  /** The part stays in its lists until their segment is next written. */
  remove(part: number): void {
    this.#database.run("INSERT OR IGNORE INTO removedParts VALUES (?)", part);
  }

  save(): void {
    this.#endLoose();
    const [oldest] = this.#waiting;
    if (oldest) saveSegment(this.#database, oldest.first, this.#encoder.indexer.merge(this.#waiting));
    this.#waiting = [];
    this.#waitingBytes = 0;
  }

  #endLoose(): void {
    const loose = this.#loose;
    this.#loose = undefined;
    if (loose) this.add(packSegment(this.#encoder.indexer.invert(loose.texts).segment), loose.first);
  }
}
