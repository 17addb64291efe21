import { memoryOf, temporaryHome } from "@backtrail/testing/home";
import { find, placesOf } from "@backtrail/testing/results";
import { claude } from "@backtrail/testing/transcripts";
import { describe, expect, test } from "vitest";

describe("fresh", () => {
  const past = ["a", "b", "c"].map((id, day) => claude(id, { at: `2026-02-0${day + 1}` }).turn("The ledger"));
  const as = (home, id) => home.refreshed({ env: { CLAUDE_CODE_SESSION_ID: id } });
  const next = async (memory, options = {}) =>
    (await find(memory, "ledger", { fresh: true, limit: 2, ...options })).map((hit) => hit.sessionId);

  test("gives the hits not yet shown, by any search and in any process, and counts the rest as hidden", async () => {
    const home = temporaryHome(...past);
    expect(await next(await as(home, "caller"), { fresh: false })).toEqual(["c", "b"]);
    const memory = await as(home, "caller");
    expect(await next(memory)).toEqual(["a"]);
    expect(await memory.search("ledger", { fresh: true })).toMatchObject({
      totalHits: 0,
      coverage: { hiddenByFilters: 3 },
    });
    expect(await next(memory, { fresh: false })).toEqual(["c", "b"]);
    expect(await next(await as(home, "another"))).toEqual(["c", "b"]);
  });

  test("starts again when the caller is compacted, but not when the index is rebuilt", async () => {
    const caller = claude("caller").turn("Hello");
    const home = temporaryHome(...past, caller);
    const memory = await as(home, "caller");
    await next(memory);
    await memory.indexRebuild();
    expect(await next(memory)).toEqual(["a"]);
    home.save(caller.compact("We said hello.").turn("Go on"));
    await memory.refresh();
    expect(await next(memory)).toEqual(["c", "b"]);
  });

  test("starts again at a compaction in the middle of the first turn", async () => {
    const caller = claude("caller").prompt("Hello").run("ls", "src");
    const home = temporaryHome(...past, caller);
    const memory = await as(home, "caller");
    await next(memory);
    home.save(caller.compact("We listed files.").run("pwd", "/work"));
    await memory.refresh();
    expect(await next(memory)).toEqual(["c", "b"]);
  });

  test("survives a damaged list", async () => {
    const home = temporaryHome(...past).write(
      ".backtrail/state/shown/caller.jsonl",
      'null\n{"version":1,"hi',
    );
    const memory = await as(home, "caller");
    expect(await next(memory)).toEqual(["c", "b"]);
    expect(await next(memory)).toEqual(["a"]);
  });

  test("says so when no agent is calling", async () => {
    const memory = await memoryOf(...past);
    await next(memory);
    expect(await memory.search("ledger", { fresh: true })).toMatchObject({
      returnedHits: 3,
      coverage: { notices: [expect.stringContaining("session id")] },
    });
  });
});

describe("intent", () => {
  const history = () =>
    memoryOf(
      claude("s1")
        .turn("Fix the crash on login", "The ledger was null.")
        .turn("Deploy the ledger to production")
        .turn("Update the README", "It covers the ledger."),
    );

  test("is that of the turn's prompt, on each hit and as a facet", async () => {
    const memory = await history();
    expect((await find(memory, "null"))[0].intent).toBe("bug-fixes");
    expect((await memory.search("ledger", { limit: 1 })).facets.intents).toEqual(
      ["bug-fixes", "deploy-release", "documentation"].map((name) => ({ name, count: 1 })),
    );
  });

  test("filters by one or several, and refuses an unknown one by listing them", async () => {
    const memory = await history();
    expect(await placesOf(memory, "ledger", { intent: "bug-fixes" })).toEqual(["s1/turn/0/assistantMessage"]);
    expect(await placesOf(memory, "ledger", { intent: "documentation,deploy-release" })).toEqual([
      "s1/turn/1/userMessage",
      "s1/turn/2/assistantMessage",
    ]);
    await expect(memory.search("ledger", { intent: "bugs" })).rejects.toThrow(/bug-fixes.*not "bugs"/);
  });
});
