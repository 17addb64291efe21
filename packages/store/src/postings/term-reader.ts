import type { Database } from "../sqlite/database.js";
import { afterPrefix, afterSpellings, isWholeTerm, lengthWithoutMark } from "../terms/spelling.js";
import { type Frequencies, Postings } from "./postings.js";
import { type DoclistPiece, scanSegment, type TermVisitor, termKey } from "./segment-scan.js";
import { readSegments, type TermSegment } from "./structure.js";

/** Looks terms up in one snapshot of the index. Parts that were removed may still be listed. */
export class TermReader {
  readonly #database: Database;
  readonly #segments: TermSegment[];
  readonly #spellings = new Map<string, Map<string, Postings>>();

  constructor(database: Database) {
    this.#database = database;
    this.#segments = readSegments(database);
  }

  /** The term itself, if it occurs, and each identifier that spells it, such as `github#3` for `github`. */
  spellings(term: string): Map<string, Postings> {
    let found = this.#spellings.get(term);
    if (!found) {
      const doclists = this.#collect(term, afterSpellings(term));
      found = new Map([...doclists].map(([spelling, pieces]) => [spelling, new Postings(pieces)]));
      this.#spellings.set(term, found);
    }
    return found;
  }

  postings(term: string): Postings {
    return this.spellings(term).get(term) ?? new Postings([]);
  }

  /** Each plain term that starts with `prefix`. */
  *completions(prefix: string): Generator<Postings> {
    for (const [term, pieces] of this.#collect(prefix, afterPrefix(prefix))) {
      if (!isWholeTerm(term)) yield new Postings(pieces);
    }
  }

  /** The parts that hold any term that starts with `prefix`. */
  withPrefix(prefix: string, partCount: number): Frequencies {
    // A prefix can stand for 100,000 terms. Decoding them as one list spares an allocation for each.
    const pieces: DoclistPiece[] = [];
    this.#scan(prefix, afterPrefix(prefix), (_, doclist) => {
      for (const piece of doclist) pieces.push(piece);
    });
    return tally(new Postings(pieces), partCount);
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

/** Sorts and adds up entries that are in no order. */
function tally(entries: Frequencies, partCount: number): Frequencies {
  const totals = new Uint16Array(partCount);
  let distinct = 0;
  for (let i = 0; i < entries.parts.length; i++) {
    const part = entries.parts[i] as number;
    if (totals[part] === 0) distinct++;
    totals[part] = Math.min((totals[part] as number) + (entries.counts[i] as number), 0xffff);
  }
  const parts = new Uint32Array(distinct);
  const counts = new Uint16Array(distinct);
  for (let part = 0, length = 0; length < distinct; part++) {
    if (totals[part] === 0) continue;
    parts[length] = part;
    counts[length++] = totals[part] as number;
  }
  return { parts, counts };
}
