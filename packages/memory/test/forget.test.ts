import { appendFileSync, existsSync, linkSync, readFileSync, symlinkSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { appendEvent } from "@backtrail/schema/log";
import { fileIn, filesWith, hashesOf, idsOf, MASK, truthOf } from "@backtrail/testing/data-folder";
import { temporaryEmbedder } from "@backtrail/testing/embedder";
import { startFakeQdrant } from "@backtrail/testing/fake-qdrant";
import { filesIn, temporaryHome } from "@backtrail/testing/home";
import { promptsOf, sessionsWith } from "@backtrail/testing/results";
import { claude, codex, PROVIDERS } from "@backtrail/testing/transcripts";
import { describe, expect, onTestFinished, test } from "vitest";

const SECRET = "plumquartz";
const note = (home, summary: string, fields = {}) =>
  appendEvent({ type: "custom_note", summary, ...fields }, { env: home.env });
const notesOf = async (memory) =>
  (await memory.events({ type: "custom_note", limit: Infinity })).map(({ summary }) => summary).sort();

describe("forgetting a text", () => {
  test.each(PROVIDERS)(
    "masks it in $provider's history for good, and keeps its neighbours",
    async ({ start }) => {
      const session = start("s1").turn(`the walrus knows ${SECRET}`).run(`echo "${SECRET}"`, `${SECRET}\n`);
      const home = temporaryHome(session, start("s2").turn("unrelated"));
      await note(home, `heron ${SECRET}`);
      const memory = await home.refreshed();
      await memory.graphSearch("walrus");
      expect(filesWith(home.data, SECRET)).toContain(join("index", "activity.db"));

      expect(await memory.forget({ text: SECRET })).toMatchObject({
        status: "forgotten",
        maskedSessions: ["s1"],
        maskedEvents: 1,
        remaining: [],
        clientFiles: [home.at(session.path)],
      });
      expect(filesWith(home.data, SECRET)).toEqual([]);
      expect(await sessionsWith(memory, "walrus")).toEqual(["s1"]);

      const escaped = JSON.stringify(start("s3").turn(SECRET).records).replaceAll("plum", "\\u0070lum");
      home
        .save(session.turn(`again ${SECRET}`))
        .write(
          start("s3").path,
          escaped.slice(1, -1).replace(/\},\{(?="(?:type|timestamp)":"(?!\w*text))/g, "}\n{"),
        );
      await note(home, `egret ${SECRET}`);
      await memory.refresh();
      expect(await promptsOf(memory, "s1")).toEqual([`the walrus knows ${MASK}`, `again ${MASK}`]);
      expect(await promptsOf(memory, "s3")).toEqual([MASK]);
      home.remove(".backtrail/archive");
      await memory.indexRebuild();
      expect(filesWith(home.data, "lumquartz")).toEqual([]);
      expect(await notesOf(memory)).toEqual([`egret ${MASK}`, `heron ${MASK}`]);
    },
  );

  test("breaks no later record in whose format it turns up", async () => {
    const home = temporaryHome(claude("s1").turn("the payload of 2031-05-06"));
    const memory = await home.open();
    for (const text of ["payload", "2031-05-06"]) await memory.forget({ text });
    await home.save(codex("s2", { at: "2031-05-06" }).turn("a payload on 2031-05-06")).refreshed();
    const { turns } = await memory.context("s2");
    expect(turns).toMatchObject([
      { userMessage: `a ${MASK} on ${MASK}`, timestamp: expect.stringMatching(/^2031-05-06/) },
    ]);
  });

  test("keeps it out of an index in memory, which reads the clients' files", async () => {
    const home = temporaryHome(claude("s1").turn(`walrus ${SECRET}`));
    await (await home.open()).forget({ text: SECRET });
    const memory = await home.remove(".backtrail/archive").refreshed({ ephemeral: true });
    expect(await promptsOf(memory, "s1")).toEqual([`walrus ${MASK}`]);
    expect(await sessionsWith(memory, SECRET)).toEqual([]);
  });

  test("reaches state, side files, the wiki, damaged frames and unfinished appends", async () => {
    const session = claude("s1").turn(
      "Which cache?",
      `We decided to use ${SECRET}_cache instead of Redis because it is simpler.`,
    );
    const home = temporaryHome(session, claude("s2").turn("other"))
      .write(`${session.folder}/tool-results/out.txt`, `spilled ${SECRET}`)
      .write(".backtrail/state/usage.jsonl", [
        { version: 1, asked: SECRET },
        { version: 1, asked: "kept" },
      ])
      .write(".backtrail/state/hooks.log", `2026-01-01T00:00:00Z claude - failed on ${SECRET}\n`)
      .write(".backtrail/events/own.jsonl", [{ type: "custom_note", summary: SECRET }]);
    const memory = await home.refreshed();
    await memory.wikiBuild();
    home.write(".backtrail/wiki/topics/mine.md", `# Mine\n\nI wrote ${SECRET} myself.\n`);
    appendFileSync(fileIn(home.data, "s1/main.bta"), `damage that holds ${SECRET}`);
    appendFileSync(
      fileIn(home.data, "s2/main.bta"),
      Buffer.concat([Buffer.from("BTFR"), Buffer.alloc(12, 1), Buffer.from(SECRET)]),
    );
    expect(filesWith(home.data, SECRET)).toContainEqual(expect.stringMatching(/^wiki.(?!topics.mine)/));

    expect((await memory.forget({ text: SECRET })).remaining).toEqual([]);
    expect(filesWith(home.data, SECRET)).toEqual([]);
    expect(filesWith(home.data, '"kept"')).toEqual([join("state", "usage.jsonl")]);
    expect(filesWith(home.data, `I wrote ${MASK} myself`)).toContain(join("wiki", "topics", "mine.md"));
  });

  test("says where it could not remove it", async () => {
    const home = temporaryHome()
      .configure({ aliases: { [SECRET]: ["shop"] } })
      .write("theirs.jsonl", [{ type: "custom_note", summary: SECRET }]);
    await note(home, "first");
    symlinkSync(home.at("theirs.jsonl"), join(home.data, "events", "linked.jsonl"));
    const memory = await home.open();
    const { remaining } = await memory.forget({ text: SECRET });
    expect(remaining).toEqual([join(home.data, "config.json"), join(home.data, "events", "linked.jsonl")]);
    expect(await notesOf(memory)).toEqual([MASK, "first"]);
  });

  test.each([
    { options: { text: "message" }, code: "too_general" },
    { options: { text: "2026-03" }, code: "too_general" },
    { options: { text: "ab" }, code: "invalid_argument" },
    { options: { text: "forgotten" }, code: "invalid_argument" },
    { options: {}, code: "invalid_argument" },
    { options: { text: SECRET, session: "s1" }, code: "invalid_argument" },
    { options: { before: "2999-01-01" }, code: "invalid_argument" },
    { options: { session: "s" }, code: "ambiguous_session" },
    { options: { session: "nope" }, code: "session_not_found" },
    { options: { project: "nope" }, code: "project_not_found" },
  ])("refuses $options, and changes nothing", async ({ options, code }) => {
    const home = temporaryHome(claude("s1").turn("one"), claude("s2").turn("two"));
    const memory = await home.refreshed();
    const before = hashesOf(...truthOf(home));
    await expect(memory.forget(options)).rejects.toMatchObject({ code });
    expect(hashesOf(...truthOf(home))).toEqual(before);
  });

  test("a dry run and a declined question change nothing", async () => {
    const home = temporaryHome(claude("s1").turn(SECRET));
    const memory = await home.refreshed();
    const before = hashesOf(...truthOf(home));
    expect(await memory.forget({ text: SECRET, dryRun: true })).toMatchObject({
      status: "preview",
      maskedSessions: ["s1"],
    });
    expect(
      await memory.forget({ session: "s1", confirm: ({ sessions }) => sessions.length === 0 }),
    ).toMatchObject({ status: "declined" });
    expect(hashesOf(...truthOf(home))).toEqual(before);
  });
});

describe("forgetting sessions", () => {
  test("removes a session with its sub-agents, events, state and claims, and it stays out", async () => {
    const session = claude("gone-1234").turn(
      "Which cache?",
      `We decided to use ${SECRET} instead of Redis because it is simpler.`,
    );
    const home = temporaryHome(session, session.agent("a1").turn(SECRET), claude("kept").turn("walrus"))
      .write(".backtrail/state/usage.jsonl", [{ session_id: "gone-1234", asked: SECRET }])
      .write(".backtrail/state/shown/gone-1234.jsonl", [{ hits: [SECRET] }]);
    await note(home, SECRET, { session_id: "gone-1234" });
    await note(home, "stays", { session_id: "kept" });
    const memory = await home.refreshed();
    await memory.wikiBuild();
    expect(filesWith(home.data, SECRET)).toContainEqual(expect.stringMatching(/^wiki.(?!topics.mine)/));

    const result = await memory.forget({ session: "gone" });
    expect(result).toMatchObject({ sessions: [{ sessionId: "gone-1234" }], removedEvents: 1, remaining: [] });
    expect(result.clientFiles).toHaveLength(2);
    home.save(session.turn(`more ${SECRET}`));
    await note(home, SECRET, { session_id: "gone-1234" });
    await memory.refresh();
    await memory.indexRebuild();
    expect(filesWith(home.data, SECRET)).toEqual([]);
    expect([await idsOf(memory), await notesOf(memory)]).toEqual([["kept"], ["stays"]]);
    expect(await memory.forget({ session: "gone" })).toMatchObject({
      sessions: [],
      clientFiles: result.clientFiles,
    });
    expect(await memory.events({ type: "audit_forget" })).toHaveLength(2);
  });

  test("removes a session of which only an imported prompt is left", async () => {
    const typed = { display: SECRET, timestamp: Date.now(), project: "/work/shop", sessionId: "expired-1" };
    const home = temporaryHome().write(".claude/history.jsonl", [typed]);
    const memory = await home.refreshed();
    expect(await memory.importPrompts()).toMatchObject({ added: 1 });
    expect(await memory.forget({ session: "expired" })).toMatchObject({
      sessions: [{ sessionId: "expired-1", provider: "claude" }],
      removedEvents: 1,
      clientFiles: [home.at(".claude/history.jsonl")],
    });
    expect(await memory.importPrompts()).toMatchObject({ added: 0 });
    expect(filesWith(home.data, SECRET)).toEqual([]);
  });

  test("removes a project's past, even where it is excluded, and keeps what comes later", async () => {
    const home = temporaryHome(
      claude("s1").turn(SECRET),
      codex("s2").turn(SECRET),
      claude("s3", { cwd: "/work/blog" }).turn("walrus"),
    );
    await note(home, SECRET, { cwd: "/work/shop" });
    await home.refreshed();
    const excluding = await home.configure({ exclude: { projects: ["shop"] } }).open();
    expect((await excluding.forget({ project: "SHOP" })).sessions).toHaveLength(2);

    const [late, later] = [
      claude("found-late").turn(SECRET),
      claude("later", { at: Date.now() + 5000 }).turn("new work"),
    ];
    home.configure({}).save(late, later);
    utimesSync(home.at(late.path), 1e9, 1e9);
    utimesSync(home.at(later.path), new Date(), new Date(Date.now() + 5000));
    expect(await idsOf(await home.refreshed())).toEqual(["later", "s3"]);
    expect(filesWith(home.data, SECRET)).toEqual([]);
  });

  test("removes what ended before a time, and keeps a session that went on, with its tags", async () => {
    const resumed = claude("resumed", { at: "2025-01-01" }).turn("early").at("2026-03-01").turn("late");
    const home = temporaryHome(claude("old", { at: "2025-01-01" }).turn(SECRET), resumed);
    await note(home, SECRET, { timestamp: "2025-01-02T00:00:00Z" });
    await note(home, "recent");
    const memory = await home.open();
    await memory.forget({ before: "2026-01-01" });
    expect([await idsOf(memory), await notesOf(memory)]).toEqual([["resumed"], ["recent"]]);
    expect(await promptsOf(memory, "resumed")).toEqual(["early", "late"]);
    expect(filesWith(home.data, SECRET)).toEqual([]);
  });
});

describe.each(["the local store", "Qdrant"])("vectors in %s", (store) => {
  async function embedded() {
    const embedder = await temporaryEmbedder();
    const qdrant = store === "Qdrant" ? await startFakeQdrant() : undefined;
    if (qdrant) onTestFinished(qdrant.stop);
    const long = `A prompt whose first thirty-two characters say nothing of ${SECRET}`;
    const home = temporaryHome(
      claude("masked").prompt(long),
      claude("removed").prompt("car"),
      claude("kept").prompt("slow"),
    );
    const memory = await home
      .configure({ embedder: { ...embedder.config, qdrant: qdrant && { url: qdrant.url } } })
      .refreshed();
    await memory.embed();
    return { embedder, home, memory };
  }

  test("go with their text", async () => {
    const { embedder, home, memory } = await embedded();
    await memory.forget({ text: SECRET });
    await memory.forget({ session: "removed" });
    if (store !== "Qdrant") expect(filesWith(join(home.data, "state", "vectors"), "removed\\")).toEqual([]);
    embedder.takeTexts();
    expect(await memory.embed()).toMatchObject({ embedded: 1, removed: 0, total: 2 });
    expect(embedder.takeTexts()).toEqual([expect.stringContaining(MASK)]);
  });

  test("go later, or at once, when the embedder is away", async () => {
    const { embedder, memory } = await embedded();
    embedder.failure = { status: 500, body: {} };
    const { warnings } = await memory.forget({ session: "removed" });
    expect(warnings).toHaveLength(store === "Qdrant" ? 1 : 0);
    embedder.failure = undefined;
    expect(await memory.embed()).toMatchObject({ removed: 0, total: 2 });
  });
});

describe("a log that is being replaced", () => {
  test("gets back the lines that a hook appended before a kill", async () => {
    const home = temporaryHome();
    await note(home, `old ${SECRET}`);
    const log = fileIn(join(home.data, "events"), ".jsonl");
    const rewritten = readFileSync(log, "utf8").replace(SECRET, MASK);
    await note(home, `during ${SECRET}`);
    linkSync(log, `${log}.replaced`);
    const name = log.slice(home.path.length);
    const memory = await home.remove(name).write(name, rewritten).open();
    await memory.forget({ text: SECRET });
    expect(await notesOf(memory)).toEqual([`during ${MASK}`, `old ${MASK}`]);
    expect(existsSync(`${log}.replaced`)).toBe(false);
  });
});

describe("redact", () => {
  test("applies a new pattern to old data, once", async () => {
    const home = temporaryHome(claude("s1").turn("walrus ACME-123456"), claude("s2").turn("nothing"));
    await note(home, "ACME-654321");
    await home.refreshed();
    const memory = await home.configure({ redaction: { patterns: ["ACME-\\d{6}"] } }).open();
    expect(await memory.redact({ dryRun: true })).toMatchObject({
      status: "preview",
      maskedSessions: ["s1"],
      maskedEvents: 1,
    });
    expect(filesWith(home.data, "123456")).not.toEqual([]);
    await memory.redact();
    expect([...filesWith(home.data, "123456"), ...filesWith(home.data, "654321")]).toEqual([]);
    expect(await promptsOf(memory, "s1")).toEqual(["walrus [REDACTED:custom]"]);
    const before = hashesOf(...truthOf(home));
    expect((await memory.redact()).files).toEqual([]);
    expect(hashesOf(...truthOf(home))).toEqual(before);
  });

  test("refuses a pattern that would break the records", async () => {
    const home = temporaryHome(claude("s1").turn("walrus"));
    await home.refreshed();
    const files = filesIn(home.data);
    const memory = await home.configure({ redaction: { patterns: ["assistant"] } }).open();
    await expect(memory.redact()).rejects.toMatchObject({ code: "too_general" });
    expect(filesWith(home.data, "REDACTED").filter((name) => files.includes(name))).toEqual([]);
  });
});
