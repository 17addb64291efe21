import type { SessionKey, ThreadFacts } from "@backtrail/schema";
import type { Database } from "../sqlite/database.js";
import { Flag, KINDS } from "../tables/kinds.js";
import { dropFromRun, packKey, partsWhere } from "../tables/part-runs.js";
import { Size } from "../tables/session-sizes.js";
import { hashOf } from "../terms/chunk.js";
import { addActions } from "./add-actions.js";
import { writeTurn } from "./add-turn.js";
import { type Batch, COLUMNS, Column } from "./batch.js";
import type { Transaction } from "./transaction.js";

/** Writes a batch as if its session had no family. Linking corrects that before the commit. */
export function addBatch(transaction: Transaction, batch: Batch): void {
  const { database, sizes } = transaction;
  const session = findSession(database, batch.session) ?? addSession(transaction, batch.session);
  const segment = writeSegment(database, writeStream(database, session, batch), batch);
  const turns = batch.turns.map((change) => writeTurn(database, session, segment, change));

  transaction.postings.add(batch.terms, transaction.nextPart);
  const ids: number[] = [];
  for (const run of batch.runs) {
    const turn = turns[run.turn];
    for (let i = 0; i < run.size; i++) {
      const row = ids.length * COLUMNS;
      const value = (column: number) => batch.parts[row + column] as number;
      const flags = value(Column.flags) | (turn ? Flag.visible : 0) | (turn?.abandoned ? Flag.abandoned : 0);
      // A summary comes before its turn's prompt, and tells of earlier turns.
      const label = KINDS[flags & Flag.kind] === "summary" ? 0 : (turn?.intent ?? 0);
      const part = {
        session,
        turn: turn?.id ?? 0,
        previousTurn: turn?.previous ?? 0,
        time: value(Column.time),
        length: value(Column.length),
        flags,
        label,
      };
      ids.push(transaction.addPart(part));
    }
    const first = ids[ids.length - run.size] as number;
    database.run(
      "INSERT INTO partRuns VALUES (?, ?, ?, ?, ?)",
      first,
      run.size,
      turn?.id ?? null,
      segment,
      run.data,
    );
    if (!turn) database.run("UPDATE segments SET spilledPart = ? WHERE id = ?", first, segment);
  }

  for (const { key, time } of batch.promptKeys) {
    database.run("INSERT OR IGNORE INTO promptKeys VALUES (?, ?, ?)", key, session, time);
  }
  for (const { role, part, callId } of batch.spills) {
    database.run("INSERT INTO spills VALUES (?, ?, ?, ?)", session, role, ids[part] ?? 0, callId);
  }
  addActions(transaction, session, segment, batch, ids);
  for (const path of batch.files) database.run("INSERT OR IGNORE INTO files VALUES (?, ?)", session, path);
  for (const key of batch.retracted) retract(transaction, session, segment, key);
  for (const [reason, count] of batch.skipped) transaction.skip(session, reason, count);
  sizes.add(session, Size.sourceBytes, batch.sourceBytes);
  transaction.touched.add(session);
}

export function findSession(database: Database, { provider, sessionId }: SessionKey): number | undefined {
  const sql = "SELECT id FROM sessions WHERE sessionId = ? AND provider = ?";
  return database.get<{ id: number }>(sql, sessionId, provider)?.id;
}

function addSession({ database, sizes }: Transaction, { provider, sessionId }: SessionKey): number {
  const id = database.insert("INSERT INTO sessions (provider, sessionId) VALUES (?, ?)", provider, sessionId);
  sizes.set(id, Size.tieBreak, hashOf(sessionId));
  return id;
}

function writeStream(database: Database, session: number, batch: Batch): number {
  const { parser, ...progress } = batch.progress;
  const json = JSON.stringify(progress);
  const known = database.get<{ id: number }>("SELECT id FROM streams WHERE file = ?", progress.file);
  if (known) {
    database.run("UPDATE streams SET progress = ?, parser = ? WHERE id = ?", json, parser, known.id);
    return known.id;
  }
  const { role, format } = progress.descriptor;
  const sql = "INSERT INTO streams (session, file, role, format, progress, parser) VALUES (?, ?, ?, ?, ?, ?)";
  return database.insert(sql, session, progress.file, role, format, json, parser);
}

function writeSegment(database: Database, stream: number, batch: Batch): number {
  const { generation } = batch.progress;
  const known = database.get<{ id: number; facts: string }>(
    "SELECT id, facts FROM segments WHERE stream = ? AND generation = ?",
    stream,
    generation,
  );
  if (!known) {
    const sql = "INSERT INTO segments (stream, generation, facts) VALUES (?, ?, ?)";
    return database.insert(sql, stream, generation, JSON.stringify(batch.facts));
  }
  const facts = new Map<string, ThreadFacts>(JSON.parse(known.facts));
  for (const [agent, added] of batch.facts) facts.set(agent, { ...facts.get(agent), ...added });
  database.run("UPDATE segments SET facts = ? WHERE id = ?", JSON.stringify([...facts]), known.id);
  return known.id;
}

function retract(transaction: Transaction, session: number, segment: number, key: number): void {
  const { database } = transaction;
  const condition = "turns.segment = ? AND turns.agent = '' AND instr(data, ?)";
  const part = partsWhere(database, condition, segment, packKey(key)).findLast((each) => each.key === key);
  if (!part) return;
  transaction.removePart(part.id);
  dropFromRun(database, part.id);
  database.run(
    "UPDATE turns SET prompt = NULL, queuedKey = NULL WHERE segment = ? AND queuedKey = ?",
    segment,
    key,
  );
  database.run("DELETE FROM rulings WHERE session = ? AND part = ?", session, part.id);
  database.run("DELETE FROM promptKeys WHERE key = ? AND session = ?", key, session);
}
