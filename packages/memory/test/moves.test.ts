import { filesIn, memoryOf, memoryOfCase, temporaryHome } from "@backtrail/testing/home";
import { storedText } from "@backtrail/testing/stored";
import { claude, codex } from "@backtrail/testing/transcripts";
import { describe, expect, test } from "vitest";

const hitsOf = async (memory, query: string, options = {}) =>
  (await memory.search(query, options)).results.flatMap(({ provider, hits }) => hits.map(() => provider));
const projectsOf = async (memory) =>
  Object.fromEntries(
    (await memory.sessions()).map((each) => [each.sessionId, `${each.project} ${each.projectId}`]),
  );
const ranIn = (id: string, cwd: string, branch = "main") =>
  claude(id, { cwd, branch }).turn(`Feed the heron ${id}`);

describe("a session that was moved to another directory", () => {
  const started = () => claude("s1", { cwd: "/work/scratch" }).turn("Sketch a pelican tracker");
  /** Moves the file as the client does. */
  function move(home, session, cwd: string) {
    home.remove(session.path);
    session.raw({ type: "relocated", sessionId: session.id, relocatedCwd: cwd });
    Object.assign(session, { cwd, path: claude(session.id, { cwd }).path });
    return home.save(session.turn("Now build the ibis part"));
  }

  test("resumes there, and belongs to that project", async () => {
    const memory = await memoryOfCase("relocated");
    expect(await memory.resume("11111111")).toMatchObject({ cwd: "/home/dev/tracker", sourceExists: true });
    expect(await hitsOf(memory, "pelican", { project: "tracker" })).toEqual(["claude"]);
    expect((await memory.search("pelican")).coverage.skipped).toEqual({});
  });

  test("follows each move after it was indexed, through a rebuild and a restore", async () => {
    const session = started();
    const home = temporaryHome(session);
    const memory = await home.refreshed();
    for (const name of ["tracker", "scratch", "aviary"]) {
      move(home, session, `/work/${name}`);
      await memory.refresh();
      expect(await projectsOf(memory)).toEqual({ s1: `${name} /work/${name}` });
    }
    home.remove(".claude");
    await memory.indexRebuild();
    expect(await hitsOf(memory, "pelican", { project: "aviary" })).toEqual(["claude"]);
    expect(await memory.restore("s1")).toMatchObject({
      cwd: "/work/aviary",
      files: [{ path: home.at(session.path) }],
    });
    await memory.refresh();
    home.remove(".claude");
    expect(await memory.restore("s1", { cwd: home.path })).toMatchObject({ cwd: home.path });
  });

  test("is forgotten with its new project, for good", async () => {
    const session = started();
    const home = temporaryHome(session);
    const memory = await home.refreshed();
    move(home, session, "/work/tracker");
    await memory.forget({ project: "tracker", yes: true });
    await memory.indexRebuild();
    expect(await memory.sessions()).toEqual([]);
  });

  test("is not sent, and can be forgotten, once its new project is excluded", async () => {
    const session = started();
    const home = temporaryHome(session, ranIn("s2", "/work/shop"));
    const before = await home.refreshed();
    move(home, session, "/work/tracker");
    await before.refresh();
    const memory = await home.configure({ exclude: { projects: ["tracker"] } }).refreshed();
    await memory.sync(home.at("shared"));
    const sessionsIn = (folder: string) => filesIn(folder).flatMap((file) => /\bs\d\b/.exec(file) ?? []);
    expect(sessionsIn(home.at("shared"))).toEqual(["s2"]);
    await memory.forget({ project: "tracker", yes: true });
    expect(sessionsIn(home.data)).toEqual(["s2"]);
  });

  test.each(["/work/scratch", "/work/tracker"])("is not archived when %s is excluded", async (folder) => {
    const home = temporaryHome().configure({ exclude: { directories: [folder] } });
    const memory = await move(home, started(), "/work/tracker").refreshed();
    expect(await memory.sessions()).toEqual([]);
    expect(filesIn(home.data).filter((file) => file.includes("s1"))).toEqual([]);
  });
});

describe("two spellings of one folder", () => {
  test.each([
    ["C:\\Users\\x\\App", "c:/users/x/app"],
    ["C:\\Users\\x\\app", "/mnt/c/Users/x/app"],
    ["D:\\src\\app", "/d/src/app"],
    ["\\\\wsl$\\Ubuntu\\home\\x\\app", "/home/x/app"],
    ["\\\\wsl.localhost\\Ubuntu\\home\\x\\app", "\\\\wsl$\\Ubuntu\\home\\x\\app"],
  ])("%s and %s are one project, and either finds or excludes both", async (one, other) => {
    const sessions = [ranIn("a", one, ""), ranIn("b", other, "")];
    const memory = await memoryOf(...sessions);
    const { a, b } = await projectsOf(memory);
    expect(a).toBe(b);
    for (const cwd of [one, other]) expect(await memory.sessions({ cwd })).toHaveLength(2);
    const excluding = temporaryHome(...sessions).configure({ exclude: { directories: [one] } });
    expect(await (await excluding.refreshed()).sessions()).toEqual([]);
  });

  test("case tells folders apart outside Windows", async () => {
    const { a, b } = await projectsOf(await memoryOf(ranIn("a", "/work/App"), ranIn("b", "/work/app")));
    expect([a, b]).toEqual(["App /work/App", "app /work/app"]);
  });
});

describe("a project whose directory is gone", () => {
  const withRemote = (id: string, cwd: string, name = "shop") =>
    codex(id, { cwd }, { git: { repository_url: `git@example.com:acme/${name}.git` } }).turn(
      `Feed the ibis ${id}`,
    );

  test("keeps its subfolders and worktrees, and takes the remote that any session recorded", async () => {
    const home = temporaryHome(
      ranIn("a", "/work/shop"),
      ranIn("b", "/work/shop/packages/web"),
      ranIn("c", "/work/shop/.worktrees/spike"),
    );
    const memory = await home.refreshed();
    const distinct = async () => [...new Set(Object.values(await projectsOf(memory)))];
    expect(await distinct()).toEqual(["shop /work/shop"]);
    home.save(withRemote("d", "/work/shop/packages/api"));
    await memory.refresh();
    expect(await distinct()).toEqual(["shop example.com/acme/shop"]);
    expect(await hitsOf(memory, "heron", { project: "example.com/acme/shop" })).toHaveLength(3);
  });

  test("is forgotten with its subfolders, for good", async () => {
    const home = temporaryHome(
      ranIn("a", "/work/shop"),
      ranIn("b", "/work/shop/web"),
      ranIn("c", "/work/blog"),
    );
    const memory = await home.refreshed();
    await memory.forget({ project: "shop", yes: true });
    await memory.indexRebuild();
    expect(Object.keys(await projectsOf(memory))).toEqual(["c"]);
  });

  test("takes in neither its neighbours, nor the folders of a home or of a folder that is no repository", async () => {
    const memory = await memoryOf(
      withRemote("a", "/home/x", "dotfiles"),
      ranIn("b", "/home/x/blog"),
      ranIn("c", "/work", "HEAD"),
      ranIn("d", "/work/shop"),
      ranIn("e", "/work/shop-admin"),
      withRemote("f", "/work/shop/vendor/lib", "lib"),
    );
    expect(new Set(Object.values(await projectsOf(memory))).size).toBe(6);
  });
});

describe("a session that Codex imported from Claude Code", () => {
  test("is one hit, in the original", async () => {
    const memory = await memoryOfCase("codex-import");
    expect((await memory.search("pelican", { kind: "prompt" })).results).toMatchObject([
      { provider: "claude", hits: [{ timestamp: "2026-03-01T10:00:01.000Z" }] },
    ]);
    expect(await hitsOf(memory, "stale prices")).toEqual(["claude"]);
    expect(await hitsOf(memory, "stale prices", { provider: "codex" })).toHaveLength(1);
    for (const id of ["11111111", "019f0001"]) {
      const { nodes, edges } = await memory.tree(id);
      expect(nodes.map(({ kind }) => kind)).toEqual(["session", "session"]);
      expect(edges).toMatchObject([{ type: "fork", turn: 0 }]);
    }
  });

  test("is forgotten with the original when it has nothing of its own", async () => {
    const memory = await memoryOfCase("codex-import");
    await memory.forget({ session: "11111111", yes: true });
    expect(await hitsOf(memory, "pelican")).toEqual([]);
  });

  test.each([true, false])("keeps what was said after the import (turns marked: %s)", async (isMarked) => {
    const original = claude("orig")
      .turn("Drop the pelican cache", "Dropped the stork.")
      .turn("go on", "Egret done.");
    const copy = codex("copy", { at: "2026-09-01T10:00:00Z" });
    const turn = (id: string, prompt: string, reply: string) =>
      copy.event("task_started", { turn_id: isMarked ? id : "other" }).turn(prompt, reply);
    turn(
      "external-import-turn-1",
      "Drop the pelican cache",
      "[external_agent_tool_call: Bash] Dropped the stork.",
    );
    if (isMarked) turn("external-import-turn-2", "<local-command-stdout>crane</local-command-stdout>", "");
    turn("external-import-turn-3", "go on", "Egret done.");
    turn("own", "go on", "The heron is new.");
    const home = temporaryHome(copy).write(".codex/external_agent_session_imports.json", {
      records: [
        { source_path: "C:\\Users\\x\\.claude\\projects\\p\\orig.jsonl", imported_thread_id: "copy" },
      ],
    });
    const memory = await home.refreshed();
    expect(await hitsOf(memory, "pelican")).toEqual(["codex"]);

    home.save(original.at("2026-10-01T10:00:00Z").turn("go on", "Later still."));
    await memory.refresh();
    const check = async () => {
      for (const word of ["pelican", "stork", "egret"])
        expect(await hitsOf(memory, word)).toEqual(["claude"]);
      expect([await hitsOf(memory, "heron"), await hitsOf(memory, "crane")]).toEqual([["codex"], []]);
    };
    await check();
    home.remove(".claude", ".codex");
    await memory.indexRebuild();
    await check();

    await memory.forget({ session: "orig", yes: true });
    expect(storedText(home)).not.toMatch(/pelican|stork|egret|crane/i);
    expect(await hitsOf(memory, "heron")).toEqual(["codex"]);
    expect(await hitsOf(memory, '"go on"', { kind: "prompt" })).toEqual(["codex"]);
  });

  test("does not bring back an original that was forgotten before the import", async () => {
    const said = [
      "Drop the pelican cache",
      "The pelican cache is gone, and prices are fresh again.",
    ] as const;
    const home = temporaryHome(claude("orig").turn(...said));
    const memory = await home.refreshed();
    await memory.forget({ session: "orig", yes: true });
    const imported = (id: string) => codex(id).event("task_started", { turn_id: "external-import-turn-1" });
    const copy = imported("copy").turn(...said);
    home.save(copy.event("task_started", { turn_id: "own" }).turn("Feed the heron"));
    home.save(imported("other").turn(said[0], "The stork has no cache that could be dropped."));
    await memory.refresh();
    expect(storedText(home)).not.toContain("prices are fresh");
    for (const word of ["pelican", "heron", "stork"]) expect(await hitsOf(memory, word)).toEqual(["codex"]);
  });
});
