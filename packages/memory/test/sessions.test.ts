import { statSync, utimesSync } from "node:fs";
import { RECALL_START } from "@backtrail/schema";
import { memoryOf, temporaryHome } from "@backtrail/testing/home";
import { claude, codex, copilot, PROVIDERS } from "@backtrail/testing/transcripts";
import { describe, expect, test } from "vitest";

const idsOf = (sessions) => sessions.map(({ sessionId }) => sessionId);

test("a session has every field", async () => {
  const session = claude("s1")
    .prompt("<system-reminder>Be brief.</system-reminder>Fix the\ncart total", { slug: "calm-otter" })
    .run("npm test", "ok")
    .reply("Fixed.")
    .turn(`Now document it ${"well ".repeat(40)}`)
    .turn("ok")
    .title("Cart total fix");
  const home = temporaryHome(session, session.agent("a1").turn("Look around"));
  expect(await (await home.refreshed()).sessions()).toEqual([
    {
      marker: RECALL_START,
      sessionId: "s1",
      provider: "claude",
      source: "claude",
      title: "Cart total fix",
      project: "shop",
      projectId: "/work/shop",
      cwd: "/work/shop",
      gitBranch: "main",
      filePath: home.at(session.path),
      sourceExists: true,
      automated: false,
      timestamp: "2026-03-01T10:00:00.000Z",
      lastMessageAt: "2026-03-01T10:00:09.000Z",
      mtime: expect.toSatisfy((time) => Math.abs(time - statSync(home.at(session.path)).mtimeMs) < 60_000),
      model: "claude-test",
      slug: "calm-otter",
      firstMessage: "Fix the cart total",
      lastMessage: `Now document it ${"well ".repeat(40)}`.slice(0, 120),
      turnCount: 3,
      status: "completed",
      state: "completed",
      transitions: [
        { state: "new", timestamp: "2026-03-01T10:00:00.000Z" },
        { state: "active", timestamp: "2026-03-01T10:00:00.000Z" },
        { state: "completed", timestamp: "2026-03-01T10:00:09.000Z" },
      ],
      resumed: false,
      forked: false,
      tags: [],
      parentSessionId: null,
      tokens: { input: 500, output: 50 },
    },
  ]);
});

describe("the title", () => {
  const titleOf = async (memory, id = "s1") => {
    await memory.refresh();
    return (await memory.context(id)).title;
  };

  test("is the user's own, else the client's, else the first prompt that says something", async () => {
    const session = claude("s1")
      .prompt("<command-name>/clear</command-name>")
      .turn("hi")
      .turn("Fix the cart");
    const home = temporaryHome(session);
    const memory = await home.open();
    expect(await titleOf(memory)).toBe("Fix the cart");
    home.save(session.title("Cart repair"));
    expect(await titleOf(memory)).toBe("Cart repair");
    home.save(session.raw({ type: "custom-title", customTitle: "Mine" }).title("Later guess"));
    expect(await titleOf(memory)).toBe("Mine");
  });

  test("follows Codex's list of names, which makes no session of its own", async () => {
    const names = ".codex/session_index.jsonl";
    const home = temporaryHome(codex("s1").turn("Fix the cart")).write(names, [
      { id: "s1", thread_name: "First name" },
      { id: "absent", thread_name: "Early name" },
    ]);
    const memory = await home.open();
    expect(await titleOf(memory)).toBe("First name");
    home.append(names, [{ id: "s1", thread_name: "Second name" }]);
    expect(await titleOf(memory)).toBe("Second name");
    expect(idsOf(await memory.sessions())).toEqual(["s1"]);
    await expect(memory.context("absent")).rejects.toMatchObject({ code: "session_not_found" });
    home.save(codex("absent").turn("Go"));
    expect(await titleOf(memory, "absent")).toBe("Early name");
  });

  test("follows Copilot's workspace file", async () => {
    const home = temporaryHome(copilot("s1").turn("Fix the cart"));
    const memory = await home.open();
    for (const name of ["First name", "Second name"]) {
      home.write(".copilot/session-state/s1/workspace.yaml", `id: s1\nname: ${name}\nuser_named: true\n`);
      expect(await titleOf(memory)).toBe(name);
    }
  });

  test("of a fork without one is its own first prompt", async () => {
    const parent = claude("parent").turn("Fix the cart");
    expect(await titleOf(await memoryOf(parent, parent.fork("s1").turn("Try cents instead")))).toBe(
      "Try cents instead",
    );
  });
});

describe("the status", () => {
  test.each([
    { session: claude("s1").prompt("Go"), status: "processing" },
    { session: claude("s1").prompt("Go").thinking("Hm"), status: "thinking" },
    { session: claude("s1").prompt("Go").call("c1", "Bash", {}), status: "tool_use" },
    { session: claude("s1").prompt("Go").run("ls", "a"), status: "processing" },
    { session: codex("s1").prompt("Go"), status: "processing" },
    {
      session: codex("s1").prompt("Go").item("function_call", { name: "shell", call_id: "c1" }),
      status: "tool_use",
    },
    { session: copilot("s1").prompt("Go"), status: "processing" },
  ])(
    "of $session.path is $status while it works, and idle once it has long been silent",
    async ({ session, status }) => {
      const home = temporaryHome(session);
      expect(await (await home.refreshed()).sessions()).toMatchObject([{ status, state: "active" }]);
      utimesSync(home.at(session.path), 1e9, 1e9);
      expect(await (await home.afresh()).sessions()).toMatchObject([{ status: "idle", state: "completed" }]);
    },
  );

  test.each(PROVIDERS)("of a $provider session that has answered is completed", async ({ start }) => {
    expect(await (await memoryOf(start("s1").turn("Go"))).sessions()).toMatchObject([
      { status: "completed" },
    ]);
  });
});

describe("the list", () => {
  async function threeSessions() {
    const sessions = [
      claude("old", { at: "2026-01-01T12:00:00Z" }).turn("Start").at("2026-03-01T12:00:00Z").turn("Resume"),
      codex("middle", { cwd: "/work/shop/api", at: "2026-02-01T12:00:00Z" }).turn("Start"),
      copilot("new", { cwd: process.cwd(), at: "2026-03-09T12:00:00Z" }).turn("Start"),
    ];
    const home = temporaryHome(...sessions, codex("unused"));
    for (const [n, { path }] of sessions.entries()) utimesSync(home.at(path), 1e9 + n, 1e9 + n);
    return home.refreshed();
  }

  test("has the last written first, and keeps to its filters", async () => {
    const memory = await threeSessions();
    for (const [options, want] of [
      [{}, ["new", "middle", "old"]],
      [{ limit: 2 }, ["new", "middle"]],
      [{ cwd: "/work/shop" }, ["middle", "old"]],
      [{ cwd: "." }, ["new"]],
      [{ project: "shop" }, ["middle", "old"]],
      [{ provider: ["claude", "copilot"] }, ["new", "old"]],
      [{ since: "2026-02-20" }, ["new", "old"]],
      [{ maxAge: "2d", now: "2026-03-10T12:00:00Z" }, ["new"]],
      [{ before: "2026-02-20" }, ["middle", "old"]],
      [{ since: "2026-01-20", before: "2026-02-20" }, ["middle"]],
    ])
      expect(idsOf(await memory.sessions(options)), JSON.stringify(options)).toEqual(want);
  });

  test("gives as current the newest of exactly one directory, or null", async () => {
    const memory = await threeSessions();
    expect(await memory.sessions({ current: true })).toMatchObject({ sessionId: "new" });
    expect(await memory.sessions({ current: true, cwd: "/work/shop" })).toMatchObject({ sessionId: "old" });
    expect(await memory.sessions({ current: true, cwd: "/work" })).toBeNull();
  });

  test("has twenty unless more are asked for", async () => {
    const memory = await memoryOf(...Array.from({ length: 120 }, (_, n) => claude(`s${n}`).turn("Start")));
    expect(await memory.sessions()).toHaveLength(20);
    expect(await memory.sessions({ limit: 110 })).toHaveLength(110);
  });
});
