import { appendFileSync, mkdirSync, symlinkSync } from "node:fs";
import { memoryOf, memoryOfCase, temporaryHome } from "@backtrail/testing/home";
import { runApart } from "@backtrail/testing/processes";
import { find, placesOf, portraitOf, promptsOf, sessionsWith } from "@backtrail/testing/results";
import { storedText } from "@backtrail/testing/stored";
import { claude, codex, jsonl, PROVIDERS } from "@backtrail/testing/transcripts";
import { describe, expect, test, vi } from "vitest";

describe.each(PROVIDERS)("in a $provider transcript", ({ start }) => {
  function around(middle: string | Buffer) {
    const session = start("s1").turn("aardvark");
    const home = temporaryHome(session);
    const before = session.records.length;
    return home
      .append(session.path, middle)
      .append(session.path, session.turn("bison").records.slice(before));
  }

  test.each([
    { damage: "a cut line", line: '{"type":"user","message":{"cont\n' },
    { damage: "a run of zero bytes", line: `${"\0".repeat(4096)}\n` },
    { damage: "a line that is not UTF-8", line: Buffer.from([0xff, 0xfe, 0x80, 0x0a]) },
    { damage: "JSON that is no record", line: "[1, 2]\n" },
  ])("$damage costs that line only, and is counted", async ({ line }) => {
    const memory = await around(line).refreshed();
    expect(await promptsOf(memory, "s1")).toEqual(["aardvark", "bison"]);
    expect(await placesOf(memory, "aardvark bison")).toEqual([
      "s1/turn/0/userMessage",
      "s1/turn/1/userMessage",
    ]);
    expect((await memory.indexStats()).skipped).toEqual({ "invalid-json": 1 });
    expect((await memory.search("bison")).coverage.skipped).toEqual({ "invalid-json": 1 });
  });

  test.each([
    { damage: "half a record before", join: (a, b) => `${a}\n${b.slice(0, 70)}${b}\n` },
    { damage: "zero bytes before", join: (a, b) => `${a}\n${"\0".repeat(300)}${b}\n` },
    { damage: "zero bytes between", join: (a, b) => `${a}${"\0".repeat(300)}${b}\n` },
    { damage: "no newline between", join: (a, b) => `${a}${b}\n` },
    { damage: "half a record after, at the end of the file", join: (a, b) => `${a}\n${b}${a.slice(0, 70)}` },
  ])("$damage loses no whole record, also when only the archive is left", async ({ join }) => {
    const session = start("s1").turn("aardvark").prompt("bison");
    const lines = session.records.map((record) => JSON.stringify(record));
    const at = lines.findLastIndex((line) => line.includes("bison"));
    const [a, b] = lines.slice(at - 1);
    const home = temporaryHome().write(session.path, jsonl(session.records.slice(0, at - 1)) + join(a, b));
    const memory = await home.refreshed();
    home.remove(session.path);
    await memory.indexRebuild();
    expect(await promptsOf(memory, "s1")).toEqual(["aardvark", "bison"]);
    expect(await find(memory, "bison")).toMatchObject([{ snippet: "bison", kind: "prompt" }]);
  });

  test("records of an unknown type are counted under one reason, without a warning", async () => {
    const memory = await around(jsonl(Array(3).fill({ type: "hologram", data: {}, payload: {} }))).open();
    expect((await memory.refresh()).warnings).toEqual([]);
    expect(await promptsOf(memory, "s1")).toEqual(["aardvark", "bison"]);
    expect((await memory.indexStats()).skipped).toEqual({ "unknown-record:hologram": 3 });
  });

  test("a byte order mark and CRLF line ends change nothing", async () => {
    const session = start("s1").turn("aardvark").turn("bison");
    const text = `\ufeff${jsonl(session.records).replaceAll("\n", "\r\n")}`;
    const memory = await temporaryHome().write(session.path, text).refreshed();
    expect(await memory.sessions()).toMatchObject([
      { cwd: "/work/shop", firstMessage: "aardvark", turnCount: 2 },
    ]);
    expect(await find(memory, "aardvark")).toMatchObject([{ snippet: "aardvark" }]);
    expect((await memory.indexStats()).skipped).toEqual({});
  });

  test("a Unicode line separator does not end a record", async () => {
    const memory = await memoryOf(start("s1").turn("aardvark\u2028bison\u2029cheetah"));
    expect(await placesOf(memory, "cheetah")).toEqual(["s1/turn/0/userMessage"]);
    expect(await promptsOf(memory, "s1")).toEqual(["aardvark\u2028bison\u2029cheetah"]);
  });

  test("half a surrogate pair becomes a replacement character", async () => {
    const memory = await memoryOf(start("s1").prompt("Go").run("cat", "aardvark \ud83d"));
    const [hit] = await find(memory, "aardvark");
    expect(hit.snippet).toBe("aardvark \ufffd");
    expect((await memory.context(hit.ref)).contentBlocks[0].toolCalls[0].result).toBe("aardvark \ufffd");
  });

  test("half a line waits for its rest, and then appears once", async () => {
    const session = start("s1").turn("aardvark").turn("bison");
    const text = jsonl(session.records);
    const middle = text.indexOf("bison") + 3;
    const home = temporaryHome().write(session.path, text.slice(0, middle));
    const memory = await home.refreshed();
    expect(await promptsOf(memory, "s1")).toEqual(["aardvark"]);

    home.append(session.path, text.slice(middle));
    await memory.refresh();
    expect(await placesOf(memory, "bison")).toEqual(["s1/turn/1/userMessage"]);
    expect((await memory.indexStats()).skipped).toEqual({});
    expect(await portraitOf(memory, ["bison"])).toEqual(await portraitOf(await home.afresh(), ["bison"]));
  });
});

test("the whole records after a killed client's half records are found", async () => {
  const memory = await memoryOfCase("torn-line");
  expect(await find(memory, "pelican")).toMatchObject([{ snippet: "stop, skip the pelican table" }]);
  expect(await find(memory, "walrus")).toMatchObject([{ snippet: "The walrus feed is stale." }]);
  expect((await memory.indexStats()).skipped).toEqual({ "invalid-json": 2 });
});

test("a record on a damaged line is forgotten in a fork too, and a forgotten text in it is masked", async () => {
  const parent = claude("parent").turn("aardvark").turn("bison");
  const fork = parent.fork("fork").turn("cheetah dingo");
  const torn = jsonl(fork.records).replace(/^.*(?:bison|cheetah).*$/gm, (line) => line.slice(0, 30) + line);
  const home = temporaryHome(parent).write(fork.path, torn);
  const memory = await home.refreshed();
  expect(storedText(home)).toMatch(/cheetah/);
  await memory.forget({ session: "parent", yes: true });
  await memory.forget({ text: "cheetah", yes: true });
  expect(storedText(home)).not.toMatch(/bison|cheetah/);
  expect(await sessionsWith(memory, "dingo")).toEqual(["fork"]);
});

test("a progress tick is dropped quietly, and its line is kept", async () => {
  const session = claude("s1")
    .prompt("aardvark")
    .raw({ type: "progress", data: { type: "bash_progress" } });
  const home = temporaryHome(session);
  const memory = await home.refreshed();
  home.remove(".claude");
  expect(await sessionsWith(memory, "aardvark")).toEqual(["s1"]);
  expect((await memory.indexStats()).skipped).toEqual({});
  expect((await memory.context("backtrail://s1#main.g0.l1")).record).toContain("bash_progress");
});

test.each(["", "x"])("no cut falls inside an emoji that follows %j", async (shift) => {
  const emoji = `${shift}${"😀".repeat(6000)}`;
  const text = `${emoji} aardvark ${emoji}`;
  const memory = await memoryOf(claude("s1").prompt(text).run("cat", text).compact(text).turn("Go on"));
  const shown = JSON.stringify(await portraitOf(memory, ["aardvark"]));
  expect(shown).toContain("😀 aardvark");
  expect(shown).not.toMatch(/\\ud[89a-f]|\ufffd/);
});

test("a tool input that is nested too deeply to be written out can still be opened", async () => {
  const session = claude("s1").prompt("Go").call("c1", "Write", { text: "aardvark", deep: "DEEP" });
  const text = jsonl(session.records).replace('"DEEP"', "[".repeat(50_000) + "]".repeat(50_000));
  const memory = await temporaryHome().write(session.path, text).refreshed();
  const turn = await memory.context((await find(memory, "aardvark"))[0].ref);
  expect(JSON.stringify(turn)).toContain("[nested too deeply]");
});

test("empty files, stray files and broken links are passed over", async () => {
  const home = temporaryHome(claude("s1").turn("aardvark"))
    .write(".claude/projects/p/empty.jsonl", "")
    .write(".claude/projects/p/.DS_Store", "junk")
    .write(".codex/sessions/empty.jsonl", "")
    .write(".copilot", "a file where a folder belongs");
  mkdirSync(home.at(".claude/projects/p/folder.jsonl"));
  symlinkSync("nowhere", home.at(".claude/projects/p/dangling.jsonl"));
  symlinkSync(home.at(".codex/sessions"), home.at(".codex/sessions/loop"), "junction");
  const memory = await home.open();
  expect((await memory.refresh()).warnings).toEqual([]);
  expect(await memory.sessions()).toMatchObject([{ sessionId: "s1" }]);
});

test("a file that cannot be read is reported once and then by doctor, and is tried again when it changes", async () => {
  const broken = codex("s2").turn("bison");
  const home = temporaryHome(claude("s1").turn("aardvark")).write(`${broken.path}.zst`, "not Zstandard");
  const memory = await home.open();
  const named = expect.stringContaining(home.at(`${broken.path}.zst`));
  const findings = async () => (await memory.doctor()).checks.map(({ message }) => message);
  expect((await memory.refresh()).warnings).toEqual([named]);
  // A folder that changed a moment ago is looked at once more.
  await vi.waitFor(async () =>
    expect(await memory.refresh()).toMatchObject({ status: "fresh", warnings: [] }),
  );
  home.save(claude("s1").turn("aardvark").turn("cheetah"));
  expect(await memory.refresh()).toMatchObject({ status: "updated", warnings: [] });
  expect(await findings()).toContainEqual(named);
  expect((await memory.indexStats()).skipped).toEqual({ unreadable: 1 });

  home.remove(`${broken.path}.zst`).save(broken);
  expect((await memory.refresh()).warnings).toEqual([]);
  expect(await sessionsWith(memory, "aardvark bison")).toEqual(["s1", "s2"]);
  expect(await findings()).not.toContainEqual(named);
  expect((await memory.indexStats()).skipped).toEqual({});
});

test("a result of 22 MB is indexed up to 8 MiB and marked as cut, and opens whole", async () => {
  const filler = (megabytes: number) => "served in time\n".repeat((megabytes * 1e6) / 15);
  const output = `${filler(8)}bison ${filler(14)}cheetah`;
  const home = temporaryHome(claude("s1").prompt("aardvark").run("cat log", output).reply("dingo"));
  runApart(home, [["refresh"]]);
  const memory = await home.open();
  expect((await find(memory, "aardvark bison cheetah dingo")).map(({ kind }) => kind).sort()).toEqual([
    "prompt",
    "reply",
    "toolResult",
  ]);
  expect(await memory.search("cheetah")).toMatchObject({ totalHits: 0, coverage: { cut: 1 } });
  const turn = await memory.context("s1", { turn: 0, full: true });
  expect(turn.contentBlocks[0].toolCalls[0].result.length).toBe(output.length);
});

test("a line too long for any string is skipped and reported, without being held in memory", async () => {
  const session = codex("s1").turn("aardvark");
  const before = session.records.length;
  const home = temporaryHome(session).append(session.path, '{"type":"event_msg","payload":{"message":"');
  const mebibyte = Buffer.alloc(2 ** 20, "x");
  for (let written = 0; written < 516; written++) appendFileSync(home.at(session.path), mebibyte);
  home.append(session.path, '"}}\n').append(session.path, session.turn("bison").records.slice(before));

  expect(runApart(home, [["refresh"]]).peakBytes).toBeLessThan(256 * 2 ** 20);
  const memory = await home.open();
  expect(await placesOf(memory, "aardvark bison")).toEqual([
    "s1/turn/0/userMessage",
    "s1/turn/1/userMessage",
  ]);
  expect((await memory.indexStats()).skipped).toEqual({ "oversized-line": 1 });
  home.remove(".codex");
  expect((await memory.indexRebuild()).stats.skipped).toEqual({ "oversized-line": 1 });
});
