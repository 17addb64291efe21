import type { PassageRecord } from "../catalog/passages.js";
import { Flag, KINDS } from "../tables/kinds.js";
import type { TermEncoder } from "../terms/encoder.js";
import type { Transaction } from "./transaction.js";

/** Indexes a passage of the wiki. Like an event, it belongs to no session. */
export function addPassage(transaction: Transaction, encoder: TermEncoder, passage: PassageRecord): void {
  const text = `${passage.headings}\n${passage.text}`;
  const length = encoder.indexer.lengthOf(text);
  if (length === 0) return;
  const flags = KINDS.indexOf("wiki") | Flag.visible;
  const details = { session: 0, turn: 0, previousTurn: 0, time: passage.time, length, label: 0, flags };
  const part = transaction.addPart(details);
  transaction.postings.addText(part, text);
  transaction.database.run(
    "INSERT INTO passages VALUES (?, ?, ?)",
    part,
    passage.page,
    JSON.stringify(passage),
  );
}

export function removePassages(transaction: Transaction, page: string): void {
  const { database } = transaction;
  for (const part of database.column<number>("SELECT part AS value FROM passages WHERE page = ?", page))
    transaction.removePart(part);
  database.run("DELETE FROM passages WHERE page = ?", page);
}
