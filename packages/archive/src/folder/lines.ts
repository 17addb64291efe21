import { isUtf8 } from "node:buffer";
import { type Redactor, splitDamagedLine } from "@backtrail/redact";
import { parseLine, parseRecords, type SessionKey, type StreamDescriptor } from "@backtrail/schema";
import { splitLines } from "@backtrail/schema/files";
import type { Archive } from "../frames/archive.js";
import type { StoredFrame } from "../frames/archive-file.js";
import type { TranscriptFormat, TranscriptRecord } from "./transcript-format.js";

/** A stream's lines from its start. They are read only when asked for, and only as far as they are. */
export type Lines = () => Iterable<string>;

type AnyFrame = { type: "data"; content(): Buffer } | { type: Exclude<StoredFrame["type"], "data"> };

export function frameLines(frames: () => Iterable<AnyFrame>): Lines {
  return function* () {
    for (const frame of frames()) if (frame.type === "data") yield* splitLines(frame.content());
  };
}

/** The lines of a session's main transcript. */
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
    for (const record of parseRecords(line).records) yield [record, number];
    number++;
  }
}

/** The times that a record states, in epoch milliseconds. A list of messages has several, and a title none. */
export function timesOf(adapter: TranscriptFormat, record: TranscriptRecord): number[] {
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

/** {@link mapLines}, for a change that must see each record of a damaged line alone, and each scrap between them. */
export function mapRecords(content: Buffer, change: (text: string, lineIndex: number) => string): Buffer {
  return mapLines(content, (line, index) =>
    piecesOf(line)
      .map((text) => change(text, index))
      .join(""),
  );
}

/** A sound line itself, or the records and scraps of a damaged one. */
export function piecesOf(line: string): string[] {
  return parseLine(line) === "invalid-json" ? splitDamagedLine(line).map(({ text }) => text) : [line];
}

/** Masks the secrets of a side file. Returns `bytes` itself when it holds none. */
export function redactDocument(
  bytes: Buffer,
  format: StreamDescriptor["format"],
  redactor: Redactor,
): Buffer {
  // A file with an unknown ending can still be text, and hold secrets.
  if (format === "binary" && !isUtf8(bytes)) return bytes;
  const text = bytes.toString();
  const masked =
    format === "json" || /^\s*[[{]\s*["{]/.test(text) ? redactor.redactJson(text) : redactor.redact(text);
  return masked === text ? bytes : Buffer.from(masked);
}

/** A frame's lines, or a document's whole text. A binary file has none. */
export function textsOf(content: Buffer, format: StreamDescriptor["format"]): string[] {
  if (format === "lines") return splitLines(content);
  return format === "binary" ? [] : [content.toString()];
}
