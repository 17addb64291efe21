import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { view } from "../src/kernel/kernel.js";
import { inSequence } from "../src/postings/combine.js";
import { planMerges, segmentsWithRemoved } from "../src/postings/upkeep.js";
import { listSegments } from "../src/tables/term-segments.js";
import { fullText } from "./full-text.js";
import { seeded } from "./support.js";

describe("term segments", () => {
  it("hold what a naive index does, after any additions, merges and removals", () => {
    const word = fc.constantFrom(
      ..."a ab abc abcdef1 abcdef12 abcdef123 abcdef124 fooBar b 7 running runs é 缓存 я".split(" "),
    );
    const text = fc.array(word, { maxLength: 12 }).map((words) => words.join(" "));
    const step = fc.oneof(
      { weight: 3, arbitrary: fc.tuple(fc.constant("batch"), fc.array(text, { maxLength: 5 })) },
      fc.tuple(fc.constant("single"), text),
      fc.tuple(fc.constantFrom("remove", "remove", "skip"), fc.nat(300)),
      fc.tuple(fc.constantFrom("commit", "commit", "erase", "merge"), fc.integer({ min: 2, max: 4 })),
    );
    fc.assert(
      fc.property(fc.array(step, { maxLength: 40, size: "max" }), (steps) => {
        const index = fullText();
        for (const [name, value] of steps) index[name](value);
        index.erase();
        index.expectSameAsNaive(["a", "abcdef12", "r", "缓", "x"]);
      }),
      { numRuns: 60, seed: 1 },
    );
  });

  it("hold lists of many pages and dictionaries of many blocks, apart and merged", () => {
    const random = seeded(1);
    const index = fullText();
    const text = (length) => Array.from({ length }, () => `w${Math.floor(700 ** random())}`).join(" ");
    for (let batch = 0; batch < 6; batch++) {
      index.batch(Array.from({ length: 100 }, () => text(1 + random() ** 3 * 400)));
      index.single(batch === 2 ? "w1 ".repeat(70_000) : text(5));
      index.commit();
    }
    expect(listSegments(index.database)).toHaveLength(6);
    index.expectSameAsNaive(["w", "w1", "w69"]);
    for (let i = 0; i < 100; i++) index.remove(Math.floor(random() * 600));
    index.merge(2);
    expect(listSegments(index.database)).toHaveLength(1);
    index.expectSameAsNaive(["w", "w1", "w69"]);
  });

  it("hold parts whose ids lie far apart", () => {
    const index = fullText();
    for (const gap of [0, 2 ** 12, 2 ** 23, 2 ** 29]) {
      index.skip(gap);
      index.batch([`gap${gap} common`, ...Array(40).fill("common")]);
      index.commit();
    }
    index.merge(2);
    index.remove(1);
    index.erase();
    index.expectSameAsNaive();
  });

  it("count a whole identifier once in code, and give it no place among the words", () => {
    const index = fullText();
    index.batch(["gitHub GitHub git_hub next"], true);
    index.batch(["gitHub GitHub"]);
    index.commit();
    index.read((reader) => {
      const countsOf = ({ address, parts }) => [
        ...view(Uint16Array, view(Int32Array, address, 3)[2], parts.length),
      ];
      const spellings = [...reader.spellings("github")].map(([term, list]) => [term, countsOf(list)]);
      expect(Object.fromEntries(spellings)).toEqual({ "github#3": [1, 2], github$3: [1] });
      expect([
        ...inSequence(["hub", "git", "hub", "next"].map((term) => reader.postings(term))).parts,
      ]).toEqual([1]);
    });
  });

  it("are written again for a removal only if they hold the part", () => {
    const index = fullText();
    for (const text of ["first", "second secret", "third"]) {
      index.batch([text, "second"]);
      index.commit();
    }
    index.remove(2);
    expect(segmentsWithRemoved(index.database).map(({ first }) => first)).toEqual([3]);
    index.erase();
    expect(segmentsWithRemoved(index.database)).toEqual([]);
    expect(index.database.all("SELECT 1 FROM termBlocks WHERE instr(lastTerm || entries, 'ret')")).toEqual(
      [],
    );
  });

  it("report damage as such, whichever byte it strikes", () => {
    const random = seeded(2);
    let reports = 0;
    const index = fullText();
    index.batch(["one two two three", "two three", "three four"]);
    index.commit();
    index.remove(1);
    index.database.exec("SAVEPOINT sound");
    for (let round = 0; round < 200; round++) {
      index.database.exec("ROLLBACK TO sound");
      const [table, column] = round % 2 ? ["termPages", "data"] : ["termBlocks", "entries"];
      const { bytes } = index.database.get(`SELECT ${column} AS bytes FROM ${table}`);
      bytes.fill(round % 3 ? random() * 256 : 0, random() * bytes.length, round % 5 ? undefined : -3);
      index.database.run(`UPDATE ${table} SET ${column} = ?`, bytes);
      for (const use of [() => index.read((reader) => reader.withPrefix("")), index.erase]) {
        try {
          use();
        } catch (error) {
          expect(error.code).toBe("index_damaged");
          reports++;
        }
      }
    }
    expect(reports).toBeGreaterThan(200);
  });
});

describe("the merge policy", () => {
  it.each([2_000, 300_000])(
    "keeps segments few and writes each byte a few times, at %i bytes a refresh",
    (size) => {
      let segments = [];
      let [most, written] = [0, 0];
      const refreshes = 500;
      for (let first = 0; first < refreshes; first++) {
        segments.push({ first, dictionaryBytes: 0, listBytes: size });
        for (const run of planMerges(segments, 4)) {
          const listBytes = run.reduce((sum, each) => sum + each.listBytes, 0);
          segments = segments.toSpliced(segments.indexOf(run[0]), run.length, { ...run[0], listBytes });
          written += listBytes;
          expect(listBytes).toBeLessThanOrEqual(40 * 2 ** 20);
        }
        most = Math.max(most, segments.length);
      }
      expect(most).toBeLessThanOrEqual(10);
      expect(written / (refreshes * size)).toBeLessThan(25);
    },
  );
});
