import { describe, expect, test } from "vitest";
import { file, HOUR, indexOf, START } from "./indexed.js";

const DAY = 24 * HOUR;
/** A session for each text, named a, b, c and so on. */
const sessionsOf = (...turns) => indexOf(...turns.map((turn, n) => file("abcdef"[n], [turn])));

describe("a query", () => {
  test.each([
    { query: "lockfiles", want: ["a/0", "b/0"] },
    { query: "stale cache", want: ["a/0", "b/0", "c/0"] },
    { query: '"stale lockfile"', want: ["a/0"] },
    { query: "lock*", want: ["a/0", "b/0", "c/0"] },
    { query: "stale -remove", want: ["b/0"] },
    { query: "wombat", want: [] },
  ])("$query matches $want", ({ query, want }) => {
    const index = sessionsOf("remove the stale lockfile", "the lockfile is stale", "locksmith of the cache");
    expect(index.places(query).sort()).toEqual(want);
  });

  test("tells which of its words no part holds, whatever the filter hides", () => {
    const { total, hidden, missing } = sessionsOf("heron").search("heron wombat", { projects: ["blog"] });
    expect({ total, hidden, missing: missing.length }).toEqual({ total: 0, hidden: 1, missing: 1 });
  });
});

describe("the higher score goes to the part", () => {
  test.each([
    { name: "with more of the words", better: "heron egret pond", worse: "heron ferret pond" },
    {
      name: "whose words stand together",
      better: "heron egret one two three four five six seven eight nine",
      worse: "heron one two three four five six seven eight nine egret",
    },
    { name: "that is shorter", better: "heron pond", worse: `heron ${"pond reed mud ".repeat(20)}` },
    {
      name: "that is a reply, against thinking",
      better: { prompt: "one", reply: "heron pond" },
      worse: { prompt: "two", thinking: "heron reed" },
    },
    {
      name: "that was not abandoned",
      better: "heron pond",
      worse: { prompt: "heron reed", abandoned: true },
    },
  ])("$name", ({ better, worse }) => {
    const [first, second] = sessionsOf(worse, better).search("heron egret").hits;
    expect([first.place, second.place]).toEqual(["b/0", "a/0"]);
    expect(first.score).toBeGreaterThan(second.score);
  });

  test("with the rarer word", () => {
    const index = sessionsOf("heron one", "heron two", "egret three", "heron four");
    expect(index.places("heron egret")[0]).toBe("c/0");
  });

  test("from the period that the query names, or else the newer", () => {
    const index = indexOf(file("old", ["heron pond"]), file("new", ["heron reed"], { at: START + 90 * DAY }));
    expect(index.places("heron")).toEqual(["new/0", "old/0"]);
    expect(index.places("heron", {}, { period: { from: START, to: START + DAY } })).toEqual([
      "old/0",
      "new/0",
    ]);
  });
});

test("the parts of a score add up to it", () => {
  const index = indexOf(file("s", [{ prompt: "heron pond", reply: "heron egret" }, "egret reed"]));
  const { hits } = index.search("heron egret");
  expect(hits).toHaveLength(3);
  for (const { score, explain } of hits)
    expect(Object.values(explain).reduce((sum, part) => sum + part)).toBeCloseTo(score, 3);
});

test("sorted by time, the newest match comes first, however poor", () => {
  const index = indexOf(file("s", ["heron egret", "pond", "heron"]));
  expect(index.places("heron egret")).toEqual(["s/0", "s/2"]);
  expect(index.places("heron egret", {}, { sort: "recent" })).toEqual(["s/2", "s/0"]);
});

test.each([
  { filter: { projects: ["BLOG"] }, want: ["b/0"] },
  { filter: { providers: ["claude"] }, want: ["a/0", "a/1"] },
  { filter: { excludeSessionIds: ["a"] }, want: ["b/0"] },
  { filter: { kinds: ["toolResult"] }, want: ["a/1"] },
  { filter: { branch: "hotfix" }, want: ["a/1"] },
  { filter: { intents: ["git-commands"] }, want: ["a/0"] },
  { filter: { since: START + HOUR }, want: ["a/1"] },
  { filter: { before: START + HOUR }, want: ["a/0", "b/0"] },
])("the filter $filter leaves $want, and counts the rest as hidden", ({ filter, want }) => {
  const index = indexOf(
    file("a", [
      { prompt: "heron one", gitBranch: "main", intent: "git-commands" },
      { prompt: "go on", toolResult: "heron two", gitBranch: "hotfix" },
    ]),
    file("b", ["heron three"], { provider: "codex", project: "blog" }),
  );
  const { hits, hidden } = index.search("heron", filter);
  expect(hits.map(({ place }) => place).sort()).toEqual(want);
  expect(hidden).toBe(3 - want.length);
});

test("a removed session matches no more, and compacting erases its words", () => {
  const index = sessionsOf("heron quagga", "heron quokka");
  index.remove("a");
  expect(index.search("heron")).toMatchObject({ total: 1, hidden: 0, hits: [{ place: "b/0" }] });
  index.writer.compact();
  expect(index.read((snapshot) => [...snapshot.vocabulary("qu", () => true).keys()])).toEqual(["quokka"]);
});
