import { existsSync } from "node:fs";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { closeSpellings, countFacet, fuseRankings, scoreRanking } from "../src/index.js";

describe("fuseRankings", () => {
  test.each([
    {
      name: "prefers agreement",
      lists: [
        ["a", "c"],
        ["b", "c"],
      ],
      want: ["c", "a", "b"],
    },
    { name: "follows the heavier list", lists: [["a"], ["b"]], weights: [1, 2], want: ["b", "a"] },
    { name: "leaves out a list of weight 0", lists: [["a"], ["b"]], weights: [0], want: ["b"] },
    { name: "counts a repeat once", lists: [["a", "b", "b"]], want: ["a", "b"] },
    { name: "accepts no rankings", lists: [], want: [] },
  ])("$name", ({ lists, weights, want }) => {
    expect(fuseRankings(lists, { weights }).map(({ id }) => id)).toEqual(want);
  });

  test("scores by 1 / (60 + rank)", () => {
    expect(fuseRankings([[7], [8, 7]])[0]).toEqual({ id: 7, score: 1 / 61 + 1 / 62 });
  });

  test("refuses a weight that is no number", () => {
    expect(() => fuseRankings([["a"]], { weights: [Number.NaN] })).toThrow(/NaN/);
  });
});

test("countFacet sorts by count, then name, and skips absent values", () => {
  expect(countFacet(["c", "b", null, "c", "", "a"])).toEqual([
    { name: "c", count: 2 },
    { name: "a", count: 1 },
    { name: "b", count: 1 },
  ]);
});

describe("closeSpellings", () => {
  test("offers the nearest first, then the most frequent", () => {
    const vocabulary = Object.entries({
      deadlock: 2,
      deadlocks: 90,
      wedlocks: 5,
      dedlock: 1,
      lock: 99,
    });
    expect(closeSpellings("Dedlock", vocabulary)).toEqual(["deadlock", "deadlocks", "wedlocks"]);
  });

  test("agrees with the textbook table of edit distances", () => {
    const distance = (a, b) => {
      const d = Array.from({ length: a.length + 1 }, (_, i) =>
        Array.from({ length: b.length + 1 }, (_, j) => i + j),
      );
      for (let i = 1; i <= a.length; i++)
        for (let j = 1; j <= b.length; j++) {
          d[i][j] = Math.min(
            d[i - 1][j] + 1,
            d[i][j - 1] + 1,
            d[i - 1][j - 1] + Number(a[i - 1] !== b[j - 1]),
          );
          if (i > 1 && j > 1 && a[i - 1] === b[j - 2] && a[i - 2] === b[j - 1])
            d[i][j] = Math.min(d[i][j], d[i - 2][j - 2] + 1);
        }
      return d[a.length][b.length];
    };
    const word = fc.string({ unit: fc.constantFrom("a", "b", "c"), maxLength: 9 });
    fc.assert(
      fc.property(word, word, (a, b) => {
        expect(closeSpellings(a, [[b, 1]])).toEqual(
          a !== b && distance(a, b) <= (a.length > 6 ? 2 : 1) ? [b] : [],
        );
      }),
      { numRuns: 5000 },
    );
  });
});

describe("scoreRanking", () => {
  test("gains each id's grade", () => {
    const grades = new Map(Object.entries({ a: 3, b: 1, c: 2, x: 0 }));
    expect(scoreRanking(["x", "b", "b", "a"], grades, { k: 2 })).toEqual({
      precision: 1 / 2,
      recall: 1 / 3,
      ndcg: expect.closeTo((1 / Math.log2(3) + 3 / 2) / (3 + 2 / Math.log2(3) + 1 / 2), 10),
      mrr: 1 / 2,
    });
  });

  test("is 0 when nothing is relevant", () => {
    expect(scoreRanking(["a"], new Map())).toEqual({ precision: 0, recall: 0, ndcg: 0, mrr: 0 });
  });

  const reference = new URL("../../../../shared/tools/score.mjs", import.meta.url);
  test.skipIf(!existsSync(reference))("agrees with the reference scorer on binary grades", async () => {
    const { metrics } = await import(reference.href);
    const ids = (minLength) => fc.array(fc.nat(30), { minLength, maxLength: 25, size: "max" });
    fc.assert(
      fc.property(ids(0), ids(1), (ranked, relevant) => {
        const want = metrics(ranked, relevant, [5]);
        expect(scoreRanking(ranked, new Map(relevant.map((id) => [id, 1])), { k: 5 })).toMatchObject({
          recall: want["recall@5"],
          ndcg: expect.closeTo(want["ndcg@10"], 10),
          mrr: want["mrr@10"],
        });
      }),
    );
  });
});
