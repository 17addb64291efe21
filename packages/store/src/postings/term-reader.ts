import type { Database } from "../sqlite/database.js";
import { TERM_TABLES } from "../tables/definition.js";
import { afterPrefix, afterSpellings, isWholeTerm, lengthWithoutMark } from "../terms/spelling.js";
import { gather } from "./combine.js";
import { decodePostings, type Frequencies, NOWHERE, type Postings } from "./postings.js";
import { type DoclistPiece, scanSegment, type TermVisitor, termKey } from "./segment-scan.js";
import { readSegments, type TermSegment } from "./structure.js";

/** Looks terms up in one snapshot of the index. Parts that were removed may still be listed.
 * Its lists last as long as the kernel's scratch memory. */
export class TermReader {
  readonly #database: Database;
  readonly #partLimit: number;
  readonly #segments: TermSegment[];
  readonly #spellings = new Map<string, Map<string, Postings>>();

  /** @param partLimit - One more than the highest id of a part. */
  constructor(database: Database, partLimit: number) {
    this.#partLimit = partLimit;
    this.#database = database;
    this.#segments = TERM_TABLES.flatMap((table) => readSegments(database, table));
  }

  /** The term itself, if it occurs, and each identifier that spells it, such as `github#3` for `github`. */
  spellings(term: string): Map<string, Postings> {
    let found = this.#spellings.get(term);
    if (!found) {
      const doclists = this.#collect(term, afterSpellings(term));
      found = new Map(
        [...doclists].map(([spelling, pieces]) => [spelling, decodePostings(pieces, this.#partLimit)]),
      );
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
    const pieces: DoclistPiece[] = [];
    this.#scan(prefix, afterPrefix(prefix), (_, doclist) => {
      for (const piece of doclist) pieces.push(piece);
    });
    return gather(decodePostings(pieces, this.#partLimit), this.#partLimit);
  }

  /** Words and identifiers that start with `prefix`, each with the size of its doclist, which grows with its frequency. */
  vocabulary(prefix: string, fits: (byteLength: number) => boolean): Map<string, number> {
    const sizes = new Map<string, number>();
    this.#scan(prefix, afterPrefix(prefix), (bytes, doclist) => {
      const length = lengthWithoutMark(bytes);
      if (!fits(length)) return;
      const term = Buffer.from(bytes.buffer, bytes.byteOffset, length).toString();
      sizes.set(
        term,
        doclist.reduce((sum, piece) => sum + piece.end - piece.start, sizes.get(term) ?? 0),
      );
    });
    return sizes;
  }

  #collect(from: string, to: string): Map<string, DoclistPiece[]> {
    const doclists = new Map<string, DoclistPiece[]>();
    this.#scan(from, to, (bytes, doclist) => {
      const term = Buffer.from(bytes).toString();
      doclists.set(term, doclists.get(term)?.concat(doclist) ?? doclist);
    });
    return doclists;
  }

  #scan(from: string, to: string, visit: TermVisitor): void {
    const bounds = [termKey(from), termKey(to)] as const;
    for (const segment of this.#segments) scanSegment(this.#database, segment, ...bounds, visit);
  }
}
