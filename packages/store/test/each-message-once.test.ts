import { readFileSync } from "node:fs";
import { join } from "node:path";
import { RECALL_END, RECALL_START } from "@backtrail/schema";
import { filesIn, fixtures, memoryOf, temporaryHome } from "@backtrail/testing/home";
import { find, placesOf, portraitOf, promptsOf, sessionsWith } from "@backtrail/testing/results";
import { claude, codex, PROVIDERS } from "@backtrail/testing/transcripts";
import { describe, expect, test } from "vitest";

const tokensOf = async (memory) =>
  Object.fromEntries((await memory.sessions()).map(({ sessionId, tokens }) => [sessionId, tokens]));

describe("a prompt typed while the agent was busy", () => {
  const queued = { type: "queue-operation", operation: "enqueue", content: "use playwright" };
  const attachment = { type: "queued_command", prompt: "use playwright" };

  test.each([
    { carrier: "the queue alone", deliver: (session) => session, place: "s1/turn/0/userMessage" },
    {
      carrier: "the queue and an attachment",
      deliver: (session) => session.record("attachment", { attachment }),
      place: "s1/turn/0/userMessage",
    },
    {
      carrier: "the queue and a user record",
      deliver: (session) => session.prompt("use playwright"),
      place: "s1/turn/1/userMessage",
    },
  ])("is one prompt when $carrier hold it, even a refresh apart", async ({ deliver, place }) => {
    const session = claude("s1").turn("Write a test").raw(queued);
    const home = temporaryHome(session);
    const memory = await home.refreshed();
    home.save(deliver(session).reply("Will do."));
    await memory.refresh();
    expect(await placesOf(memory, "playwright", { kind: "prompt" })).toEqual([place]);
    expect(await portraitOf(memory, ["playwright"])).toEqual(
      await portraitOf(await home.afresh(), ["playwright"]),
    );
  });
});

describe("forks", () => {
  function family(isMarked = true) {
    const parent = claude("parent").turn("aardvark", "bison");
    const child = parent.fork("child", { isMarked, cwd: "/work/blog" }).turn("cheetah");
    const grandchild = child.fork("grandchild", { isMarked }).turn("dingo");
    return { parent, child, grandchild };
  }

  test.each([
    ["parent", "child", "grandchild"],
    ["grandchild", "child", "parent"],
    ["child", "grandchild", "parent"],
    ["grandchild", "parent", "child"],
  ])("leave hits and tokens with the earliest ancestor, arriving as %s, %s, %s", async (...order) => {
    for (const isMarked of [true, false]) {
      const sessions = family(isMarked);
      const home = temporaryHome();
      const memory = await home.open();
      for (const name of order) {
        home.save(sessions[name]);
        await memory.refresh();
        expect(await placesOf(memory, "aardvark")).toHaveLength(1);
      }
      expect(await placesOf(memory, "aardvark cheetah dingo")).toEqual([
        "child/turn/1/userMessage",
        "grandchild/turn/2/userMessage",
        "parent/turn/0/userMessage",
      ]);
      expect(Object.values(await tokensOf(memory))).toEqual(Array(3).fill({ input: 100, output: 10 }));
      expect((await memory.context("child")).branchedFrom).toEqual({ sessionId: "parent", turnIndex: 0 });
      expect((await memory.context("grandchild")).branchedFrom).toEqual({ sessionId: "child", turnIndex: 1 });
    }
  });

  test("keep their parent when a later copy of the same records names none", async () => {
    const parent = claude("parent").turn("aardvark", "bison");
    const child = parent.fork("child");
    child
      .raw(...parent.records.map((record) => ({ ...record, sessionId: "child", parentUuid: null })))
      .turn("cheetah");
    const memory = await memoryOf(parent, child);
    expect(await placesOf(memory, "aardvark bison")).toEqual([
      "parent/turn/0/assistantMessage",
      "parent/turn/0/userMessage",
    ]);
    expect(await memory.context("child")).toMatchObject({
      branchedFrom: { sessionId: "parent" },
      turns: [
        { userMessage: "aardvark", inherited: true, abandoned: false },
        { userMessage: "cheetah", inherited: false, abandoned: false },
      ],
    });
  });

  test("let a filter match any session that holds the message", async () => {
    const { parent, child } = family();
    const memory = await memoryOf(parent.turn("egret"), child);
    for (const filter of [{ session: "child" }, { project: "blog" }, { cwd: "/work/blog" }])
      expect(await placesOf(memory, "aardvark egret", filter)).toEqual(["parent/turn/0/userMessage"]);
  });

  test("keep a ref working after its message has moved to an ancestor", async () => {
    const { parent, child } = family();
    const home = temporaryHome(child);
    const memory = await home.refreshed();
    const [{ ref }] = await find(memory, "aardvark");
    home.save(parent);
    await memory.refresh();
    expect(await memory.context(ref)).toMatchObject({ userMessage: "aardvark", inherited: true });
  });

  test("are not two sessions that happen to say the same", async () => {
    const memory = await memoryOf(
      ...PROVIDERS.flatMap(({ provider, start }) => [1, 2].map((n) => start(provider + n).turn("aardvark"))),
    );
    expect(await sessionsWith(memory, "aardvark")).toHaveLength(6);
    expect((await memory.sessions()).map(({ parentSessionId }) => parentSessionId)).toEqual(
      Array(6).fill(null),
    );
  });

  test("count Codex's copied token events once, though the copies have new times", async () => {
    const count = (session, total) =>
      session.event("token_count", {
        info: {
          total_token_usage: { input_tokens: total },
          last_token_usage: { input_tokens: 100, output_tokens: 1 },
        },
      });
    const shared = (session) => count(count(session.turn("aardvark"), 100).turn("bison"), 200);
    const parent = shared(codex("parent"));
    const child = count(
      shared(codex("child", { at: "2026-03-05T10:00:00Z" }, { forked_from_id: "parent" })).turn("cheetah"),
      300,
    );
    const memory = await memoryOf(parent, child);
    expect(await tokensOf(memory)).toEqual({
      parent: { input: 200, output: 2 },
      child: { input: 100, output: 1 },
    });
    expect(await placesOf(memory, "aardvark cheetah", { since: "2026-03-04" })).toEqual([
      "child/turn/2/userMessage",
    ]);
  });
});

test("rows that a second compaction repeats are one turn, and none is abandoned", async () => {
  const session = claude("s1").turn("aardvark").compact("First summary").turn("bison");
  const repeated = session.records.slice(-2);
  session.turn("cheetah").raw(...repeated);
  session.head = repeated[1].uuid;
  const memory = await memoryOf(session.compact("Second summary").turn("dingo"));
  expect(await promptsOf(memory, "s1")).toEqual(["aardvark", "bison", "cheetah", "dingo"]);
  expect((await find(memory, "aardvark bison cheetah dingo")).map(({ abandoned }) => abandoned)).toEqual(
    Array(4).fill(false),
  );
});

test("a streamed reply counts its last usage and keeps every row, even a refresh apart", async () => {
  const row = (output_tokens) => ({ id: "msg_0123456789abcdef", usage: { input_tokens: 5, output_tokens } });
  const session = claude("s1").prompt("Go").reply("aardvark", row(9));
  const home = temporaryHome(session);
  const memory = await home.refreshed();
  home.save(session.reply("bison", row(9)).reply("cheetah", row(159)));
  await memory.refresh();
  expect(await tokensOf(memory)).toEqual({ s1: { input: 5, output: 159 } });
  expect((await memory.context("s1")).turns[0].assistantMessage).toBe("aardvark\n\nbison\n\ncheetah");
});

describe("a Codex rollout is one session", () => {
  test("after it moves to the archived sessions", async () => {
    const session = codex("s1").turn("aardvark");
    const home = temporaryHome(session);
    const memory = await home.refreshed();
    const moved = ".codex/archived_sessions/rollout-s1.jsonl";
    home.remove(session.path).write(moved, session.records);
    expect(await memory.refresh()).toMatchObject({ bytes: 0 });
    expect(await placesOf(memory, "aardvark")).toEqual(["s1/turn/0/userMessage"]);
    expect(await memory.sessions()).toMatchObject([{ filePath: home.at(moved), sourceExists: true }]);
  });

  test("while it is plain, both plain and compressed, and compressed", async () => {
    const { decompress } = await import("fzstd");
    const folder = join(fixtures, "codex", "home");
    const name = filesIn(folder).find((path) => path.endsWith(".zst"));
    const compressed = readFileSync(join(folder, name));
    const plain = join(".codex", name.replace(/\.zst$/, ""));
    const home = temporaryHome();
    const memory = await home.open();
    for (const step of [
      () => home.write(plain, Buffer.from(decompress(compressed))),
      () => home.write(`${plain}.zst`, compressed),
      () => home.remove(plain),
    ]) {
      step();
      await memory.refresh();
      expect(await placesOf(memory, "bisonzipped")).toHaveLength(1);
      expect(await memory.sessions()).toMatchObject([{ turnCount: 1, sourceExists: true }]);
    }
  });
});

test("a session that lies in two folders gives one hit", async () => {
  const session = claude("s1").turn("aardvark");
  const home = temporaryHome(session).write(".claude/projects/other/s1.jsonl", session.turn("bison").records);
  const memory = await home.refreshed();
  expect(await placesOf(memory, "aardvark bison")).toEqual([
    "s1/turn/0/userMessage",
    "s1/turn/1/userMessage",
  ]);
  expect(await tokensOf(memory)).toEqual({ s1: { input: 200, output: 20 } });
});

test("a session gives one hit after the machine's id has changed", async () => {
  const session = claude("s1").turn("aardvark");
  const home = temporaryHome(session);
  const memory = await home.refreshed();
  home.remove(".backtrail/machine.json").save(session.turn("bison"));
  await memory.index();
  expect(await placesOf(memory, "aardvark bison")).toEqual([
    "s1/turn/0/userMessage",
    "s1/turn/1/userMessage",
  ]);
  expect(await tokensOf(memory)).toEqual({ s1: { input: 200, output: 20 } });
});

describe.each(PROVIDERS)("what Backtrail showed to a $provider session", ({ start }) => {
  const original = () => claude("original").turn("The zorblax flag is the cause");

  test("is not found again as text, and the words around it are", async () => {
    const recalled = `aardvark\n${RECALL_START}\nThe zorblax flag is the cause\n${RECALL_END}\nbison`;
    const memory = await memoryOf(original(), start("later").prompt(recalled).run("recall", recalled));
    expect(await sessionsWith(memory, "zorblax")).toEqual(["original"]);
    for (const word of ["aardvark", "bison"]) expect(await sessionsWith(memory, word)).toEqual(["later"]);
  });

  test("is not found again as JSON", async () => {
    const home = temporaryHome(original());
    const memory = await home.refreshed();
    const later = start("later").prompt("Look it up");
    for (const value of [
      await memory.search("zorblax"),
      await memory.sessions(),
      await memory.context("original"),
      await memory.context("original", { turn: 0 }),
    ])
      later.run("recall", JSON.stringify(value, null, 2));
    home.save(later);
    await memory.refresh();
    expect(await sessionsWith(memory, "zorblax")).toEqual(["original"]);
  });
});
