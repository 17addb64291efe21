import fc from "fast-check";
import { describe, expect, test } from "vitest";
import {
  coactivity,
  cooccurrence,
  isStable,
  logLikelihoodRatio,
  neighborsOf,
  THRESHOLDS,
  toDot,
} from "../src/index.js";

const times = (count, document) => Array.from({ length: count }, () => document);
const documentsOf = ({ n, a, b, k }) => [
  ...times(k, ["A", "B"]),
  ...times(a - k, ["A"]),
  ...times(b - k, ["B"]),
  ...times(n - a - b + k, []),
];

const WORKED = [
  {
    n: 100,
    a: 20,
    b: 15,
    k: 12,
    llr: 32.034798,
    jaccard: 0.5217,
    sets: ["projects", "composition", "transfer"],
    stable: true,
  },
  { n: 60, a: 3, b: 4, k: 2, llr: 8.243913, jaccard: 0.4, sets: ["projects", "transfer"], stable: false },
  { n: 60, a: 2, b: 2, k: 2, llr: 17.53737, jaccard: 1, sets: ["projects", "transfer"], stable: true },
  { n: 100, a: 50, b: 40, k: 10, llr: 17.260924, sets: [] },
  { n: 12, a: 4, b: 3, k: 3, llr: 8.997362, jaccard: 0.75, sets: ["projects", "transfer"], stable: true },
  { n: 30, a: 30, b: 10, k: 10, llr: 0, sets: [] },
];

describe.each(WORKED)("of $n documents, $a and $b with $k in common", (example) => {
  test("G² holds to six decimals", () => {
    expect(logLikelihoodRatio(example).toFixed(6)).toBe(example.llr.toFixed(6));
  });

  test("the pair is an edge of just the sets whose thresholds it meets", () => {
    const { a, b, k, n, jaccard, sets, stable } = example;
    const edge = { a: "A", b: "B", k, a_df: a, b_df: b, expected: Number(((a * b) / n).toFixed(3)), jaccard };
    for (const [set, thresholds] of Object.entries(THRESHOLDS)) {
      const { edges } = cooccurrence(documentsOf(example), thresholds);
      expect(edges, set).toEqual(
        sets.includes(set) ? [{ ...edge, llr: Number(example.llr.toFixed(2)) }] : [],
      );
      for (const found of edges) expect(isStable(found)).toBe(stable);
    }
  });
});

describe("G²", () => {
  const cell = fc.nat(5000);
  const counts = fc
    .tuple(cell, cell, cell, cell)
    .map(([k, a, b, neither]) => ({ n: k + a + b + neither, a: k + a, b: k + b, k }));

  test("is the same whichever entity comes first", () => {
    fc.assert(
      fc.property(
        counts,
        ({ n, a, b, k }) => logLikelihoodRatio({ n, a, b, k }) === logLikelihoodRatio({ n, a: b, b: a, k }),
      ),
    );
  });

  test("agrees with its form in entropies", () => {
    const sum = (...values) => values.reduce((total, value) => total + (value && value * Math.log(value)), 0);
    fc.assert(
      fc.property(counts, ({ n, a, b, k }) => {
        const cells = sum(k, a - k, b - k, n - a - b + k);
        expect(logLikelihoodRatio({ n, a, b, k })).toBeCloseTo(
          2 * (cells - sum(a, n - a) - sum(b, n - b) + sum(n)),
          6,
        );
      }),
    );
  });

  test("is 0 for independent entities, which make no edge", () => {
    const share = fc.integer({ min: 1, max: 12 });
    fc.assert(
      fc.property(share, share, share, share, (a, notA, b, notB) => {
        const independent = { n: (a + notA) * (b + notB), a: a * (b + notB), b: b * (a + notA), k: a * b };
        expect(logLikelihoodRatio(independent)).toBeCloseTo(0, 9);
        expect(cooccurrence(documentsOf(independent), { minK: 1 }).edges).toEqual([]);
      }),
    );
  });

  test.each([
    { n: 10, a: 2, b: 5, k: 3 },
    { n: 4, a: 3, b: 3, k: 1 },
    { n: Number.NaN, a: 1, b: 1, k: 1 },
  ])("refuses the impossible counts %o", (impossible) => {
    expect(() => logLikelihoodRatio(impossible)).toThrow(RangeError);
  });
});

describe("the engine", () => {
  const documents = fc.array(
    fc.array(fc.constantFrom("a", "B", "a b", "__proto__", "é", ""), { maxLength: 4 }),
    { maxLength: 30 },
  );

  test("does not depend on order or on repeats, and counts as a naive model does", () => {
    fc.assert(
      fc.property(documents, (given) => {
        const found = cooccurrence(given);
        expect(cooccurrence(given.toReversed().map((each) => [...each.toReversed(), ...each]))).toEqual(
          found,
        );
        const holding = (...names) =>
          given.filter((each) => names.every((name) => each.includes(name))).length;
        const names = [...new Set(given.flat())];
        const pairs = names.flatMap((a) =>
          names
            .filter(
              (b) => a < b && holding(a, b) >= 2 && holding(a, b) * given.length > holding(a) * holding(b),
            )
            .map((b) => [a, b, holding(a, b)]),
        );
        expect(found.edges.map(({ a, b, k }) => [a, b, k]).sort()).toEqual(pairs.sort());
      }),
    );
  });

  test("tests its minimum before rounding", () => {
    const example = documentsOf(WORKED[4]);
    expect(cooccurrence(example, { minLlr: 8.997 }).edges).toMatchObject([{ llr: 9 }]);
    expect(cooccurrence(example, { minLlr: 8.998 }).edges).toEqual([]);
  });

  test("lists neighbours from either end, the strongest first", () => {
    const { edges } = cooccurrence([
      ...times(6, ["m", "z"]),
      ...times(3, ["a", "m"]),
      ...times(20, ["other"]),
    ]);
    expect(neighborsOf(edges, "m").map(({ id, k }) => [id, k])).toEqual([
      ["z", 6],
      ["a", 3],
    ]);
  });

  test("refuses a string for a document, which would be read as its letters", () => {
    expect(() => cooccurrence([["a"], "gin tonic"])).toThrow("Document 1 is a string");
  });
});

describe("among a year of twelve busy projects", () => {
  const DAYS = 365;
  const PLANTED = ["p0 p1", "p2 p3", "p4 p5"];
  const SEEDS = [1, 2, 3, 4, 5, 6, 7, 8, 9, 10];

  function randomOf(seed) {
    const values = fc.sample(fc.noBias(fc.nat(1e6 - 1)), { seed, numRuns: DAYS * 30 });
    return () => values.pop() / 1e6;
  }

  /** Each project's days, as flags. A planted pair also shares one day in twelve. */
  function yearOf(random) {
    const days = Array.from({ length: 12 }, (_, at) =>
      Array.from({ length: DAYS }, () => random() < (at === 11 ? 0.9 : 0.12)),
    );
    for (let pair = 0; pair < PLANTED.length; pair++) {
      for (let day = 0; day < DAYS; day++)
        if (random() < 1 / 12) days[pair * 2][day] = days[pair * 2 + 1][day] = true;
    }
    return days;
  }

  const stableEdges = (days) =>
    coactivity(
      days.flatMap((flags, at) =>
        flags.flatMap((isActive, day) => (isActive ? { day, project: `p${at}` } : [])),
      ),
    )
      .edges.filter(isStable)
      .map(({ a, b }) => `${a} ${b}`);

  test.each(SEEDS)("the planted pairs come first, with seed %i", (seed) => {
    expect(
      stableEdges(yearOf(randomOf(seed)))
        .slice(0, 3)
        .sort(),
    ).toEqual(PLANTED);
  });

  test("shuffled days leave under 1% of the pairs", () => {
    const found = SEEDS.flatMap((seed) => {
      const random = randomOf(seed);
      const shuffled = (flags) =>
        flags
          .map((flag) => [random(), flag])
          .sort(([x], [y]) => x - y)
          .map(([, flag]) => flag);
      return stableEdges(yearOf(random).map(shuffled));
    });
    expect(found.length).toBeLessThan(0.01 * 66 * SEEDS.length);
  });
});

test("DOT keeps every name inside its label", () => {
  const names = ['x"]; evil [label="', "back\\", "two\nlines &quot;"];
  const dot = toDot([{ title: '"}', edges: cooccurrence([names, names, []]).edges }]);
  expect(dot).toContain(String.raw`[label="x\"]; evil [label=\""];`);
  expect(dot).toContain(String.raw`[label="back\\"];`);
  expect(dot).toContain('[label="two lines &amp;quot;"];');
  expect(dot.replace(/"(?:[^"\\]|\\.)*"/g, "")).not.toMatch(/evil|back|lines|"/);
});
