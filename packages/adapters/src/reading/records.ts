import { type Part, parseRecords } from "@backtrail/schema";
import type { ReadEvent, RecordParser, TranscriptAdapter } from "../contract.js";

/** Gives a parser every whole record of a line. The slots of their parts are positions in {@link decodeLine}. */
export function pushLine(adapter: TranscriptAdapter, parser: RecordParser, text: string): ReadEvent[] {
  const { records, isDamaged } = parseRecords(text);
  const [only] = records;
  if (only && records.length === 1 && !isDamaged) return parser.push(only);
  const events: ReadEvent[] = isDamaged ? [{ type: "skipped", reason: "invalid-json" }] : [];
  let firstSlot = 0;
  for (const record of records) {
    for (const event of parser.push(record))
      events.push(event.type === "part" ? { ...event, slot: firstSlot + event.slot } : event);
    firstSlot += adapter.decode(record).length;
  }
  return events;
}

/** The parts of every whole record of a line. */
export function decodeLine(adapter: TranscriptAdapter, text: string): Part[] {
  return parseRecords(text).records.flatMap((record) => adapter.decode(record));
}
