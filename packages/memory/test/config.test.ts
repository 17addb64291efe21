import { existsSync, readFileSync, utimesSync } from "node:fs";
import { temporaryHome } from "@backtrail/testing/home";
import { find, sessionsWith } from "@backtrail/testing/results";
import { storedText } from "@backtrail/testing/stored";
import { claude, codex, copilot, PROVIDERS } from "@backtrail/testing/transcripts";
import { describe, expect, test } from "vitest";

const DAY = 86_400_000;

describe("an exclusion", () => {
  test.each([
    { directories: ["/work/clients/**"] },
    { directories: ["/work/clients"] },
    { directories: ["/work/clients/"] },
    { directories: ["/work/*/acme (old)"] },
    { directories: ["/work/clients/acme (old)"] },
    { directories: ["**/clients/**"] },
    { directories: ["clients"] },
    { directories: ["clients/**"] },
    { directories: ["clients/"] },
    { directories: ["/WORK/Clients"] },
    { projects: ["secret-*"] },
    { projects: ["secret-app"] },
  ])("of %j keeps sessions out of the archive and the index", async (exclude) => {
    const cwd = "/work/clients/acme (old)/secret-app";
    const hidden = PROVIDERS.map(({ provider, start }) => start(provider, { cwd }).turn("aardvark bison"));
    const kept = claude("kept", { cwd: "/work/clients-public" }).turn("aardvark");
    const home = temporaryHome(...hidden, hidden[0].agent("a1").turn("bison"), kept)
      .write(`${hidden[0].folder}/tool-results/b1.txt`, "bison")
      .write(".codex/session_index.jsonl", [{ id: "codex", thread_name: "bison" }])
      .configure({ exclude });
    const memory = await home.refreshed();
    expect(await sessionsWith(memory, "aardvark bison")).toEqual(["kept"]);
    expect(await memory.sessions()).toHaveLength(1);
    expect((await memory.indexStats()).skipped).toEqual({ excluded: 5 });
    expect(storedText(home)).toContain("aardvark");
    expect(storedText(home)).not.toContain("bison");
  });

  test("takes ~ for the home, and Windows paths", async () => {
    const home = temporaryHome().configure({ exclude: { directories: ["~/private", "c:\\Users\\x\\**"] } });
    const directories = [home.at("private/notes"), "C:\\Users\\x\\app", home.at("public")];
    home.save(...directories.map((cwd, n) => codex(`s${n}`, { cwd }).turn("aardvark")));
    expect(await sessionsWith(await home.refreshed(), "aardvark")).toEqual(["s2"]);
  });

  test("holds for side files that arrive before their transcript, or after it", async () => {
    const session = claude("s1", { cwd: "/work/secret" }).turn("Go");
    const other = codex("s2", { cwd: "/work/secret" }).turn("Go");
    const home = temporaryHome(other).configure({ exclude: { projects: ["secret"] } });
    const memory = await home.write(`${session.folder}/tool-results/early.txt`, "bison").refreshed();
    home.save(session);
    await memory.refresh();
    home
      .write(`${session.folder}/tool-results/late.txt`, "bison")
      .write(".codex/session_index.jsonl", [{ id: "s2", thread_name: "bison" }]);
    await memory.refresh();
    expect(storedText(home)).not.toContain("bison");
    expect((await memory.indexStats()).skipped).toEqual({ excluded: 4 });
  });

  test("holds for a sub-agent that runs elsewhere and writes later", async () => {
    const session = claude("s1", { cwd: "/work/secret" }).turn("Go");
    const home = temporaryHome(session).configure({ exclude: { projects: ["secret"] } });
    const memory = await home.refreshed();
    session.cwd = "/work/shop";
    home.save(session.agent("a1").turn("bison"));
    await memory.refresh();
    expect(storedText(home)).not.toContain("bison");
  });

  test("holds for a session that starts with no directory", async () => {
    const session = claude("s1", { cwd: "/work/secret" }).raw({
      type: "queue-operation",
      operation: "enqueue",
      content: "bison",
    });
    const home = temporaryHome(session).configure({ exclude: { projects: ["secret"] } });
    const memory = await home.refreshed();
    home.save(session.turn("bison"));
    await memory.refresh();
    expect(storedText(home)).not.toContain("bison");
  });

  test("holds for events", async () => {
    const events = ["/work/secret", "/work/shop"].map((cwd) => ({
      type: "custom_deploy",
      summary: `aardvark in ${cwd}`,
      cwd,
    }));
    const home = temporaryHome()
      .write(".backtrail/events/own.jsonl", events)
      .configure({ exclude: { directories: ["secret"] } });
    expect(await find(await home.refreshed(), "aardvark")).toMatchObject([
      { snippet: "aardvark in /work/shop" },
    ]);
  });

  test("that comes later hides what is archived, and lifting it loses nothing", async () => {
    const secret = claude("secret", { cwd: "/work/secret" }).turn("aardvark");
    const home = temporaryHome(secret, claude("kept").turn("aardvark"));
    await home.refreshed();
    home.configure({ exclude: { projects: ["secret"] } }).save(secret.turn("bison"));
    expect(await sessionsWith(await home.refreshed(), "aardvark")).toEqual(["kept"]);
    expect(storedText(home)).not.toContain("bison");
    home.configure({}).remove(".claude");
    expect(await sessionsWith(await home.refreshed(), "aardvark")).toEqual(["kept", "secret"]);
  });
});

describe("an age limit", () => {
  function aged() {
    const ago = (days: number) => Date.now() - days * DAY;
    const old = codex("old", { at: ago(40) }).turn("aardvark bison");
    const resumed = copilot("resumed", { at: ago(40) })
      .turn("aardvark")
      .at(ago(2))
      .turn("Go on");
    const home = temporaryHome(old, resumed).write(".codex/session_index.jsonl", [
      { id: "old", thread_name: "bison" },
    ]);
    return { home, old };
  }

  test.each(["old", "new"])(
    "leaves out a session whose last message is older, though its file is %s",
    async (file) => {
      const { home, old } = aged();
      if (file === "old") utimesSync(home.at(old.path), 1e9, 1e9);
      const memory = await home.configure({ archive: { maxAgeDays: 30 } }).refreshed();
      expect(await sessionsWith(memory, "aardvark")).toEqual(["resumed"]);
      expect(await memory.refresh()).toMatchObject({ bytes: 0 });
      await memory.close();
      expect(storedText(home)).not.toContain("bison");
    },
  );

  test("removes what was archived before, for good", async () => {
    const { home } = aged();
    await (await home.refreshed()).close();
    const limited = await home
      .remove(".codex")
      .configure({ archive: { maxAgeDays: 30 } })
      .refreshed();
    await limited.close();
    expect(storedText(home)).not.toContain("bison");
    expect(await sessionsWith(await home.configure({}).refreshed(), "aardvark")).toEqual(["resumed"]);
  });

  test("that is lifted takes in again what the client still has", async () => {
    const { home } = aged();
    await home.configure({ archive: { maxAgeDays: 30 } }).refreshed();
    expect(await sessionsWith(await home.configure({}).refreshed(), "aardvark")).toEqual(["old", "resumed"]);
  });

  test("hands an expired parent's messages to its fork", async () => {
    const parent = claude("parent", { at: Date.now() - 40 * DAY }).turn("aardvark");
    const home = temporaryHome(parent, parent.fork("child", { at: Date.now() - DAY }).turn("Go on"));
    await home.refreshed();
    expect(
      await sessionsWith(await home.configure({ archive: { maxAgeDays: 30 } }).refreshed(), "aardvark"),
    ).toEqual(["child"]);
  });
});

describe("folders", () => {
  const moved = (home, session, folder) =>
    home.write(session.path.replace(/^\.\w+/, folder), session.turn("aardvark").records);

  test("are where the clients' and Backtrail's variables point", async () => {
    const home = temporaryHome(claude("unread").turn("aardvark"));
    for (const { provider, start } of PROVIDERS) moved(home, start(provider), provider);
    const folders = {
      CLAUDE_CONFIG_DIR: "claude",
      CODEX_HOME: "codex",
      COPILOT_HOME: "copilot",
      BACKTRAIL_HOME: "data",
    };
    const env = Object.fromEntries(Object.entries(folders).map(([name, folder]) => [name, home.at(folder)]));
    expect(await sessionsWith(await home.refreshed({ env }), "aardvark")).toEqual([
      "claude",
      "codex",
      "copilot",
    ]);
    expect([home.at("data"), home.data].map((path) => existsSync(path))).toEqual([true, false]);
  });

  test("that config.json names are missed aloud", async () => {
    const home = temporaryHome().configure({ sources: { claude: "~/typo" } });
    expect((await (await home.open()).refresh()).warnings).toEqual([
      expect.stringContaining(home.at("typo")),
    ]);
  });

  test("can be added and turned off in config.json, which keeps what is archived", async () => {
    const home = temporaryHome(claude("usual").turn("aardvark"), codex("early").turn("aardvark"));
    await moved(home, claude("added"), "work").refreshed();
    home
      .configure({ sources: { claude: ["~/.claude", "~/work"], codex: [] } })
      .save(codex("late").turn("aardvark"));
    expect(await sessionsWith(await home.refreshed(), "aardvark")).toEqual(["added", "early", "usual"]);
  });
});

describe("config.json", () => {
  test.each([
    { text: '{"exclude": ', says: "not JSON" },
    { text: '{"exclude": {"directory": []}}', says: "exclude.directory" },
    { text: '{"archive": {"maxAgeDays": "30"}}', says: "archive.maxAgeDays" },
    { text: '{"redaction": {"patterns": ["("]}}', says: "redaction.patterns" },
    { text: '{"sources": {"claude-code": "~/work"}}', says: "claude, codex, copilot" },
    { text: '{"exclude": {"directories": ["!shop"]}}', says: "!shop" },
  ])("holding $text is refused by name, and left as it is", async ({ text, says }) => {
    const home = temporaryHome(claude("s1").turn("aardvark")).configure(text);
    const file = home.at(".backtrail/config.json");
    const error = await home.open().catch((error) => error);
    expect(error).toMatchObject({ code: "invalid_config", message: expect.stringContaining(file) });
    expect(error.message).toContain(says);
    expect(readFileSync(file, "utf8")).toBe(text);
  });

  test("may start with a byte order mark", async () => {
    const home = temporaryHome(claude("s1").turn("aardvark")).configure(
      '\ufeff{"aliases": {"store": ["shop"]}}',
    );
    expect(await (await home.refreshed()).sessions({ project: "store" })).toHaveLength(1);
  });
});
