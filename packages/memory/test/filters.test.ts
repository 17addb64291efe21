import { readFileSync } from "node:fs";
import { hostname } from "node:os";
import { Home, memoryOf, temporaryHome } from "@backtrail/testing/home";
import { find, placesOf, sessionsWith } from "@backtrail/testing/results";
import { claude, codex } from "@backtrail/testing/transcripts";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import type { Memory } from "../src/index.js";
import { OPERATIONS } from "../src/operations/index.js";

const ID = "5f1c09d2-7be4-4c1a-9a55-0d3e6b7c8a90";
const HASH = "4be91c7d02a6f3581e7c90ab34d56ef7812c0d9e";

describe("in sessions of two projects", () => {
  let home: Home;
  let memory: Memory;
  beforeAll(async () => {
    const edit = claude("edit", { cwd: "/src/shop" })
      .prompt("Round the total")
      .tool("Edit", { file_path: "/src/shop/src/cart/total.ts", old_string: "a", new_string: "b" }, "Done")
      .reply("Rounded", { model: "claude-Opus-9" });
    const read = codex("read", { cwd: "/src/shop/web" })
      .prompt("Show the total")
      .run("cat app/[id]/page.tsx", "x");
    const talk = claude("talk", { cwd: "/src/bank" })
      .prompt("What is src/cart/total.ts for?")
      .tool("Read", { file_path: "/src/bank/subtotal.ts" }, "x");
    home = new Home()
      .save(edit, read, talk, talk.agent("helper").turn("Look", "The total is fine"))
      .write(".backtrail/events/own.jsonl", [
        { event_id: "e1", type: "custom_note", summary: "total checked" },
      ]);
    memory = await home.refreshed();
  });
  afterAll(() => home.dispose());

  test.each([
    { filter: { file: "src/cart/total.ts" }, want: "edit" },
    { filter: { file: "./src/cart/total.ts:12" }, want: "edit" },
    { filter: { file: "src\\cart\\Total.ts" }, want: "edit" },
    { filter: { file: "/src/shop/src/cart/total.ts" }, want: "edit" },
    { filter: { file: "total.ts" }, want: "edit" },
    { filter: { file: "cart/" }, want: "edit" },
    { filter: { file: "src" }, want: "edit" },
    { filter: { file: "/src/shop" }, want: "edit read" },
    { filter: { file: "web/app/[id]/page.tsx" }, want: "read" },
    { filter: { file: "*.ts" }, want: "edit talk" },
    { filter: { file: ["page.tsx", "subtotal.ts"] }, want: "read talk" },
    { filter: { file: "car" }, want: "" },
    { filter: { model: "opus-9" }, want: "edit" },
    { filter: { excludeProject: ["SHOP", "web"], provider: "claude,codex" }, want: "talk" },
    { filter: { machine: hostname().toUpperCase(), provider: "codex" }, want: "read" },
    { filter: { automated: "only" }, want: "" },
  ])("$filter selects the same for search and sessions", async ({ filter, want }) => {
    expect((await sessionsWith(memory, "total", filter)).join(" ")).toBe(want);
    expect(
      (await memory.sessions(filter))
        .map(({ sessionId }) => sessionId)
        .sort()
        .join(" "),
    ).toBe(want);
  });

  test.each([
    { excludeProject: "shop" },
    { automated: "exclude" },
    { subagents: "exclude" },
    { machine: hostname() },
  ])("%o keeps an event of no project and no session", async (filter) =>
    expect(await placesOf(memory, "checked", filter)).toEqual(["event/e1"]),
  );

  test("sub-agents can be left out, or searched alone", async () => {
    const only = await placesOf(memory, "total", { subagents: "only" });
    expect(only).toEqual(["talk/agent/helper/turn/0/assistantMessage"]);
    const others = await placesOf(memory, "total", { subagents: "exclude" });
    expect([...only, ...others].sort()).toEqual(await placesOf(memory, "total"));
  });

  test("an unknown machine is refused with the names of the known", async () => {
    await expect(memory.sessions({ machine: "nowhere" })).rejects.toThrow(`one of ${hostname()}`);
  });

  test("project serves where a command takes one as its argument, or from the folder", async () => {
    for (const method of ["focus", "related", "maneuvers", "graphTimeline"])
      expect(await memory[method](undefined, { project: "shop" })).toEqual(await memory[method]("shop"));
    await expect(memory.focus("bank", { project: "shop" })).rejects.toThrow("Name the project once");
    expect((await memory.wrapup({ project: "bank" })).digest.sessionId).toBe("talk");
    expect((await memory.sessionStart({ all: true, project: "bank" })).text).toContain("bank");
    expect((await memory.wikiPending({ project: "bank" })).units).toMatchObject([{ unit: "talk" }]);
  });
});

test("every command that takes a project or a folder takes the option project", () => {
  const lacking = Object.entries(OPERATIONS).filter(
    ([, { operands = [], options = {} }]) =>
      (operands.some(({ name }) => name === "project") || "cwd" in options) && !("project" in options),
  );
  // Hints come only from the project that the agent works in, and restore's folder is where to put a session.
  expect(lacking.map(([name]) => name)).toEqual(["hints", "restore"]);
});

test("machine tells the history of two synced machines apart", async () => {
  const [laptop, desk] = [
    temporaryHome(claude("there").turn("ledger")),
    temporaryHome(claude("here").turn("ledger")),
  ];
  const [far, near] = [await laptop.refreshed(), await desk.refreshed()];
  await far.sync(laptop.at("shared"));
  await near.sync(laptop.at("shared"));
  await near.refresh();
  const { id } = JSON.parse(readFileSync(laptop.at(".backtrail/machine.json"), "utf8"));
  expect(await sessionsWith(near, "ledger", { machine: id })).toEqual(["there"]);
});

test("the wiki answers from one project", async () => {
  const claim = (text, id) => `- The ledger is kept in ${text} ([turn](backtrail://${id}/turn/0))\n`;
  const memory = await temporaryHome(
    claude("one", { cwd: "/work/shop" }).turn("Go"),
    claude("two", { cwd: "/work/bank" }).turn("Go"),
  )
    .write(".backtrail/wiki/notes/shop.md", `# Shop\n\n${claim("cents", "one")}`)
    .write(".backtrail/wiki/notes/bank.md", `# Bank\n\n${claim("euros", "two")}`)
    .refreshed();
  expect((await memory.wikiQuery("ledger kept", { project: "bank" })).sources).toEqual(["notes/bank.md"]);
  expect((await memory.wikiPages({ project: "shop" })).pages).toMatchObject([{ page: "notes/shop.md" }]);
  const { totalHits, facets } = await memory.search("ledger", { limit: 1 });
  expect([totalHits, facets.projects.map(({ count }) => count)]).toEqual([2, [1, 1]]);
});

test("a pasted id finds its session, commit or pull request before any mention of it", async () => {
  const url = "https://github.com/acme/shop/pull/412";
  const memory = await memoryOf(
    claude(ID).turn("Round the total"),
    claude("commit")
      .prompt("Go")
      .run("git commit -m Round", `[main ${HASH.slice(0, 7)}] Round\n 1 file changed`),
    claude("pull").prompt("Go").run("gh pr create --title Round --body x", url),
    claude("mention").turn(`See ${ID}, ${HASH} and line 412`, "412 is 412"),
  );
  const wanted = {
    [ID]: [ID, ID.slice(0, 8), `~/.claude/projects/shop/${ID}.jsonl`, `backtrail://${ID}/turn/0`],
    commit: [HASH, HASH.slice(0, 7), `commit ${HASH.slice(0, 10).toUpperCase()}`],
    pull: [url, `${url}/files#diff-1`, "#412", "PR 412", "acme/shop#412"],
  };
  for (const [session, queries] of Object.entries(wanted)) {
    for (const query of queries) {
      const { results, confidence } = await memory.search(query);
      expect([results[0].sessionId, confidence], query).toEqual([session, "strong"]);
    }
  }
  expect(await find(memory, ID, { provider: "codex" })).toEqual([]);
});
