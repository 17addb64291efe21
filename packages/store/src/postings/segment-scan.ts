import { VarintReader } from "../bytes/varint.js";
import type { Database } from "../sqlite/database.js";
import { readLeaf, type TermSegment } from "./structure.js";

/*
 * FTS5 builds, merges and deletes. Reading is done here, from the leaf pages that the "FTS5 Data Structures"
 * section of SQLite's manual describes, because SQL hands over one match at a time at about 1 µs each,
 * and a common word has half a million. Tests compare this reader with MATCH.
 */

/** The part of a term's doclist that lies on one page. */
export interface DoclistPiece {
  page: Uint8Array;
  start: number;
  end: number;
  /** The offset of a row id that is whole and no delta, or -1. */
  restart: number;
}

/** @param term - Its bytes after FTS5's one-byte prefix. They are overwritten by the next term. */
export type TermVisitor = (term: Uint8Array, doclist: DoclistPiece[]) => void;

const LEAF_HEADER = 4;
/** FTS5 puts this before each term of its main index. */
const MAIN_INDEX = "0";

/** A bound for `scanSegment`. */
export function termKey(term: string): Uint8Array {
  return Buffer.from(MAIN_INDEX + term);
}

/** Visits, in order, each term of a segment from `from` up to but not including `to`. */
export function scanSegment(
  database: Database,
  segment: TermSegment,
  from: Uint8Array,
  to: Uint8Array,
  visit: TermVisitor,
): void {
  const entry = database.get<{ pgno: number }>(
    `SELECT pgno FROM ${segment.table}_idx WHERE segid = ? AND term <= ? ORDER BY term DESC LIMIT 1`,
    segment.id,
    from,
  );
  const term = new Uint8Array(1024);
  let termLength = 0;
  let doclist = null as DoclistPiece[] | null;
  const firstPage = Math.max((entry?.pgno ?? 0) >> 1, segment.firstPage);

  for (let number = firstPage; number <= segment.lastPage; number++) {
    const page = readLeaf(database, segment, number);
    const bodyEnd = ((page[2] ?? 0) << 8) | (page[3] ?? 0);
    const footer = new VarintReader(page, bodyEnd);
    const body = new VarintReader(page);
    let next = footer.at < page.length ? footer.read() : bodyEnd;
    doclist?.push({
      page,
      start: LEAF_HEADER,
      end: next,
      restart: ((page[0] ?? 0) << 8) | (page[1] ?? 0) || -1,
    });

    for (let isFirst = true; next < bodyEnd; isFirst = false) {
      if (doclist) visit(term.subarray(1, termLength), doclist);
      body.at = next;
      const shared = isFirst ? 0 : body.read();
      termLength = shared + body.read();
      for (let i = shared; i < termLength; i++) term[i] = page[body.at++] as number;
      next = footer.at < page.length ? next + footer.read() : bodyEnd;
      if (!doclist && compare(term, termLength, from) < 0) continue;
      if (compare(term, termLength, to) >= 0) return;
      doclist = [{ page, start: body.at, end: next, restart: body.at }];
    }
    // No term in range began on this page. Its last term's doclist may run on for many pages, so seek past it.
    if (!doclist) number = (nextPageWithTerm(database, segment, number, from) ?? segment.lastPage + 1) - 1;
  }
  if (doclist) visit(term.subarray(1, termLength), doclist);
}

function nextPageWithTerm(
  database: Database,
  segment: TermSegment,
  page: number,
  from: Uint8Array,
): number | undefined {
  return database.get<{ page: number }>(
    `SELECT pgno >> 1 AS page FROM ${segment.table}_idx WHERE segid = ? AND term > ? AND pgno >> 1 > ? ORDER BY term LIMIT 1`,
    segment.id,
    from,
    page,
  )?.page;
}

function compare(term: Uint8Array, length: number, bound: Uint8Array): number {
  const shared = Math.min(length, bound.length);
  for (let i = 0; i < shared; i++) {
    if (term[i] !== bound[i]) return (term[i] as number) - (bound[i] as number);
  }
  return length - bound.length;
}
