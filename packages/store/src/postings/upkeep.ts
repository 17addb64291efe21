import type { Database } from "../sqlite/database.js";
import { deleteSegment, listSegments, saveSegment } from "../tables/term-segments.js";
import { Indexer } from "./indexer.js";
import type { TermSegment } from "./segment.js";

/** Bounds the time and memory of one merge, and what must be written again to remove a part. */
const MOST_MERGED_BYTES = 40 * 2 ** 20;
/** Smaller segments count as this large, since writing them costs no less. */
const LEAST_BYTES = 16 * 2 ** 10;
/** A segment is written again only when that makes it larger by this factor, so each byte is written a few times. */
const LEAST_GROWTH = 4 / 3;

/**
 * The runs of segments that are worth merging, oldest first.
 *
 * @param fewest - How many segments a run must have.
 */
export function planMerges(segments: readonly TermSegment[], fewest: number): TermSegment[][] {
  const sizes = segments.map((each) => Math.max(each.dictionaryBytes + each.listBytes, LEAST_BYTES));
  const runs: TermSegment[][] = [];
  for (let start = 0; start < sizes.length; ) {
    let [end, total] = [start, 0];
    while (total + (sizes[end] ?? Infinity) <= MOST_MERGED_BYTES) total += sizes[end++] as number;
    const isWorthIt = end - start >= fewest && total >= (sizes[start] as number) * LEAST_GROWTH;
    if (isWorthIt) runs.push(segments.slice(start, end));
    start = isWorthIt ? end : start + 1;
  }
  return runs;
}

/** The segments that still list removed parts. */
export function segmentsWithRemoved(database: Database): TermSegment[] {
  return listSegments(database).filter((segment) =>
    database.get(
      "SELECT 1 FROM removedParts WHERE part >= ? AND part < ? LIMIT 1",
      ...rangeOf(database, [segment]),
    ),
  );
}

/** Replaces a run of segments with one that lists no removed part. The caller has begun a transaction. */
export function rewrite(database: Database, run: readonly TermSegment[]): void {
  const range = rangeOf(database, run);
  const removed = database.column<number>(
    "SELECT part AS value FROM removedParts WHERE part >= ? AND part < ? ORDER BY part",
    ...range,
  );
  database.run("DELETE FROM removedParts WHERE part >= ? AND part < ?", ...range);
  const merged = Indexer.shared().merge(run, removed);
  for (const { first } of run) deleteSegment(database, first);
  saveSegment(database, range[0], merged);
}

function rangeOf(database: Database, run: readonly TermSegment[]): [first: number, end: number] {
  const sql = "SELECT min(first) AS first FROM termSegments WHERE first > ?";
  const next = database.get<{ first: number | null }>(sql, run.at(-1)?.first ?? 0);
  return [run[0]?.first ?? 0, next?.first ?? Number.MAX_SAFE_INTEGER];
}
