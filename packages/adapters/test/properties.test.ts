import { appendFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { partSchema } from "@backtrail/schema";
import { cases } from "@backtrail/testing/fuzz";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { builtInAdapters, discover, parseLine, readLines, type SourceCursor } from "../src/index.js";
import { readSourceLines } from "../src/reading/source-lines.js";
import { folderWith, samplesOf } from "./support.js";

test("the line reader splits any bytes as a plain split does, however they arrive", () => {
  const path = join(folderWith(), "any.jsonl");
  // No closing brace: a whole record is taken before its newline, which lines.test.ts covers.
  const byte = fc
    .oneof(fc.constantFrom(10, 13, 0, 0x7b, 0xef, 0xbb, 0xbf), fc.nat(255))
    .filter((b) => b !== 0x7d);
  const writes = fc.array(fc.array(byte, { maxLength: 300, size: "max" }), { maxLength: 8 });
  fc.assert(
    fc.property(writes, fc.integer({ min: 1, max: 400 }), (chunks, batchBytes) => {
      writeFileSync(path, "");
      const read = [];
      let cursor: SourceCursor | undefined;
      for (const chunk of chunks) {
        appendFileSync(path, Buffer.from(chunk));
        for (const batch of readLines(path, cursor, { batchBytes })) {
          expect(batch.restarted).toBe(false);
          read.push(...batch.lines.map((line) => line.toString("latin1")));
          cursor = batch.cursor;
        }
      }
      expect(read).toEqual(Buffer.from(chunks.flat()).toString("latin1").split("\n").slice(0, -1));
    }),
    cases(200),
  );
});

const ODD = [null, -1, 1e20, 0.5, "", "__proto__", "constructor", "\ud83d", "{", "[1]", [], [null], {}, true];
const oddValue = fc.oneof(fc.constantFrom(...ODD), fc.jsonValue({ maxDepth: 2 }));
const edit = fc.record({
  kind: fc.constantFrom("drop", "repeat", "move", "spoil", "spoil", "spoil"),
  at: fc.nat(),
  path: fc.array(fc.nat(), { minLength: 1, maxLength: 5 }),
  value: oddValue,
});

function spoiled(target, [step, ...rest], value) {
  const names = typeof target === "object" && target !== null ? Object.keys(target) : [];
  if (step === undefined || names.length === 0) return value;
  const name = names[step % names.length];
  const field = spoiled(target[name], rest, value);
  return Array.isArray(target) ? target.with(Number(name), field) : { ...target, [name]: field };
}

function edited(records, { kind, at, path, value }) {
  const [from, to] = [at % records.length, path[0] % records.length];
  if (kind === "spoil") return records.with(from, spoiled(records[from], path, value));
  if (kind === "repeat") return records.toSpliced(to, 0, records[from]);
  const without = records.toSpliced(from, 1);
  return kind === "move" || without.length === 0 ? without.toSpliced(to, 0, records[from]) : without;
}

describe.each(builtInAdapters)("the $id adapter", (adapter) => {
  test("reads any damaged transcript into valid parts, and the same when it is resumed", () => {
    const root = samplesOf(adapter);
    const samples = [...discover(adapter, root)]
      .filter(({ stream }) => stream.format === "lines")
      .map((source) => {
        const records = [];
        for (const { lines } of readSourceLines(adapter, source))
          records.push(...lines.map((line) => parseLine(String(line))));
        return {
          stream: source.stream,
          records: records.filter((record) => typeof record === "object").slice(0, 60),
        };
      });
    const edits = fc.array(edit, { minLength: 1, maxLength: 25, size: "max" });
    fc.assert(
      fc.property(fc.nat(samples.length - 1), edits, fc.nat(), (sample, changes, pause) => {
        const { stream, records: sound } = samples[sample];
        const records = changes.reduce(edited, sound);
        const whole = adapter.createParser(stream);
        let resumed = adapter.createParser(stream);
        for (const [at, record] of records.entries()) {
          if (at === pause % records.length) resumed = adapter.createParser(stream, resumed.save());
          const events = whole.push(record);
          expect(resumed.push(record)).toEqual(events);
          for (const { part, slot, timestamp } of events.filter(({ type }) => type === "part")) {
            expect(partSchema.safeParse(part).error).toBeUndefined();
            expect(adapter.decode(record)[slot]?.text).toBe(part.text);
            expect(new Date(timestamp).getTime()).not.toBeNaN();
          }
        }
      }),
      cases(150),
    );
  });
});
