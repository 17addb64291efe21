import { readFileSync, statSync, truncateSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { tryLock } from "@backtrail/store";
import { filesIn, type Home, temporaryHome } from "@backtrail/testing/home";
import { runApart } from "@backtrail/testing/processes";
import { find, placesOf, portraitOf, sessionsWith } from "@backtrail/testing/results";
import { claude, codex, copilot, jsonl, PROVIDERS } from "@backtrail/testing/transcripts";
import { describe, expect, onTestFinished, test } from "vitest";
import { PLAIN } from "../src/operations/index.js";

const INDEX = ".backtrail/index/index.db";

/** Eight sessions, of which `s7` was written last. */
function eightSessions() {
  const sessions = Array.from({ length: 8 }, (_, n) =>
    PROVIDERS[n % 3].start(`s${n}`).turn(`aardvark number ${n}`),
  );
  const home = temporaryHome(...sessions);
  for (const [n, { path }] of sessions.entries()) utimesSync(home.at(path), 1e9 + n, 1e9 + n);
  return { home, sessions, ids: sessions.map(({ id }) => id) };
}

const archiveFileOf = (home: Home) => join(home.data, "archive", filesIn(join(home.data, "archive"))[0]);

describe("a refresh", () => {
  test.each(PROVIDERS)("reads only the new bytes of a $provider transcript", async ({ start }) => {
    const session = start("s1").turn("aardvark");
    const home = temporaryHome(session, start("s2").turn("cheetah"));
    const memory = await home.refreshed();
    const before = session.records.length;
    const added = jsonl(session.turn("bison").records.slice(before));
    home.append(session.path, added);
    expect(await memory.refresh()).toMatchObject({ status: "updated", sessions: 1, bytes: added.length });
    expect(await placesOf(memory, "bison")).toEqual(["s1/turn/1/userMessage"]);
    expect(await memory.refresh()).toMatchObject({ sessions: 0, bytes: 0 });
  });

  test("takes the newest sessions first, and reports its progress", async () => {
    const { home, sessions } = eightSessions();
    const reports = [];
    const { bytes } = await (await home.open()).refresh({ onProgress: (progress) => reports.push(progress) });
    expect(reports.map(({ path }) => path)).toEqual(sessions.map(({ path }) => home.at(path)).reverse());
    expect(reports.at(-1)).toMatchObject({ phase: "indexing", done: bytes, total: bytes });
  });

  test("keeps what it had when it is aborted, says that more is missing, and goes on from there", async () => {
    const { home, sessions, ids } = eightSessions();
    const memory = await home.open();
    const controller = new AbortController();
    const onProgress = ({ path }) => path === home.at(sessions[5].path) && controller.abort();
    await expect(memory.refresh({ onProgress, signal: controller.signal })).rejects.toMatchObject({
      name: "AbortError",
    });
    expect(await sessionsWith(memory, "aardvark")).toEqual(ids.slice(5));
    expect((await memory.search("aardvark")).coverage.stale).toBe(true);

    const rest = sessions.slice(0, 5).flatMap(({ records }) => records);
    expect(await memory.refresh()).toMatchObject({ bytes: jsonl(rest).length });
    expect(await portraitOf(memory, ["aardvark"])).toEqual(
      await portraitOf(await home.afresh(), ["aardvark"]),
    );
  });

  test("finds a client that is installed later", async () => {
    const home = temporaryHome();
    const memory = await home.refreshed();
    expect(await memory.search("aardvark")).toMatchObject({ results: [], coverage: { stale: false } });
    home.save(copilot("s1").turn("aardvark"));
    await memory.refresh();
    expect(await sessionsWith(memory, "aardvark")).toEqual(["s1"]);
  });

  test("happens only when asked for, and a search says when none has", async () => {
    const memory = await temporaryHome(claude("s1").turn("aardvark")).open();
    expect(await memory.search("aardvark")).toMatchObject({ results: [], coverage: { stale: true } });
  });

  test("leaves the clients' files as they are", async () => {
    const home = temporaryHome().copyCorpus("claude-code");
    const look = () =>
      filesIn(home.at(".claude")).map((path) => [path, statSync(home.at(`.claude/${path}`)).mtimeMs]);
    const before = look();
    await (await home.open()).index();
    expect(look()).toEqual(before);
  });
});

describe.each(PROVIDERS)("when a $provider transcript is rewritten", ({ start }) => {
  async function rewound(...prompts: string[]) {
    const session = start("s1").turn("aardvark");
    const [kept, head] = [session.records.length, session.head];
    const home = temporaryHome(session.turn("bison", "egret"));
    const memory = await home.refreshed();
    const [{ ref }] = await find(memory, "bison");
    session.records.length = kept;
    session.head = head;
    for (const prompt of prompts) session.turn(prompt);
    home.save(session);
    await memory.refresh();
    return { home, memory, ref, session };
  }
  const outline = async (memory) =>
    (await memory.context("s1")).turns.map(({ userMessage, abandoned }) => [userMessage, abandoned]);

  test.each([
    { size: "shorter", prompts: [] },
    { size: "as long", prompts: ["dingo"] },
    { size: "longer", prompts: ["dingo", "ferret"] },
  ])("$size, the turns that vanished stay as abandoned, and the rest appears once", async ({ prompts }) => {
    const { home, memory, ref } = await rewound(...prompts);
    expect(await outline(memory)).toEqual([
      ["aardvark", false],
      ["bison", true],
      ...prompts.map((text) => [text, false]),
    ]);
    expect(await placesOf(memory, "aardvark")).toEqual(["s1/turn/0/userMessage"]);
    expect(await find(memory, "bison")).toMatchObject([{ ref, abandoned: true }]);
    expect(await memory.context(ref)).toMatchObject({ userMessage: "bison", abandoned: true });

    const queries = ["aardvark bison dingo egret ferret"];
    const before = await portraitOf(memory, queries);
    home.remove(".backtrail/index");
    await memory.refresh();
    expect(await portraitOf(memory, queries)).toEqual(before);
  });

  test("it can grow again", async () => {
    const { home, memory, session } = await rewound();
    home.save(session.turn("dingo"));
    await memory.refresh();
    expect(await outline(memory)).toEqual([
      ["aardvark", false],
      ["bison", true],
      ["dingo", false],
    ]);
  });

  test("to nothing, nothing is lost", async () => {
    const { home, memory, session } = await rewound();
    home.write(session.path, "");
    await memory.refresh();
    expect(await placesOf(memory, "aardvark bison")).toHaveLength(2);
  });
});

describe("history outlives the clients' clean-up", () => {
  test.each([
    {
      trouble: "a rebuild",
      cause: async (_, memory) => expect((await memory.indexRebuild()).stats.indexedSessions).toBe(8),
    },
    { trouble: "the loss of the index", cause: (home) => home.remove(".backtrail/index") },
    {
      trouble: "an index of another version",
      cause: (home) => patch(home.at(INDEX), 60, Buffer.from([0, 0, 99, 0])),
    },
    { trouble: "an index that is no database", cause: (home) => home.write(INDEX, "x".repeat(9000)) },
    { trouble: "an index that is cut short", cause: (home) => truncateSync(home.at(INDEX), 20_000) },
  ])("and $trouble", async ({ cause }) => {
    const { home, sessions, ids } = eightSessions();
    runApart(home, [["refresh"]]);
    home.remove(...sessions.slice(0, 6).map(({ path }) => path));
    const memory = await home.open();
    await cause(home, memory);
    await memory.refresh();
    expect(await sessionsWith(memory, "aardvark")).toEqual(ids);
    expect((await memory.sessions()).map(({ sourceExists }) => sourceExists)).toEqual([
      true,
      true,
      ...Array(6).fill(false),
    ]);
  });
});

function patch(path: string, offset: number, bytes: Buffer) {
  const content = readFileSync(path);
  bytes.copy(content, offset);
  writeFileSync(path, content);
}

describe("damage to the data folder", () => {
  test.each(["state/writer.lock", "machine.json"])("in %s stops nothing", async (file) => {
    const home = temporaryHome(claude("s1").turn("aardvark")).write(`.backtrail/${file}`, "x".repeat(9000));
    expect(await sessionsWith(await home.refreshed(), "aardvark")).toEqual(["s1"]);
  });

  test("such as a file in its place is named with the remedy", async () => {
    const home = temporaryHome(claude("s1").turn("aardvark")).write(".backtrail", "x");
    await expect(home.refreshed()).rejects.toMatchObject({
      code: "read_only",
      message: expect.stringContaining(home.data),
    });
  });

  test("in the index is mended by a refresh", async () => {
    const home = temporaryHome(claude("s1").turn("aardvark")).write(INDEX, "x".repeat(9000));
    const memory = await home.open();
    expect((await memory.refresh()).warnings).toEqual([expect.stringContaining("damaged")]);
    expect(await sessionsWith(memory, "aardvark")).toEqual(["s1"]);
  });

  test("in the index is mended once by the reads that meet it", async () => {
    const home = temporaryHome(claude("s1").turn("aardvark")).write(INDEX, "x".repeat(9000));
    const memory = await home.open();
    const [found, { warnings }] = await Promise.all([
      sessionsWith(memory, "aardvark"),
      memory.perform({ operation: "sessions" }),
    ]);
    expect(found).toEqual(["s1"]);
    expect(warnings).toEqual(["The index was damaged, and has been rebuilt."]);
  });

  test.each([
    {
      damage: "an archive that lost its tail",
      cause: (file) => truncateSync(file, statSync(file).size - 20),
    },
    { damage: "an archive that lost everything", cause: (file) => truncateSync(file, 0) },
  ])("such as $damage is mended from the client's file", async ({ cause }) => {
    const home = temporaryHome(codex("s1").turn("aardvark"));
    const memory = await home.refreshed();
    cause(archiveFileOf(home));
    expect((await memory.search("aardvark")).coverage.notices).toEqual([
      expect.stringContaining("damaged or missing"),
    ]);
    await memory.index();
    expect(await find(memory, "aardvark")).toMatchObject([{ snippet: "aardvark" }]);
  });

  test.each([
    { source: "gone", lost: ["bison"] },
    { source: "still there", lost: [] },
  ])("in the middle of an archive file costs $lost when the source is $source", async ({ source, lost }) => {
    const session = claude("s1").turn("aardvark");
    const home = temporaryHome(session);
    const memory = await home.refreshed();
    home.save(session.turn("bison"));
    await memory.refresh();
    const end = statSync(archiveFileOf(home)).size;
    home.save(session.turn("cheetah"));
    await memory.refresh();
    patch(archiveFileOf(home), end - 30, Buffer.from("damage"));
    if (source === "gone") home.remove(".claude");

    expect((await memory.indexRebuild()).stats.skipped).toEqual({ "damaged-frame": 1 });
    const words = ["aardvark", "bison", "cheetah"];
    const found = await find(memory, words.join(" "));
    expect(found.map(({ snippet }) => snippet).sort()).toEqual(words.filter((word) => !lost.includes(word)));
  });
});

describe("beside another writer", () => {
  async function behindWriter() {
    const session = claude("s1").turn("aardvark");
    const home = temporaryHome(session);
    const memory = await home.refreshed();
    home.save(session.turn("bison"));
    const release = tryLock(join(home.data, "state", "writer.lock"));
    return { memory, release };
  }

  test("a search answers from what is there, and says so", async () => {
    const { memory, release } = await behindWriter();
    expect(await memory.refresh()).toMatchObject({ status: "busy" });
    expect(await memory.search("aardvark bison")).toMatchObject({
      totalHits: 1,
      coverage: { stale: true, notices: [expect.stringContaining("Another process")] },
    });
    release();
    await memory.refresh();
    expect(await memory.search("aardvark bison")).toMatchObject({ totalHits: 2, coverage: { stale: false } });
  });

  test("a search during the first index does not say that there is no history", async () => {
    const home = temporaryHome(claude("s1").turn("aardvark")).write(".backtrail/state/writer.lock", "");
    const memory = await home.open();
    const release = tryLock(join(home.data, "state", "writer.lock"));
    const reply = await memory.perform({ operation: "search", operands: ["aardvark"], refresh: true });
    release();
    expect(reply.text({ style: PLAIN, columns: 100, option: (name) => name })).toContain(
      "Nothing is indexed yet.",
    );
  });

  test("index waits its turn", async () => {
    const { memory, release } = await behindWriter();
    setTimeout(release, 150);
    expect((await memory.index()).refresh.status).toBe("updated");
    expect(await placesOf(memory, "bison")).toHaveLength(1);
  });

  test("a wait can be aborted", async () => {
    const { memory, release } = await behindWriter();
    onTestFinished(release);
    await expect(memory.indexRebuild({ signal: AbortSignal.timeout(50) })).rejects.toMatchObject({
      name: "TimeoutError",
    });
    expect(await placesOf(memory, "aardvark")).toHaveLength(1);
  });

  test("an open memory sees what the other one indexed or rebuilt", async () => {
    const session = claude("s1").turn("aardvark");
    const home = temporaryHome(session);
    const [reader, writer] = [await home.refreshed(), await home.open()];
    home.save(session.turn("bison"));
    await writer.refresh();
    expect(await placesOf(reader, "bison")).toHaveLength(1);
    home.save(session.turn("cheetah"));
    await writer.indexRebuild();
    expect(await placesOf(reader, "cheetah")).toHaveLength(1);
    await writer.close();
    home.save(session.turn("dingo"));
    await reader.refresh();
    expect(await placesOf(await home.open(), "aardvark bison cheetah dingo")).toHaveLength(4);
  });
});

test("index stats count files, sessions, sub-agents, events and bytes, and remember the builds", async () => {
  const session = claude("s1").turn("aardvark");
  const transcripts = [session, session.agent("a1").turn("bison"), codex("s2").turn("cheetah")];
  const home = temporaryHome(...transcripts).write(".backtrail/events/own.jsonl", [
    { type: "custom_deploy", summary: "Shipped" },
  ]);
  const memory = await home.open();
  expect(await memory.indexStats()).toMatchObject({
    indexedSessions: 0,
    lastFullBuild: null,
    lastUpdate: null,
  });

  const { refresh, ...stats } = await memory.index();
  expect(stats).toMatchObject({
    dbPath: home.at(INDEX),
    indexedFiles: 3,
    indexedSessions: 2,
    indexedSubagents: 1,
    indexedEvents: 1,
    totalRows: 7,
    sourceBytes: jsonl(transcripts.flatMap(({ records }) => records)).length,
  });
  expect(refresh.bytes).toBe(stats.sourceBytes);
  expect(Math.min(stats.dbSizeBytes, stats.archiveSizeBytes)).toBeGreaterThan(0);

  home.save(session.turn("dingo"));
  await memory.refresh();
  const later = await (await home.open()).indexStats();
  expect(later.lastFullBuild).toBe(stats.lastFullBuild);
  expect(later.lastUpdate > stats.lastUpdate).toBe(true);
  expect((await memory.indexRebuild()).stats.lastFullBuild > later.lastUpdate).toBe(true);
});

test("a closed memory says so", async () => {
  const memory = await temporaryHome().refreshed();
  await memory.close();
  for (const call of [memory.search("aardvark"), memory.refresh(), memory.indexRebuild()])
    await expect(call).rejects.toMatchObject({ code: "closed" });
});
