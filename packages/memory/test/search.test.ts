import { Home, memoryOf, temporaryHome } from "@backtrail/testing/home";
import { find, hitsOf, placesOf, portraitOf, sessionsWith } from "@backtrail/testing/results";
import { claude, codex, copilot, PROVIDERS } from "@backtrail/testing/transcripts";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import type { Memory } from "../src/index.js";

test.each(PROVIDERS)(
  "finds all that a $provider session said and did, and opens each place",
  async ({ start }) => {
    const session = start("s1").prompt("aardvark").thinking("bison").run("cheetah", "dingo").reply("egret");
    const memory = await memoryOf(session.compact("ferret").turn("Go on"));
    const kinds = {
      aardvark: "prompt",
      bison: "thinking",
      cheetah: "toolInput",
      dingo: "toolResult",
      egret: "reply",
      ferret: "summary",
    };
    for (const [word, kind] of Object.entries(kinds)) {
      const hits = await find(memory, word);
      expect(hits).toMatchObject([{ sessionId: "s1", kind, snippet: word, matchCount: 1 }]);
      expect(await find(memory, Object.keys(kinds).join(" "), { kind })).toMatchObject([{ snippet: word }]);
      for (const ref of [hits[0].ref, hits[0].shortRef])
        expect(JSON.stringify(await memory.context(ref))).toContain(word);
    }
  },
);

describe("in a history of four sessions and an event", () => {
  const now = "2026-03-10T12:00:00Z";
  let home: Home;
  let memory: Memory;
  beforeAll(async () => {
    const switched = claude("one", { cwd: "/work/shop", at: "2026-01-05T10:00:00Z" }).turn(
      "retry first",
      "retry second",
    );
    switched.branch = "fix";
    switched.at("2026-03-10T11:30:00Z").turn("Retry third");
    home = new Home()
      .save(
        switched,
        codex(
          "two",
          { cwd: "/work/shop/api", at: "2026-02-10T10:00:00Z" },
          { git: { branch: "fix", repository_url: "https://example.com/api" } },
        )
          .prompt("Go")
          .run("ls", "retry.ts"),
        copilot("three", { cwd: "/work/shop-web", at: "2026-03-08T10:00:00Z" }).turn("Go", "retry fourth"),
        claude("four", { cwd: "/notes" }).turn("Nothing to see"),
      )
      .write(".backtrail/events/own.jsonl", [
        {
          event_id: "e1",
          type: "custom_deploy",
          timestamp: "2026-03-09T10:00:00Z",
          project: "shop",
          summary: "retry shipped",
        },
      ])
      .configure({ aliases: { Front: ["shop-web", "api"] } });
    memory = await home.refreshed({ env: { TZ: "UTC" } });
  });
  afterAll(() => home.dispose());

  test.each([
    { filter: {}, want: "Retry third, retry first, retry fourth, retry second, retry shipped, retry.ts" },
    { filter: { project: "SHOP" }, want: "Retry third, retry first, retry second, retry shipped" },
    { filter: { project: ["api", "shop-web"] }, want: "retry fourth, retry.ts" },
    { filter: { project: "front" }, want: "retry fourth, retry.ts" },
    { filter: { project: "nowhere" }, want: "" },
    { filter: { cwd: "/work/shop/" }, want: "Retry third, retry first, retry second, retry.ts" },
    { filter: { cwd: "/work/sho%" }, want: "" },
    { filter: { provider: "codex,copilot" }, want: "retry fourth, retry.ts" },
    { filter: { kind: ["reply", "event"] }, want: "retry fourth, retry second, retry shipped" },
    { filter: { branch: "fix" }, want: "Retry third, retry.ts" },
    { filter: { since: "2026-03-09" }, want: "Retry third, retry shipped" },
    { filter: { since: "1h" }, want: "Retry third" },
    { filter: { maxAge: "3d" }, want: "Retry third, retry fourth, retry shipped" },
    { filter: { before: "2026-02-01" }, want: "retry first, retry second" },
    {
      filter: { since: new Date("2026-01-05T10:00:01Z"), before: Date.UTC(2026, 2, 1) },
      want: "retry second, retry.ts",
    },
    { filter: { session: "tw" }, want: "retry.ts" },
    { filter: { session: "backtrail://three/turn/0" }, want: "retry fourth" },
    { filter: { excludeSession: ["one", "tw", "unknown"] }, want: "retry fourth, retry shipped" },
    { filter: { project: "shop", branch: "main", kind: "prompt" }, want: "retry first" },
  ])("the filter $filter keeps what it names, and counts the rest as hidden", async ({ filter, want }) => {
    const reply = await memory.search("retry", { now, ...filter });
    expect(
      hitsOf(reply)
        .map(({ snippet }) => snippet)
        .sort()
        .join(", "),
    ).toBe(want);
    expect(reply.totalHits).toBe(reply.returnedHits);
    expect(reply.coverage.hiddenByFilters).toBe(6 - reply.totalHits);
  });

  test("case-sensitive matching comes before the limit", async () => {
    expect(await find(memory, "Retry", { caseSensitive: true, limit: 1 })).toMatchObject([
      { snippet: "Retry third" },
    ]);
    expect(await find(memory, "retry", { caseSensitive: true })).toHaveLength(5);
  });

  test("limits cut the reply to its best hits, and leave the total", async () => {
    const all = await find(memory, "retry");
    const two = await memory.search("retry", { limit: 2 });
    expect(two).toMatchObject({ totalHits: 6, returnedHits: 2, sessionsSearched: 4 });
    expect(hitsOf(two)).toEqual(all.slice(0, 2));
    expect(await find(memory, "retry", { sessionLimit: 1 })).toEqual(
      all.filter(({ sessionId }) => sessionId === all[0].sessionId),
    );
    const { results } = await memory.search("retry", { hitsPerSession: 1, limit: 4 });
    expect(results.map(({ hits }) => hits.length)).toEqual([1, 1, 1, 1]);
    expect(results.map(({ score }) => score)).toEqual(
      results.map(({ hits }) => hits[0].score).sort((a, b) => b - a),
    );
  });

  test("facets count the matches beyond the limit too", async () => {
    const { time, ...facets } = (await memory.search("retry", { limit: 1 })).facets;
    const counts = (facet) => Object.fromEntries(facet.map(({ name, count }) => [name, count]));
    expect(counts(facets.projects)).toEqual({ shop: 4, api: 1, "shop-web": 1 });
    expect(counts(facets.providers)).toEqual({ claude: 3, codex: 1, copilot: 1 });
    expect(facets.withoutProvider).toBe(1);
    expect(counts(facets.kinds)).toEqual({ prompt: 2, reply: 2, toolResult: 1, event: 1 });
    expect(counts(facets.types)).toEqual({ custom_deploy: 1 });
    expect(counts(facets.sources)).toEqual({ keyword: 6 });
    expect(counts(time.months)).toEqual({ "2026-01": 2, "2026-02": 1, "2026-03": 3 });
    expect(time).toMatchObject({ oldest: "2026-01-05T10:00:00.000Z", newest: "2026-03-10T11:30:00.000Z" });
  });

  test("a result names its session, and an event without one has a result of its own", async () => {
    expect((await memory.search("retry.ts", { limit: 1 })).results).toMatchObject([
      {
        sessionId: "two",
        provider: "codex",
        project: "api",
        cwd: "/work/shop/api",
        title: "Go",
        hits: [{ toolName: "shell" }],
      },
    ]);
    const { results } = await memory.search("shipped");
    expect(results).toMatchObject([
      { sessionId: null, hits: [{ ref: "backtrail://event/e1", eventType: "custom_deploy" }] },
    ]);
    expect((await memory.context(results[0].hits[0].ref)).event).toMatchObject({ summary: "retry shipped" });
  });

  test.each([
    { options: { limit: 0 }, says: "limit" },
    { options: { hitsPerSession: 1.5 }, says: "hitsPerSession" },
    { options: { provider: "clod" }, says: "claude, codex, copilot" },
    { options: { kind: "answer" }, says: "reply" },
    { options: { since: "soon" }, says: '"soon"' },
    { options: { before: new Date("never") }, says: "before" },
    { options: { since: "1d", maxAge: "2d" }, says: "only one" },
    { options: { project: "" }, says: "project" },
  ])("$options is refused, with the reason", async ({ options, says }) => {
    await expect(memory.search("retry", options)).rejects.toMatchObject({
      code: "invalid_argument",
      message: expect.stringContaining(says),
    });
  });
});

test("neither facets nor the limit stop at the best 500 matches", async () => {
  const session = claude("s1");
  for (let turn = 0; turn < 520; turn++) session.prompt(`aardvark ${turn}`);
  const reply = await (await memoryOf(session)).search("aardvark", { limit: 510 });
  expect(reply).toMatchObject({
    totalHits: 520,
    returnedHits: 510,
    facets: { kinds: [{ name: "prompt", count: 520 }] },
  });
});

test("a day is the reader's own, in filters and facets", async () => {
  const home = temporaryHome(claude("s1", { at: "2026-01-25T04:08:00Z" }).prompt("aardvark"));
  for (const [TZ, day, next] of [
    ["America/Los_Angeles", "2026-01-24", "2026-01-25"],
    [":Asia/Tokyo", "2026-01-25", "2026-01-26"],
  ]) {
    const memory = await home.refreshed({ env: { TZ } });
    expect(await memory.search("aardvark", { since: day, before: next })).toMatchObject({
      results: [{ hits: [{ timestamp: "2026-01-25T04:08:00.000Z" }] }],
      facets: { time: { days: [{ name: day, count: 1 }] } },
    });
    expect(await memory.sessions({ since: day, before: next })).toHaveLength(1);
    for (const outside of [{ since: next }, { before: day }]) {
      expect(await find(memory, "aardvark", outside)).toEqual([]);
      expect(await memory.sessions(outside)).toEqual([]);
    }
  }
});

test("a time zone that only the system can read stops no search", async () => {
  const memory = await temporaryHome(claude("s1").prompt("aardvark")).refreshed({ env: { TZ: "CET-1CEST" } });
  expect(await find(memory, "aardvark", { since: "2026-01-01" })).toHaveLength(1);
});

describe("a query", () => {
  let home: Home;
  let memory: Memory;
  beforeAll(async () => {
    const texts = [
      "Please don't use agents here",
      "Edit foo.ts now",
      "The foo and the ts differ",
      "Run ask-codex on it now",
      "Ask about codex",
      "TODO: x marks it",
      "x is a todo",
      "修复缓存错误后跑vitest通过",
      "class AuthProvider {}",
      "def auth_provider():",
      "An auth provider",
      "Never git push --no-verify or rm -rf",
      "The café retries payments",
      "Payments never retry",
    ];
    home = new Home().save(...texts.map((text, n) => claude(`s${n}`).prompt(text)));
    memory = await home.refreshed();
  });
  afterAll(() => home.dispose());
  const snippetsOf = async (query) => (await find(memory, query)).map(({ snippet }) => snippet);

  test.each([
    ["don't use agents", "Please don't use agents here"],
    ["foo.ts", "Edit foo.ts now"],
    ['"use agents', "Please don't use agents here"],
    ["ask-codex", "Run ask-codex on it now"],
    ["TODO: x", "TODO: x marks it"],
    ["缓存", "修复缓存错误后跑vitest通过"],
    ["错", "修复缓存错误后跑vitest通过"],
    ["vitest", "修复缓存错误后跑vitest通过"],
    ["--no-verify", "Never git push --no-verify or rm -rf"],
    ["rm -rf", "Never git push --no-verify or rm -rf"],
    ["cafe retrying", "The café retries payments"],
    ['"never retry"', "Payments never retry"],
    ["vite*", "修复缓存错误后跑vitest通过"],
  ])("%s finds its text first", async (query, want) => {
    expect((await snippetsOf(query))[0]).toBe(want);
  });

  test.each(["AuthProvider", "auth_provider", "auth provider"])(
    "%s finds all three spellings, its own first",
    async (query) => {
      const snippets = await snippetsOf(query);
      expect(snippets).toHaveLength(3);
      expect(snippets[0]).toContain(query);
    },
  );

  test("names what it excluded", async () => {
    expect(await memory.search("payments -café")).toMatchObject({
      excluded: ["café"],
      results: [{ hits: [{ snippet: "Payments never retry" }] }],
    });
  });

  test.each([
    "",
    " ",
    '"',
    "*",
    "-",
    "NEAR(a b) OR NOT",
    "'; DROP TABLE parts; --",
    "text:^{a}+(b",
    "\0",
    "\ud83d",
    "\\",
    "a".repeat(50_000),
  ])("of any characters has an answer (%#)", async (query) => {
    expect(await memory.search(query)).toMatchObject({ sessionsSearched: 14 });
  });
});

describe("ranks lower", () => {
  test("a turn that the user rewound, and labels it", async () => {
    const session = claude("s1").turn("Choose a queue");
    const { head } = session;
    session.turn("aardvark");
    session.head = head;
    const memory = await memoryOf(session.turn("Go with the aardvark for this one"));
    expect(await find(memory, "aardvark")).toMatchObject([
      { location: "turn/2/userMessage", abandoned: false },
      { location: "turn/1/userMessage", abandoned: true },
    ]);
  });

  test.each(PROVIDERS)("a $provider summary than the text it sums up", async ({ start }) => {
    const session = start("s1")
      .turn("Why?", "The aardvark lock was held twice")
      .compact("The aardvark lock was held")
      .turn("Go on");
    expect((await find(await memoryOf(session), "aardvark lock")).map(({ kind }) => kind)).toEqual([
      "reply",
      "summary",
    ]);
  });
});

test("parallel tool results are no rewind", async () => {
  const session = claude("s1").prompt("Go").call("c1", "Bash", { command: "a" });
  const first = session.head;
  session.call("c2", "Grep", { pattern: "b" }).result("c2", "aardvark two");
  session.head = first;
  const memory = await memoryOf(session.result("c1", "aardvark one").turn("Go on"));
  expect(
    (await find(memory, "aardvark"))
      .map(({ snippet, toolName, abandoned }) => [snippet, toolName, abandoned])
      .sort(),
  ).toEqual([
    ["aardvark one", "Bash", false],
    ["aardvark two", "Grep", false],
  ]);
});

describe.each([
  { ...PROVIDERS[0], variable: "CLAUDE_CODE_SESSION_ID" },
  { ...PROVIDERS[1], variable: "CODEX_THREAD_ID" },
  { ...PROVIDERS[2], variable: "COPILOT_AGENT_SESSION_ID" },
])("called by a $provider session", ({ start, variable }) => {
  const calledBy = (caller) =>
    temporaryHome(caller, claude("other").turn("aardvark")).refreshed({ env: { [variable]: "caller" } });

  test("a search leaves out its turns, unless asked for them", async () => {
    const memory = await calledBy(start("caller").turn("aardvark"));
    expect(await memory.search("aardvark")).toMatchObject({
      results: [{ sessionId: "other" }],
      coverage: { hiddenByFilters: 1 },
    });
    expect(await sessionsWith(memory, "aardvark", { includeCurrent: true })).toEqual(["caller", "other"]);
    expect(await sessionsWith(memory, "aardvark", { session: "caller" })).toEqual(["caller"]);
  });

  test("a search finds what its last compaction took out of view", async () => {
    const caller = start("caller")
      .turn("aardvark one")
      .compact("First")
      .turn("aardvark two")
      .compact("aardvark summary")
      .turn("aardvark three");
    const hits = await find(await calledBy(caller), "aardvark");
    expect(hits.map(({ snippet }) => snippet).sort()).toEqual(["aardvark", "aardvark one", "aardvark two"]);
  });

  test("a search finds the start of a turn that was compacted midway", async () => {
    const caller = start("caller")
      .prompt("aardvark one")
      .run("ls", "aardvark two")
      .compact("Summary")
      .run("ls", "aardvark three");
    const hits = await find(await calledBy(caller), "aardvark");
    expect(hits.map(({ snippet }) => snippet).sort()).toEqual(["aardvark", "aardvark one", "aardvark two"]);
  });
});

test("a calling fork has its inherited turns in view, but not its parent's later ones", async () => {
  const parent = claude("parent").turn("aardvark one");
  const child = parent.fork("child").turn("aardvark two");
  const memory = await temporaryHome(parent.turn("aardvark three"), child).refreshed({
    env: { CLAUDE_CODE_SESSION_ID: "child" },
  });
  expect(await placesOf(memory, "aardvark")).toEqual(["parent/turn/1/userMessage"]);
});

test("terminal escapes split no word, are no words themselves, and are in no value returned", async () => {
  const dirty = (text: string) =>
    `\x1b]0;hijack\x07\x1b[1;31m${text.slice(0, 2)}\x1b[0m${text.slice(2)}\x9b2J\x07`;
  const session = claude("s1", { branch: dirty("main") })
    .prompt(dirty("aardvark"), { slug: dirty("slug"), cwd: `/work/${dirty("shop")}` })
    .title(dirty("Title"))
    .tool(dirty("Tool"), { [dirty("key")]: dirty("bison") }, dirty("cheetah"))
    .tool("Agent", { prompt: dirty("Look") }, "Done", {
      toolUseResult: {
        agentId: "a1",
        status: dirty("completed"),
        agentType: dirty("type"),
        name: dirty("name"),
      },
    })
    .prompt(`<teammate-message teammate_id="${dirty("mate")}">${dirty("Hello")}</teammate-message>`)
    .reply(dirty("dingo"), { model: dirty("model") })
    .raw({ type: dirty("unknown") });
  const home = temporaryHome(session, session.agent("a1").turn(dirty("Look"), dirty("egret")));
  const memory = await home
    .write(".backtrail/events/own.jsonl", [{ type: "custom_x", summary: dirty("ferret") }])
    .refreshed();

  const words = "aardvark bison cheetah dingo egret ferret";
  expect(await find(memory, words)).toHaveLength(6);
  expect(await find(memory, "hijack 31m")).toEqual([]);
  const lines = JSON.stringify([await portraitOf(memory, [words]), await memory.indexStats()], null, 1).split(
    "\n",
  );
  expect(lines.filter((line) => /\\u00[01]|[\x7f-\x9f]|hijack/.test(line))).toEqual([]);
});
