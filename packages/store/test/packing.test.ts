import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { Database } from "../src/sqlite/database.js";
import { TABLES } from "../src/tables/definition.js";
import { packCalls, unpackCalls } from "../src/tables/model-calls.js";
import { dropFromRun, partById, saveRun } from "../src/tables/part-runs.js";

const upTo = (bits) => fc.bigInt(0n, 2n ** BigInt(bits) - 1n).map(Number);
const plain = { noNullPrototype: true };
const entry = fc.record(
  {
    frame: upTo(46).map((value) => value - 2 ** 45),
    line: upTo(32),
    slot: upTo(12),
    key: upTo(48),
    digest: upTo(32),
    timestamp: fc.option(upTo(43).map((value) => value - 2 ** 40)),
    recordId: fc.option(
      fc.oneof(
        fc.uuid(),
        fc.uuid().map((id) => id.toUpperCase()),
        fc.string({ unit: "grapheme" }),
      ),
    ),
  },
  plain,
);

describe("packed rows", () => {
  it("give back each part of a run, also after one is dropped", () => {
    const database = new Database(":memory:");
    database.exec(TABLES);
    fc.assert(
      fc.property(fc.array(entry, { minLength: 1 }), fc.nat(), (entries, choice) => {
        database.exec("DELETE FROM partRuns");
        const parts = entries.map((each, i) => ({ ...each, id: 10 + i, turn: 3, segment: 4 }));
        saveRun(database, parts);
        const dropped = choice % parts.length;
        dropFromRun(database, 10 + dropped);
        const around = Array.from({ length: parts.length + 2 }, (_, i) => partById(database, 9 + i));
        expect(around).toEqual([undefined, ...parts.with(dropped, undefined), undefined]);
      }),
      { seed: 1 },
    );
  });

  it("give back model calls", () => {
    const call = fc.record({ key: upTo(48), input: upTo(40), output: upTo(20) }, plain);
    fc.assert(
      fc.property(fc.array(call), (calls) => {
        expect(unpackCalls(packCalls(calls))).toEqual(calls);
      }),
      { seed: 1 },
    );
  });
});
