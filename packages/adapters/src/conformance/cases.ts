import assert from "node:assert/strict";
import { parseLine, partSchema, threadFactsSchema } from "@backtrail/schema";
import type { ReadEvent, TranscriptAdapter } from "../contract.js";
import { type DiscoverOptions, discover, type TranscriptSource } from "../reading/discover.js";
import { readSourceLines } from "../reading/source-lines.js";
import type { StreamIdentity, TranscriptRecord } from "../stream.js";
import { mangled } from "./mangle.js";

/** One promise of the adapter contract. */
export interface ConformanceCase {
  name: string;
  /** Throws when the adapter breaks the promise. */
  run(): void;
}

interface Sample {
  path: string;
  stream: StreamIdentity;
  records: TranscriptRecord[];
}

/**
 * The checks that every adapter must pass, for any test framework.
 *
 * @param root - A client's folder with sample transcripts, small enough to hold in memory.
 * @param options - `openDatabase`, for samples in a database.
 * @example
 * for (const { name, run } of conformanceCases(myAdapter, "test/fixtures/home")) test(name, run);
 */
export function conformanceCases(
  adapter: TranscriptAdapter,
  root: string,
  options: DiscoverOptions = {},
): ConformanceCase[] {
  const sources = () => [...discover(adapter, root, options)];
  const forEachSample = (name: string, check: (adapter: TranscriptAdapter, sample: Sample) => void) => ({
    name,
    run() {
      for (const sample of samplesOf(adapter, sources())) {
        try {
          check(adapter, sample);
        } catch (cause) {
          throw new Error(`${sample.path}: ${cause instanceof Error ? cause.message : cause}`, { cause });
        }
      }
    },
  });
  return [
    { name: "finds parts in the samples", run: () => findsParts(adapter, sources(), root) },
    forEachSample("resuming at every line equals one pass", resumes),
    forEachSample("decode returns each emitted part at its slot", decodesAlike),
    forEachSample("keys are distinct 48-bit numbers", hasDistinctKeys),
    forEachSample("turns count from 0 and precede their events", ordersTurns),
    forEachSample("parts and facts fit their schemas", (_, sample) =>
      eventsOf(adapter, sample).forEach(assertValid),
    ),
    { name: "mangled records never throw", run: () => survivesMangling(adapter, sources()) },
    { name: "damaged side files never throw", run: () => survivesDocuments(adapter, sources()) },
  ];
}

function* samplesOf(adapter: TranscriptAdapter, sources: TranscriptSource[]): Generator<Sample> {
  for (const source of sources) {
    const { path, stream } = source;
    if (stream.format !== "lines") continue;
    const records: TranscriptRecord[] = [];
    for (const { lines } of readSourceLines(adapter, source)) {
      for (const line of lines) {
        const record = Buffer.isBuffer(line) && parseLine(line.toString());
        if (typeof record === "object") records.push(record);
      }
    }
    yield { path, stream, records };
  }
}

function eventsOf(adapter: TranscriptAdapter, { stream, records }: Sample): ReadEvent[] {
  const parser = adapter.createParser(stream);
  return records.flatMap((record) => parser.push(record));
}

function findsParts(adapter: TranscriptAdapter, sources: TranscriptSource[], root: string): void {
  const events = [...samplesOf(adapter, sources)].flatMap((sample) => eventsOf(adapter, sample));
  assert.ok(
    events.some(({ type }) => type === "part"),
    `${adapter.id} finds no part below ${root}`,
  );
}

function resumes(adapter: TranscriptAdapter, { stream, records }: Sample): void {
  const unbroken = adapter.createParser(stream);
  let saved = adapter.createParser(stream).save();
  for (const record of records) {
    const resumed = adapter.createParser(stream, saved);
    assert.deepEqual(resumed.push(record), unbroken.push(record));
    saved = resumed.save();
  }
}

function decodesAlike(adapter: TranscriptAdapter, { stream, records }: Sample): void {
  const parser = adapter.createParser(stream);
  const events = records.map((record) => parser.push(record));
  // Backwards, so that a decoder which leans on earlier records is caught.
  for (const [index, record] of [...records.entries()].reverse()) {
    for (const event of events[index] ?? []) {
      if (event.type === "part")
        assert.deepEqual(adapter.decode(structuredClone(record))[event.slot], event.part);
    }
  }
}

function hasDistinctKeys(adapter: TranscriptAdapter, sample: Sample): void {
  const keys = new Set<number>();
  for (const event of eventsOf(adapter, sample)) {
    if (event.type === "retract")
      assert.ok(keys.has(event.key), `key ${event.key} is retracted before its part`);
    if (event.type !== "part" && event.type !== "usage") continue;
    const { key } = event;
    assert.ok(Number.isInteger(key) && key >= 0 && key < 2 ** 48, `key ${key} is not a 48-bit number`);
    if (event.type === "usage") continue;
    assert.ok(!keys.has(key), `key ${key} is used twice`);
    keys.add(key);
  }
}

function ordersTurns(adapter: TranscriptAdapter, sample: Sample): void {
  const counts = new Map<string | null, number>();
  for (const event of eventsOf(adapter, sample)) {
    if (!("turn" in event)) continue;
    const count = counts.get(event.agentId) ?? 0;
    if (event.type === "turn") {
      assert.equal(event.turn, count, `turn ${event.turn} comes after ${count} turns`);
      counts.set(event.agentId, count + 1);
    } else assert.ok(event.turn >= 0 && event.turn < count, `a ${event.type} precedes turn ${event.turn}`);
  }
}

function assertValid(event: ReadEvent): void {
  if (event.type === "facts") threadFactsSchema.strict().parse(event.facts);
  if (event.type !== "part") return;
  partSchema.parse(event.part);
  assert.ok(event.part.text.isWellFormed(), "a part's text holds half a surrogate pair");
}

function survivesMangling(adapter: TranscriptAdapter, sources: TranscriptSource[]): void {
  const tried = new Set<string>();
  for (const { stream, records } of samplesOf(adapter, sources)) {
    const parser = adapter.createParser(stream);
    for (const record of records) {
      const saved = parser.save();
      for (const copy of mangled(record, tried)) {
        adapter.createParser(stream, saved).push(copy).forEach(assertValid);
        adapter.decode(copy);
      }
      parser.push(record);
    }
  }
}

function survivesDocuments(adapter: TranscriptAdapter, sources: TranscriptSource[]): void {
  for (const { stream } of sources) {
    if (stream.format !== "json" && stream.format !== "text") continue;
    for (const text of ["", "{", "null", "[null]", "{}", '{"name":7}', "name: '", "\ufeff\ud83d"]) {
      adapter.readDocument(stream, text).forEach(assertValid);
    }
  }
}
