import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { archivedText, countsOf, hitsOf } from "@backtrail/testing/archived";
import { fixtures, temporaryHome, untilFresh } from "@backtrail/testing/home";
import { addMessage, startOpenCode } from "@backtrail/testing/opencode-home";
import { describe, expect, onTestFinished, test } from "vitest";

const TIDES = "7f3a0c52-1d4e-4b7a-9c11-5e2f8a6b0d01";
const OPENCODE = ".local/share/opencode";
const WORDS = ["sandpiper", "dunlin", "crossing", "celadon", "herringbone", "texsolv"];

function homeOfBoth() {
  const home = temporaryHome();
  cpSync(join(fixtures, "gemini/home"), home.at(".gemini"), { recursive: true });
  const client = startOpenCode(home.at(OPENCODE));
  onTestFinished(() => client.close());
  return { home, client };
}

const ONCE_EACH = WORDS.map(() => 1);

describe("Gemini CLI and OpenCode", () => {
  test("are searched, and outlive their files and the index", async () => {
    const { home } = homeOfBoth();
    const memory = await home.refreshed();
    const projects = async () =>
      (await memory.sessions()).map(({ provider, project }) => `${provider} ${project}`).sort();
    const all = ["gemini ferry", "gemini tides", "opencode dye", "opencode kiln", "opencode loom"];
    expect(await projects()).toEqual(all);
    home.remove(".gemini", OPENCODE);
    await memory.indexRebuild();
    expect(await projects()).toEqual(all);
    expect(await countsOf(memory, WORDS)).toEqual(ONCE_EACH);
    expect((await memory.indexStats()).skipped).toEqual({});
  });

  test("are searched in place when nothing may be written", async () => {
    const memory = await homeOfBoth().home.refreshed({ ephemeral: true });
    expect(await countsOf(memory, WORDS)).toEqual(ONCE_EACH);
    expect((await hitsOf(memory, "herringbone"))[0].snippet).toContain("selvedge frays");
  });

  test("give events", async () => {
    const memory = await homeOfBoth().home.refreshed();
    const timeline = JSON.stringify(await memory.events());
    for (const text of [
      "4be81c7",
      "91c0de4",
      "offset.ts",
      "draft.py",
      "example.org/twill",
      "example.org/tides",
    ])
      expect(timeline).toContain(text);
  });

  test("leave no account or credential in the archive", async () => {
    const { home } = homeOfBoth();
    await home.refreshed();
    expect(archivedText(home)).toContain("herringbone");
    expect(archivedText(home)).not.toContain("unlisted");
  });

  test("a change to the write-ahead log alone is noticed, and only its rows are archived", async () => {
    const { home, client } = homeOfBoth();
    const memory = await home.refreshed();
    await memory.refresh();
    const database = readFileSync(home.at(`${OPENCODE}/opencode.db`));
    const before = archivedText(home).length;
    addMessage(client, "ses_dye", "msg_d8", "user", { type: "text", text: "And cochineal?" });
    expect(readFileSync(home.at(`${OPENCODE}/opencode.db`)).equals(database)).toBe(true);
    expect(await memory.refresh()).toMatchObject({ status: "updated", sessions: 1 });
    expect(await countsOf(memory, ["cochineal", "madder"])).toEqual([1, 1]);
    expect(archivedText(home).length - before).toBeLessThan(250);
    await untilFresh(memory);
  });

  test("a row that is updated in place is read again", async () => {
    const { home, client } = homeOfBoth();
    const memory = await home.refreshed();
    client.exec(
      `UPDATE part SET data = replace(data, 'Half a kilo', 'Use weld'), time_updated = time_updated + 1 WHERE id = 'prt_d2_00'`,
    );
    await memory.refresh();
    expect(await countsOf(memory, ["weld", "madder"])).toEqual([1, 1]);
    expect((await memory.sessions({ project: "dye" }))[0].tokens).toEqual({ input: 500, output: 25 });
  });

  test("messages that OpenCode undid stay, as abandoned", async () => {
    const { home, client } = homeOfBoth();
    addMessage(client, "ses_dye", "msg_d8", "user", { type: "text", text: "And cochineal?" });
    const memory = await home.refreshed();
    client.exec("DELETE FROM message WHERE id = 'msg_d8'; DELETE FROM part WHERE message_id = 'msg_d8'");
    await memory.refresh();
    expect(await hitsOf(memory, "cochineal")).toMatchObject([{ abandoned: true }]);
    expect(await hitsOf(memory, "madder")).toMatchObject([{ abandoned: false }]);
  });

  test("a new message file of the tree is noticed", async () => {
    const { home } = homeOfBoth();
    const memory = await home.refreshed();
    home.write(`${OPENCODE}/storage/part/msg_t3/prt_0.json`, { type: "text", text: "Now raku" });
    home.write(`${OPENCODE}/storage/message/ses_tree/msg_t3.json`, { id: "msg_t3", role: "user" });
    await memory.refresh();
    expect(await countsOf(memory, ["raku", "celadon"])).toEqual([1, 1]);
  });

  test("a damaged database is reported, and costs nothing else", async () => {
    const { home } = homeOfBoth();
    const memory = await home.write(`${OPENCODE}/opencode-beta.db`, "not SQLite ".repeat(99)).open();
    expect((await memory.refresh()).warnings).toEqual([
      expect.stringMatching(/opencode-beta\.db cannot be read: .*not a database/),
    ]);
    expect(await countsOf(memory, WORDS)).toEqual(ONCE_EACH);
  });

  test("an excluded project is left out, and the rest of its database is not", async () => {
    const { home } = homeOfBoth();
    const memory = await home.configure({ exclude: { projects: ["loom", "tides"] } }).refreshed();
    expect(await countsOf(memory, ["madder", "crossing"])).toEqual([1, 1]);
    expect(archivedText(home)).not.toMatch(/herringbone|texsolv|sandpiper|dunlin/);
  });

  test("a fork from before 2.x, which has new ids and names no parent, is found once", async () => {
    const { home, client } = homeOfBoth();
    const copy = (table, where, changes) =>
      client.exec(`CREATE TEMP TABLE copy AS SELECT * FROM ${table} WHERE ${where} = 'ses_dye';
        UPDATE copy SET id = id || '_f', ${changes}; INSERT INTO ${table} SELECT * FROM copy; DROP TABLE copy`);
    copy("session", "id", "time_created = time_created + 3600000");
    copy("message", "session_id", "session_id = 'ses_dye_f'");
    copy("part", "session_id", "session_id = 'ses_dye_f', message_id = message_id || '_f'");
    addMessage(client, "ses_dye_f", "msg_d9", "user", { type: "text", text: "And cochineal?" });
    const memory = await home.refreshed();
    expect(await countsOf(memory, ["madder", "cochineal"])).toEqual([1, 1]);
    const fork = (await memory.sessions()).find(({ sessionId }) => sessionId === "ses_dye_f");
    expect(fork.parentSessionId).toBe("ses_dye");
    await memory.forget({ session: "ses_dye", yes: true });
    expect(await countsOf(memory, ["madder", "cochineal"])).toEqual([0, 1]);
  });

  test("a forgotten session does not come back when its database changes", async () => {
    const { home, client } = homeOfBoth();
    const memory = await home.refreshed();
    await memory.forget({ session: "ses_loom", yes: true });
    for (const id of ["ses_loom", "ses_dye"])
      addMessage(client, id, `msg_${id}`, "user", { type: "text", text: "And cochineal?" });
    await memory.refresh();
    expect(await countsOf(memory, ["herringbone", "texsolv", "cochineal"])).toEqual([0, 0, 1]);
    expect(archivedText(home)).not.toContain("herringbone");
  });

  test("forget names the database for a text in its sessions, and never looks at its credentials", async () => {
    const { home } = homeOfBoth();
    const memory = await home.refreshed();
    const holdersOf = async (text) => (await memory.forget({ text, yes: true })).clientFiles;
    expect(await holdersOf("houndstooth")).toEqual([home.at(`${OPENCODE}/opencode.db`)]);
    expect(await holdersOf("unlisted-passphrase")).toEqual([]);
  });

  test("are exported, and imported on another machine", async () => {
    const { home } = homeOfBoth();
    const memory = await home.refreshed();
    const other = await temporaryHome().open();
    for (const id of [TIDES, "ses_loom"]) {
      await memory.export(id, { format: "json", output: home.at(`${id}.json`) });
      await other.importSession(home.at(`${id}.json`));
    }
    expect(await countsOf(other, ["sandpiper", "dunlin", "herringbone", "texsolv"])).toEqual([1, 1, 1, 1]);
  });

  test("are resumed while the client has them, and never restored", async () => {
    const { home } = homeOfBoth();
    const memory = await home.refreshed();
    expect(await memory.resume("ses_loom")).toMatchObject({
      argv: ["opencode", "--session", "ses_loom"],
      cwd: "/home/dev/loom",
    });
    home.remove(".gemini");
    expect(await memory.resume(TIDES)).toMatchObject({
      argv: ["gemini", "--resume", TIDES],
      sourceExists: false,
    });
    expect((await memory.resume(TIDES)).warnings[0]).toContain("backtrail handoff");
    await expect(memory.restore(TIDES)).rejects.toThrow("Sessions of gemini cannot be restored");
  });
});

describe("a third-party adapter", () => {
  const example = fileURLToPath(new URL("../../../examples/adapter/", import.meta.url));
  const notebook = join(example, "notebook.mjs");
  const extending = (members) =>
    `import base from ${JSON.stringify(notebook)}; export default { ...base, ${members} };`;
  function homeWithNotebook() {
    const home = temporaryHome();
    cpSync(join(example, "sample"), home.at(".notebook"), { recursive: true });
    return home;
  }

  test("that is gone leaves its sessions kept and reported, through a rebuild, until it is back", async () => {
    const home = homeWithNotebook();
    expect(await countsOf(await home.refreshed({ adapters: [notebook] }), ["sourdough"])).toEqual([1]);
    home.remove(".notebook").configure({ sources: { notebook: [] } });

    const without = await home.refreshed();
    for (const step of ["refresh", "indexRebuild"]) {
      await without[step]();
      const { results, coverage } = await without.search("sourdough");
      expect(results).toEqual([]);
      expect(coverage).toMatchObject({
        skipped: { "no-adapter:notebook": 1 },
        notices: [expect.stringContaining("adapter is not loaded")],
      });
      expect(await without.indexStats()).toMatchObject({
        indexedSessions: 0,
        skipped: { "no-adapter:notebook": 1 },
      });
    }
    expect(JSON.stringify(await without.doctor())).toContain("notebook: its sessions are archived");

    const back = await home.configure({ sources: { notebook: [] }, adapters: [notebook] }).refreshed();
    expect(await countsOf(back, ["sourdough"])).toEqual([1]);
    expect((await back.indexStats()).skipped).toEqual({});
    expect(await back.resume("monday")).toMatchObject({ sourceExists: false });
  });

  test.each([
    { name: "is missing", code: null, says: "does not exist" },
    { name: "throws", code: 'throw new Error("no licence")', says: "cannot be loaded (no licence)" },
    {
      name: "has no default export",
      code: "export const id = 1",
      says: "has no adapter as its default export",
    },
    { name: "lacks a member", code: extending("decode: undefined"), says: "needs decode as a function" },
    { name: "has an odd id", code: extending('id: "../up"'), says: 'has the id "../up"' },
    {
      name: "takes a built-in id",
      code: extending('id: "codex"'),
      says: 'takes the id "codex", which belongs to a built-in',
    },
    {
      name: "takes another's id",
      code: extending(""),
      says: `takes the id "notebook", which belongs to ${notebook}`,
    },
    { name: "has no folder", code: extending('id: "mine", root() {}'), says: "failed in root()" },
  ])("whose module $name is refused", async ({ code, says }) => {
    const home = temporaryHome().configure({ adapters: [notebook, "mine.mjs"] });
    if (code) home.write(".backtrail/mine.mjs", code);
    await expect(home.open()).rejects.toMatchObject({
      code: "invalid_adapter",
      message: expect.stringContaining(`${join(home.data, "mine.mjs")} ${says}`),
    });
  });

  test("that throws on a record loses nothing", async () => {
    const home = homeWithNotebook().write(
      "mine.mjs",
      extending('createParser: () => ({ push() { throw new Error("oops"); }, save: () => "" })'),
    );
    const memory = await home.refreshed({ adapters: [home.at("mine.mjs")] });
    expect((await memory.indexStats()).skipped).toEqual({ "adapter-error": 2 });
    expect(archivedText(home)).toContain("sourdough");
  });
});
