import { copyBytes, damage, type TermSegment, type WrittenSegment } from "../postings/segment.js";
import type { Database } from "../sqlite/database.js";

/** Some entries of a segment's dictionary, and where the list of the first starts. */
interface StoredBlock {
  segment: number;
  start: number;
  entries: Uint8Array;
  /** The size of all the segment's lists. */
  listBytes: number;
}

/** Lists are cut into pages of this size, each of which fills one of SQLite's. */
const PAGE_BYTES = 8140;
/** A page's id is its segment's first part times this, plus its number. */
const PAGES_PER_SEGMENT = 2 ** 20;
const PAGES_AT_ONCE = 256;

/** Oldest first. Each covers the parts from its first to where the next one starts. */
export function listSegments(database: Database): TermSegment[] {
  const rows = database.all<Omit<TermSegment, "copyTo">>("SELECT * FROM termSegments ORDER BY first");
  return rows.map((row) => ({
    ...row,
    copyTo(bytes) {
      const sql = "SELECT entries FROM termBlocks WHERE segment = ? ORDER BY lastTerm";
      const dictionary = Buffer.concat(
        database.all<StoredBlock>(sql, row.first).map(({ entries }) => entries),
      );
      if (dictionary.length !== row.dictionaryBytes) throw damage();
      dictionary.copy(bytes);
      readLists(database, row.first, 0, bytes.subarray(dictionary.length));
    },
  }));
}

/** A segment without terms is not stored. */
export function saveSegment(database: Database, first: number, segment: WrittenSegment): void {
  const { dictionary, lists, blocks } = segment;
  if (blocks.length === 0) return;
  database.run("INSERT INTO termSegments VALUES (?, ?, ?)", first, dictionary.length, lists.length);
  const addBlock = database.statement("INSERT INTO termBlocks VALUES (?, ?, ?, ?)");
  let before = { end: 0, listsEnd: 0 };
  for (const block of blocks) {
    addBlock.all(first, block.lastTerm, before.listsEnd, dictionary.subarray(before.end, block.end));
    before = block;
  }
  const addPage = database.statement("INSERT INTO termPages VALUES (?, ?)");
  for (let at = 0; at < lists.length; at += PAGE_BYTES)
    addPage.all(first * PAGES_PER_SEGMENT + at / PAGE_BYTES, lists.subarray(at, at + PAGE_BYTES));
}

export function deleteSegment(database: Database, first: number): void {
  database.run("DELETE FROM termSegments WHERE first = ?", first);
  database.run("DELETE FROM termBlocks WHERE segment = ?", first);
  const pages = [first * PAGES_PER_SEGMENT, (first + 1) * PAGES_PER_SEGMENT];
  database.run("DELETE FROM termPages WHERE id >= ? AND id < ?", ...pages);
}

/** The blocks that may hold terms from `from` up to `to`: the oldest segment's first, and each segment's in order. */
export function blocksBetween(database: Database, from: Uint8Array, to: Uint8Array): StoredBlock[] {
  return database.all<StoredBlock>(
    `SELECT segment, start, entries, listBytes FROM termSegments CROSS JOIN termBlocks ON segment = first
     WHERE lastTerm BETWEEN ?1
       AND coalesce((SELECT min(lastTerm) FROM termBlocks WHERE segment = first AND lastTerm >= ?2), ?2)
     ORDER BY first, lastTerm`,
    from,
    to,
  );
}

/** Fills `into` with a segment's lists, from the offset `start` on. */
export function readLists(database: Database, segment: number, start: number, into: Uint8Array): void {
  const pages = database.statement("SELECT data FROM termPages WHERE id BETWEEN ? AND ?");
  const idAt = (at: number) => segment * PAGES_PER_SEGMENT + Math.floor((start + at) / PAGE_BYTES);
  for (let at = 0; at < into.length; ) {
    const [id, last] = [idAt(at), Math.min(idAt(into.length - 1), idAt(at) + PAGES_AT_ONCE)];
    const rows = pages.all(id, last) as { data: Uint8Array }[];
    if (rows.length !== last - id + 1) throw damage();
    for (const { data } of rows) {
      const skipped = (start + at) % PAGE_BYTES;
      const size = Math.min(PAGE_BYTES - skipped, into.length - at);
      if (data.length < skipped + size) throw damage();
      copyBytes(size === data.length ? data : data.subarray(skipped, skipped + size), into, at);
      at += size;
    }
  }
}
