import { VarintReader, VarintWriter } from "../bytes/varint.js";
import type { Database } from "../sqlite/database.js";
import type { SqlValue } from "../sqlite/driver.js";

/** Where a part lies in its segment, and what identifies it. */
export interface PartEntry {
  /** The offset of its frame in the archive file. */
  frame: number;
  /** Its line's number in the generation. */
  line: number;
  /** Its position among the parts of that line. */
  slot: number;
  /** A 48-bit hash that its copies share. */
  key: number;
  /** A 32-bit hash that near-identical texts share, or 0. */
  digest: number;
  /** Epoch milliseconds. */
  timestamp: number | null;
  /** The provider's id of its record. */
  recordId: string | null;
}

/** A part as it is stored. */
export interface StoredPart extends PartEntry {
  id: number;
  /** Its turn's row. Null for a side file's content that no turn has claimed. */
  turn: number | null;
  segment: number;
}

const UUID = /^[\da-f]{8}-[\da-f]{4}-[\da-f]{4}-[\da-f]{4}-[\da-f]{12}$/;
const UUID_BYTES = 16;
const DIGEST_BYTES = 4;
/** The low bits of an entry's first number. The rest is its slot. */
const Has = { time: 1, uuid: 2, otherId: 4, all: 8 };

/** Packs the parts of one turn that have consecutive ids. A row for each part would take three times the room. */
export function packRun(entries: readonly PartEntry[]): Uint8Array {
  const writer = new VarintWriter();
  let [frame, line, time] = [0, 0, 0];
  for (const entry of entries) {
    const { timestamp, recordId } = entry;
    const id = recordId === null ? 0 : UUID.test(recordId) ? Has.uuid : Has.otherId;
    writer.write(entry.slot * Has.all + id + (timestamp === null ? 0 : Has.time));
    writer.writeSigned(entry.frame - frame);
    writer.writeSigned(entry.line - line);
    writer.writeHash(entry.key);
    writer.writeHash(entry.digest >>> 0, DIGEST_BYTES);
    ({ frame, line } = entry);
    if (timestamp !== null) {
      writer.writeSigned(Math.round(timestamp) - time);
      time = Math.round(timestamp);
    }
    if (recordId === null) continue;
    const bytes = packRecordId(recordId);
    if (id === Has.otherId) writer.write(bytes.length);
    writer.writeBytes(bytes);
  }
  return writer.finish();
}

/** The bytes that stand for a record's id in a run. */
export function packRecordId(recordId: string): Buffer {
  return UUID.test(recordId) ? Buffer.from(recordId.replaceAll("-", ""), "hex") : Buffer.from(recordId);
}

/** The bytes that stand for a key in a run. */
export function packKey(key: number): Uint8Array {
  const writer = new VarintWriter();
  writer.writeHash(key);
  return writer.finish();
}

/** A row of `partRuns`. */
interface RunRow {
  first: number;
  turn: number | null;
  segment: number;
  data: Uint8Array;
}

/** @param last - The id after which to stop. */
function unpackRun({ first, turn, segment, data }: RunRow, last = Infinity): StoredPart[] {
  const reader = new VarintReader(data);
  const parts: StoredPart[] = [];
  let [frame, line, time] = [0, 0, 0];
  for (let id = first; id <= last && reader.hasMore; id++) {
    const head = reader.read();
    frame += reader.readSigned();
    line += reader.readSigned();
    const key = reader.readHash();
    const digest = reader.readHash(DIGEST_BYTES);
    if (head & Has.time) time += reader.readSigned();
    const recordId =
      head & Has.uuid
        ? formatUuid(reader.readBytes(UUID_BYTES).toString("hex"))
        : head & Has.otherId
          ? reader.readBytes(reader.read()).toString()
          : null;
    const slot = Math.floor(head / Has.all);
    const timestamp = head & Has.time ? time : null;
    parts.push({ id, turn, segment, frame, line, slot, key, digest, timestamp, recordId });
  }
  return parts;
}

function formatUuid(hex: string): string {
  return `${hex.slice(0, 8)}-${hex.slice(8, 12)}-${hex.slice(12, 16)}-${hex.slice(16, 20)}-${hex.slice(20)}`;
}

/** The parts of the turns that meet a condition on `turns` and `partRuns`, by id. */
export function partsWhere(database: Database, condition: string, ...values: SqlValue[]): StoredPart[] {
  const sql = `SELECT first, turn, partRuns.segment, data FROM turns JOIN partRuns ON turn = turns.id
    WHERE ${condition} ORDER BY +first`;
  return database.all<RunRow>(sql, ...values).flatMap((run) => unpackRun(run));
}

function runAround(database: Database, id: number): RunRow | undefined {
  const sql = "SELECT * FROM (SELECT * FROM partRuns WHERE first <= ?1 ORDER BY first DESC LIMIT 1)";
  return database.get<RunRow>(`${sql} WHERE ?1 < first + size`, id);
}

/** Undefined for an event, and for a part that was removed. */
export function partById(database: Database, id: number): StoredPart | undefined {
  const run = runAround(database, id);
  return run && unpackRun(run, id).at(-1);
}

/** Stores parts that share a turn and have consecutive ids, in place of the run that starts alike. */
export function saveRun(database: Database, parts: readonly StoredPart[]): void {
  const [first] = parts;
  if (!first) return;
  const sql = "INSERT OR REPLACE INTO partRuns VALUES (?, ?, ?, ?, ?)";
  database.run(sql, first.id, parts.length, first.turn, first.segment, packRun(parts));
}

/** Splits a part's run in two around it. */
export function dropFromRun(database: Database, id: number): void {
  const run = runAround(database, id);
  if (!run) return;
  const parts = unpackRun(run);
  database.run("DELETE FROM partRuns WHERE first = ?", run.first);
  saveRun(database, parts.slice(0, id - run.first));
  saveRun(database, parts.slice(id - run.first + 1));
}
