import { reserve, view } from "../kernel/kernel.js";
import type { Database } from "../sqlite/database.js";
import { blocksBetween, readLists } from "../tables/term-segments.js";
import { afterPrefix, afterSpellings, isWholeTerm, lengthWithoutMark } from "../terms/spelling.js";
import { gather } from "./combine.js";
import { decodePostings, type Frequencies, type ListPiece, NOWHERE, type Postings } from "./postings.js";
import { TermCursor } from "./segment.js";

/** Looks terms up in one snapshot of the index. Parts that were removed may still be listed.
 * Its lists last as long as the kernel's scratch memory. */
export class TermReader {
  readonly #database: Database;
  readonly #partLimit: number;
  readonly #spellings = new Map<string, Map<string, Postings>>();

  /** @param partLimit - One more than the highest id of a part. */
  constructor(database: Database, partLimit: number) {
    this.#partLimit = partLimit;
    this.#database = database;
  }

  /** The term itself, if it occurs, and each identifier that spells it, such as `github#3` for `github`. */
  spellings(term: string): Map<string, Postings> {
    let found = this.#spellings.get(term);
    if (!found) {
      const lists = this.#collect(term, afterSpellings(term));
      found = new Map(lists.map(([spelling, pieces]) => [spelling, decodePostings(pieces, this.#partLimit)]));
      this.#spellings.set(term, found);
    }
    return found;
  }

  postings(term: string): Postings {
    return this.spellings(term).get(term) ?? NOWHERE;
  }

  /** Each plain term that starts with `prefix`. */
  *completions(prefix: string): Generator<Postings> {
    for (const [term, pieces] of this.#collect(prefix, afterPrefix(prefix))) {
      if (!isWholeTerm(term)) yield decodePostings(pieces, this.#partLimit);
    }
  }

  /** The parts that hold any term that starts with `prefix`. */
  withPrefix(prefix: string): Frequencies {
    // A prefix can stand for 100,000 terms. Decoding them as one list spares an allocation for each.
    return gather(decodePostings(this.#load(prefix, afterPrefix(prefix)), this.#partLimit), this.#partLimit);
  }

  /** Words and identifiers that start with `prefix`, each with how many parts hold it. It reads no list. */
  vocabulary(prefix: string, fits: (byteLength: number) => boolean): Map<string, number> {
    const counts = new Map<string, number>();
    this.#scan(prefix, afterPrefix(prefix), (cursor) => {
      const length = lengthWithoutMark(cursor.term, cursor.length);
      if (!fits(length)) return;
      const term = cursor.term.toString("utf8", 0, length);
      counts.set(term, (counts.get(term) ?? 0) + cursor.count);
    });
    return counts;
  }

  /** In the order of the terms, however they are spread over segments. */
  #collect(from: string, to: string): [term: string, pieces: ListPiece[]][] {
    const lists = new Map<string, ListPiece[]>();
    this.#load(from, to, (cursor, piece) => {
      const term = cursor.term.toString("utf8", 0, cursor.length);
      lists.set(term, [...(lists.get(term) ?? []), piece]);
    });
    return [...lists].sort(([a], [b]) => (a < b ? -1 : 1));
  }

  /** Copies the lists of a range of terms into the kernel's memory. Those of one segment lie end to end. */
  #load(from: string, to: string, visit?: (cursor: TermCursor, piece: ListPiece) => void): ListPiece[] {
    const bySegment = new Map<number, ListPiece[]>();
    this.#scan(from, to, (cursor, first) => {
      const piece = { first, count: cursor.count, start: cursor.start, end: cursor.end };
      if (!bySegment.get(first)?.push(piece)) bySegment.set(first, [piece]);
      visit?.(cursor, piece);
    });
    for (const [segment, pieces] of bySegment) {
      const start = pieces[0]?.start ?? 0;
      const size = (pieces.at(-1)?.end ?? 0) - start;
      const address = reserve(size);
      readLists(this.#database, segment, start, view(Uint8Array, address, size));
      for (const piece of pieces) {
        piece.start += address - start;
        piece.end += address - start;
      }
    }
    return [...bySegment.values()].flat();
  }

  /** Visits each segment's terms from `from` up to but not including `to`, the oldest segment first. */
  #scan(from: string, to: string, visit: (cursor: TermCursor, segment: number) => void): void {
    const [low, high] = [Buffer.from(from), Buffer.from(to)];
    for (const { segment, start, entries, listBytes } of blocksBetween(this.#database, low, high)) {
      const cursor = new TermCursor(entries, listBytes, start);
      let hasTerm = cursor.next();
      while (hasTerm && cursor.compare(low) < 0) hasTerm = cursor.next();
      for (; hasTerm && cursor.compare(high) < 0; hasTerm = cursor.next()) visit(cursor, segment);
    }
  }
}
