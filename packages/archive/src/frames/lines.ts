import { parseLine, type TranscriptAdapter, type TranscriptRecord } from "@backtrail/adapters";
import type { Archive, StoredFrame } from "@backtrail/archive";
import type { SessionKey } from "@backtrail/schema";
import type { Source } from "../../core/parts/source.js";
import { textsOf } from "../../core/parts/source-frames.js";
import { lineBatches } from "../../core/parts/source-lines.js";

/** A stream's lines from its start. They are read only when asked for, and only as far as they are. */
export type Lines = () => Iterable<string>;

type AnyFrame = { type: "data"; content(): Buffer } | { type: Exclude<StoredFrame["type"], "data"> };

export function sourceLines(source: Source): Lines {
  return function* () {
    try {
      for (const { lines } of lineBatches(source))
        for (const line of lines) yield "oversized" in line ? "" : String(line);
    } catch {
      // Archiving the source meets the same error, and reports it.
    }
  };
}

export function frameLines(frames: () => Iterable<AnyFrame>): Lines {
  return function* () {
    for (const frame of frames()) if (frame.type === "data") yield* textsOf(frame.content(), "lines");
  };
}

export function archivedMainLines(archive: Archive, session: SessionKey): Lines {
  return frameLines(() => {
    const main = archive.files(session).find(({ file }) => /\/main(?:\+\d+)?\.bta$/.test(file));
    return main ? archive.read(main.file) : [];
  });
}

/** Each record with the number of its line. */
export function* recordsOf(lines: Lines): Generator<[TranscriptRecord, number]> {
  let number = 0;
  for (const line of lines()) {
    const record = parseLine(line);
    if (typeof record !== "string") yield [record, number];
    number++;
  }
}

/** The times that a record states, in epoch milliseconds. A list of messages has several, and a title none. */
export function timesOf(adapter: TranscriptAdapter, record: TranscriptRecord): number[] {
  const stated = typeof record.timestamp === "string" ? Date.parse(record.timestamp) : Number.NaN;
  if (!Number.isNaN(stated)) return [stated];
  const events = adapter.createParser({ sessionId: "", role: "main", format: "lines" }).push(record);
  return events.flatMap((event) => {
    if (event.type === "facts") return event.facts.createdAt ?? [];
    return event.type === "part" || event.type === "usage" ? (event.timestamp ?? []) : [];
  });
}

/** Changes whole lines, and keeps the bytes of all others. Returns `content` itself when none changes. */
export function mapLines(content: Buffer, change: (line: string, index: number) => string): Buffer {
  const pieces: Buffer[] = [];
  let copied = 0;
  for (let start = 0, index = 0; start < content.length; index++) {
    const found = content.indexOf(10, start);
    const end = found < 0 ? content.length : found;
    const line = content.toString("utf8", start, end);
    const changed = change(line, index);
    if (changed !== line) {
      pieces.push(content.subarray(copied, start), Buffer.from(changed));
      copied = end;
    }
    start = end + 1;
  }
  return pieces.length === 0 ? content : Buffer.concat([...pieces, content.subarray(copied)]);
}
