import { memoryOf } from "@backtrail/testing/home";
import { find } from "@backtrail/testing/results";
import { claude } from "@backtrail/testing/transcripts";
import { describe, expect, test } from "vitest";

const history = () =>
  memoryOf(
    claude("ledger").turn("The ledger deadlocks under load"),
    claude("books").turn("Order some books"),
    claude("staging").turn("The ledger on staging is empty"),
    claude("retry").turn("Raise the retry limit"),
  );
const sessionsOf = async (memory, query, options) =>
  (await find(memory, query, options)).map(({ sessionId }) => sessionId);

describe("a search with rewordings", () => {
  test("puts first what several of them agree on, and counts each hit once", async () => {
    const found = await (await history()).search("books", { also: ["ledger deadlock", "ledger load"] });
    expect(found.results[0].sessionId).toBe("ledger");
    expect(found).toMatchObject({ query: "books", totalHits: 3, returnedHits: 3 });
  });

  test("requires a phrase only of the wording that has it", async () => {
    const memory = await history();
    expect((await sessionsOf(memory, '"retry limit" ledger', { also: "books" })).sort()).toEqual([
      "books",
      "retry",
    ]);
    expect(await sessionsOf(memory, "books", { also: '"limit retry" ledger' })).toEqual(["books"]);
    expect(await sessionsOf(memory, '"Retry limit"', { also: "Order", caseSensitive: true })).toEqual([
      "books",
    ]);
  });

  test("keeps the query's exclusions", async () => {
    expect(await sessionsOf(await history(), "accounts -staging", { also: "ledger" })).toEqual(["ledger"]);
  });

  test("names as missing only the words of the query itself", async () => {
    const { missingWords } = await (await history()).search("ledger walrus", { also: "narwhal" });
    expect(missingWords.map(({ word }) => word)).toEqual(["walrus"]);
  });

  test("says so when it leaves some out", async () => {
    const memory = await history();
    const long = Array.from({ length: 128 }, (_, at) => `w${at}`).join(" ");
    const found = await memory.search("books", { also: [long, "retry"] });
    expect(found).toMatchObject({
      totalHits: 2,
      coverage: { notices: [expect.stringContaining("1 of its 2")] },
    });
  });
});

test("fix, graph search and wiki query find by a rewording what the question misses", async () => {
  const error = "Error: connect ECONNREFUSED 127.0.0.1:5432";
  const memory = await memoryOf(
    claude("one")
      .prompt("Run the tests")
      .run("npm test", error, 1)
      .run("docker compose up -d", "ok")
      .run("npm test", "9 passed")
      .reply("We decided to cache product pages in Redis, because the query is slow."),
  );
  await memory.wikiBuild();
  const counts = async (also?) => [
    (await memory.fix("Error: the database is unreachable", { also: also && error })).fixes.length > 0,
    (await memory.graphSearch("memoise catalogue", { also })).projects.length > 0,
    (await memory.wikiQuery("memoise catalogue", { also })).answerable,
  ];
  expect(await counts()).toEqual([false, false, false]);
  expect(await counts(["cache product pages"])).toEqual([true, true, true]);
});
