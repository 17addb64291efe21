import { parseLine } from "@backtrail/schema";
import { Tombstones } from "@backtrail/schema/log";
import { type Lines, mapRecords, recordsOf } from "../folder/lines.js";
import type { StreamKind, TranscriptFormat, TranscriptRecord } from "../folder/transcript-format.js";
import { endOfImport } from "./imports.js";
import {
  contentHashOf,
  datedKeyHashOf,
  hasHash,
  idHashOf,
  keyHashOf,
  messageHashOf,
  type Trace,
  type TraceLookup,
} from "./traces.js";

/** A fork starts with what it copied, so its first records are enough to find its parent. */
const LEADING_RECORDS = 8;
const MOST_RECORDS_TRIED = 64;

/** The traces of the forgotten sessions that this one may hold copies from. */
export function tracesOfRelatives(
  adapter: TranscriptFormat,
  sessionId: string,
  main: Lines,
  traces: TraceLookup,
): Trace[] {
  const hashes: string[] = [];
  const named = new Set([sessionId]);
  let createdAt = -Infinity;
  const parser = adapter.createParser({ sessionId, role: "main", format: "lines" });
  for (const [record, line] of recordsOf(main)) {
    const hash = idHashOf(adapter, record);
    if (hash) hashes.push(hash);
    for (const event of parser.push(record)) {
      if (event.type === "facts") {
        if (event.facts.forkedFrom) named.add(event.facts.forkedFrom);
        createdAt = event.facts.createdAt ?? createdAt;
      } else if (event.type === "part" && event.timestamp !== null && event.timestamp < createdAt) {
        // A message that is older than its session is a copy, even if the client records no parent.
        for (const { own, forgotten } of traces.list)
          if (hasHash(own, datedKeyHashOf(event.key, event.timestamp, forgotten))) named.add(forgotten);
      }
    }
    // A fork of a fork copies the opening of each ancestor.
    if (adapter.isOpening(record)) named.add(adapter.sessionOf(record) ?? sessionId);
    if (
      hashes.length >= LEADING_RECORDS ||
      line >= (adapter.globalKeys ? MOST_RECORDS_TRIED : LEADING_RECORDS)
    )
      break;
  }
  const related = [
    ...[...named].flatMap((id) => traces.naming(id)),
    ...hashes.flatMap((hash) => traces.holding(hash)),
  ];
  return [...new Set(related)].filter(({ ancestors }) => !ancestors.includes(sessionId));
}

/**
 * Makes the function that takes what forgotten relatives said out of one stream's frames.
 *
 * @param originals - Those of `traces` that another client wrote, and that this session was imported from.
 * @param isWhole - Whether a session is forgotten with the turns that were added to it afterwards.
 */
export function withoutCopies(
  adapter: TranscriptFormat,
  stream: StreamKind,
  lines: Lines,
  traces: readonly Trace[],
  originals: readonly Trace[],
  isWhole: (sessionId: string) => boolean,
): (content: Buffer, firstLine: number) => Buffer {
  const titles = new Tombstones(
    traces.flatMap((trace) => trace.titles.map((text) => ({ ...trace, type: "tombstone" as const, text }))),
  );
  if (stream.format !== "lines") {
    const isOutput = (content: Buffer) =>
      adapter.readDocument(stream, String(content)).some(({ type }) => type === "part");
    return (content) =>
      stream.format === "binary" || isOutput(content) ? content : titles.maskJson(content);
  }
  let start: ReturnType<typeof startOf> | undefined;
  let importEnd: number | undefined;

  // Without ids, a resumed session that repeats its own earlier words would look like a copy of itself.
  const parents = traces.filter(({ forgotten }) => adapter.globalKeys || forgotten !== stream.sessionId);

  function isCopy(record: TranscriptRecord, line: number): boolean {
    if (parents.length === 0 || adapter.isOpening(record)) return false;
    if (originals.length > 0 && stream.role === "main") {
      importEnd ??= endOfImport(adapter, stream, lines, originals);
      if (line < importEnd) return true;
    }
    const id = idHashOf(adapter, record);
    if (id) {
      // Turns that were added after the `forget` have no stored hash, so the session that a copy names counts too.
      const source = adapter.sessionOf(record);
      return parents.some(
        ({ own, inherited, forgotten }) =>
          hasHash(own, id) || (source === forgotten && isWhole(forgotten) && !hasHash(inherited, id)),
      );
    }
    start ??= adapter.globalKeys
      ? { end: Infinity, copies: new Set() }
      : startOf(adapter, stream, lines, parents);
    if (line >= start.end) return false;
    return (
      start.copies.has(contentHashOf(adapter, record, "")) ||
      parents.some(({ own, forgotten }) => hasHash(own, contentHashOf(adapter, record, forgotten)))
    );
  }

  /** Masks a parent's title and messages where a fork's own records repeat them, as a compaction's list of prompts does. */
  function withoutRepeats(line: string, record: TranscriptRecord): string {
    let isRepeat = false;
    const rewritten = JSON.stringify(record, (_, value) => {
      if (typeof value !== "string") return value;
      if (!traces.some(({ own, forgotten }) => hasHash(own, messageHashOf(value, forgotten)))) return value;
      isRepeat = true;
      return Tombstones.MASK;
    });
    const masked = titles.maskJson(isRepeat ? rewritten : line);
    const said = (each: TranscriptRecord) => JSON.stringify(adapter.decode(each));
    return masked !== line && said(JSON.parse(masked.trimStart())) === said(record) ? masked : line;
  }

  return (content, firstLine) =>
    mapRecords(content, (line, index) => {
      const record = parseLine(line);
      if (typeof record === "string") return line;
      try {
        return isCopy(record, firstLine + index)
          ? JSON.stringify(adapter.placeholderFor(record))
          : withoutRepeats(line, record);
      } catch (error) {
        // JSON.stringify overflows the stack on a record that is nested very deeply.
        if (error instanceof RangeError) return line;
        throw error;
      }
    });
}

/**
 * Finds the copied start of a fork whose records have no ids. `end` is the line of its first own turn. `copies` holds
 * the hashes of the records before it whose parts are all forgotten, even if the records differ in other fields.
 */
function startOf(adapter: TranscriptFormat, stream: StreamKind, lines: Lines, traces: readonly Trace[]) {
  const parser = adapter.createParser(stream);
  const copies = new Set<string>();
  const isForgotten = (key: number) =>
    traces.some(({ own, forgotten }) => hasHash(own, keyHashOf(key, forgotten)));
  for (const [record, line] of recordsOf(lines)) {
    const events = parser.push(record);
    if (
      events.some((event) =>
        event.type === "turn" ? event.own : event.type === "facts" && event.facts.continues,
      )
    )
      return { end: line, copies };
    const keys = events.flatMap((event) => (event.type === "part" ? event.key : []));
    if (keys.length > 0 && keys.every(isForgotten)) copies.add(contentHashOf(adapter, record, ""));
  }
  return { end: Infinity, copies };
}
