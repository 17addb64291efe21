import { BacktrailError } from "@backtrail/schema";
import { VarintReader } from "../bytes/varint.js";
import type { Database } from "../sqlite/database.js";
import type { TermTable } from "../tables/definition.js";

/** One sorted run of terms that FTS5 wrote. */
export interface TermSegment {
  table: TermTable;
  id: number;
  firstPage: number;
  lastPage: number;
}

const STRUCTURE_ROW = 10;
const VERSION_2 = [0xff, 0, 0, 1];
/** Origins, tombstone pages and entry counts, which only deleting needs. */
const VERSION_2_FIELDS = 5;

/** The segments of a table, oldest first, from FTS5's structure record. */
export function readSegments(database: Database, table: TermTable): TermSegment[] {
  const record = readBlock(database, table, STRUCTURE_ROW);
  const isVersion2 = VERSION_2.every((byte, i) => record[4 + i] === byte);
  const reader = new VarintReader(record, isVersion2 ? 8 : 4);
  const levelCount = reader.read();
  reader.read(); // The number of segments.
  reader.read(); // The write counter.
  const levels = Array.from({ length: levelCount }, () => {
    reader.read(); // How many of its segments are being merged.
    return Array.from({ length: reader.read() }, () => {
      const segment = { table, id: reader.read(), firstPage: reader.read(), lastPage: reader.read() };
      for (let i = 0; isVersion2 && i < VERSION_2_FIELDS; i++) reader.read();
      return segment;
    });
  });
  // A merge that has used up a segment leaves it listed, with no pages, until the merge ends.
  return levels
    .reverse()
    .flat()
    .filter((segment) => segment.firstPage > 0 && segment.lastPage >= segment.firstPage);
}

export function readLeaf(database: Database, segment: TermSegment, page: number): Uint8Array {
  // Row ids go past 2^53 for no segment id that FTS5 hands out (at most 2,000).
  return readBlock(database, segment.table, segment.id * 2 ** 37 + page);
}

function readBlock(database: Database, table: TermTable, id: number): Uint8Array {
  const row = database.get<{ block: Uint8Array }>(`SELECT block FROM ${table}_data WHERE id = ?`, id);
  if (!row) throw new BacktrailError("index_damaged", "A page of the full-text index is missing.");
  return row.block;
}
