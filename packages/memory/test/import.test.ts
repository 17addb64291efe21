import { existsSync, readFileSync, symlinkSync } from "node:fs";
import { Tombstones } from "@backtrail/schema/log";
import { temporaryHome } from "@backtrail/testing/home";
import { logged, repository } from "@backtrail/testing/hooks";
import { claude, jsonl } from "@backtrail/testing/transcripts";
import { describe, expect, onTestFinished, test } from "vitest";
import { appendUnknown } from "../src/core/append-unknown.js";
import { loadSettings } from "../src/core/settings.js";
import { Workspace } from "../src/core/workspace.js";
import { importResultSchema, logResultSchema } from "../src/schemas.js";

/** Imports, and checks that a dry run foretells the result and that later runs add nothing. */
async function imported(home, method, path?, options = {}) {
  const memory = await home.open();
  const run = async (more = {}) =>
    importResultSchema.parse(await memory[method](path, { ...options, ...more }));
  const before = await logged(home);
  const dry = await run({ dryRun: true });
  expect(await logged(home)).toEqual(before);
  const result = await run();
  expect(result).toEqual({ ...dry, dryRun: false });
  const events = await logged(home);
  expect(events).toHaveLength(before.length + result.added);
  expect(await run()).toMatchObject({ added: 0, known: result.known + result.added });
  await memory.indexRebuild();
  expect(await run()).toMatchObject({ added: 0 });
  expect(await logged(home)).toEqual(events);
  return { ...result, events, memory, hits: async (word) => (await memory.search(word)).totalHits };
}

describe("log", () => {
  test("fills in the id, time, project, session and playbook, and masks secrets", async () => {
    const home = temporaryHome();
    const memory = await home.open({ env: { CODEX_THREAD_ID: "t1", BACKTRAIL_PLAYBOOK_ID: "p1" } });
    const result = logResultSchema.parse(
      await memory.log({ summary: "Rotated API_KEY=abc123def456", cwd: "/work/shop" }),
    );
    expect(result.events).toEqual(await logged(home));
    expect(result.events).toMatchObject([
      {
        type: "custom_note",
        summary: expect.stringMatching(/^Rotated API_KEY=\[REDACTED/),
        timestamp: expect.any(String),
        project: "shop",
        session_id: "t1",
        provider: "codex",
        playbook_id: "p1",
      },
    ]);
  });

  test("names each bad line, and logs the others with the options as defaults", async () => {
    const home = temporaryHome().configure({ exclude: { projects: ["secret"] } });
    const lines = [
      '\uFEFF{"summary":"a","extra":{"kept":1}}',
      "{ torn",
      "",
      '{"type":"custom_x","timestamp":"soon"}',
      '{"type":"custom_b","ts":1772614800,"sessionId":"s9","project":"/work/web"}',
      "{}",
      '{"summary":"c","project":"secret"}',
    ].join("\r\n");
    const result = await (await home.open()).log({
      lines,
      type: "custom_a",
      project: "shop",
      playbookId: "p2",
    });
    expect(result.rejected.map(({ line }) => line)).toEqual([2, 4, 6]);
    expect(result.rejected[1].reason).toContain('"soon" is no time');
    expect(result.excluded).toBe(1);
    expect(result.events).toMatchObject([
      { type: "custom_a", project: "shop", extra: { kept: 1 }, playbook_id: "p2" },
      { type: "custom_b", project: "web", session_id: "s9", timestamp: "2026-03-04T09:00:00.000Z" },
    ]);
    expect(result.events[0]).not.toHaveProperty("project_id");
    expect(await logged(home)).toHaveLength(2);
  });

  test("appends a stream's lines as they arrive, in UTF-16 too", async () => {
    const home = temporaryHome();
    async function* lines() {
      const bytes = Buffer.from('\uFEFF{"summary":"é1"}\n{"summary":"é2"}', "utf16le");
      yield bytes.subarray(0, 41);
      expect(await logged(home)).toMatchObject([{ summary: "é1" }]);
      yield bytes.subarray(41);
    }
    expect((await (await home.open()).log({ lines: lines() })).events).toMatchObject([{}, { summary: "é2" }]);
  });

  test("refuses to log nothing, or in an ephemeral memory", async () => {
    const home = temporaryHome();
    await expect((await home.open()).log({ lines: "\n" })).rejects.toMatchObject({
      code: "invalid_argument",
    });
    await expect((await home.open({ ephemeral: true })).log({ summary: "a" })).rejects.toMatchObject({
      code: "read_only",
    });
    expect(existsSync(home.data)).toBe(false);
  });
});

describe("import git", () => {
  function repositories() {
    const home = temporaryHome();
    const git = repository(home, "code/shop", "https://me:hunter2@example.com/acme/shop.git");
    const commit = (message, day) => {
      git(["add", "."]);
      const date = `2026-01-0${day}T10:00:00+02:00`;
      return git(["commit", "--allow-empty", "-m", message], {
        GIT_AUTHOR_DATE: date,
        GIT_COMMITTER_DATE: date,
      });
    };
    home.write("code/shop/a.js", "1\n2\n").write("code/shop/logo.png", Buffer.of(0, 1));
    commit("Add zorblax\n\n:1 A\nwith a quuxbody", 1);
    git(["mv", "a.js", "b c.js"]);
    const report = commit("refactor: move it", 2);
    commit("Mark v1.2", 3);
    repository(home, "code/empty");
    repository(home, "code/secret")(["commit", "--allow-empty", "-m", "Hidden"]);
    return { home, report };
  }

  test("reads the repositories in a folder, but for excluded ones", async () => {
    const { home } = repositories();
    home.configure({ exclude: { directories: ["~/code/secret"] } });
    const { events, hits, ...result } = await imported(home, "importGit", "~/code");
    expect(result).toMatchObject({ found: 4, added: 3, excluded: 1, warnings: [] });
    expect(events).toMatchObject([
      {
        timestamp: "2026-01-01T08:00:00.000Z",
        author: "Test",
        project: "shop",
        commit_url: `https://example.com/acme/shop/commit/${events[0].commit_hash}`,
        files_changed: "a.js,logo.png",
        diff_shape: { files_new: 2, lines_added: 2 },
      },
      { files_changed: "b c.js", diff_shape: { files_modified: 1, lines_added: 0, quadrant: "surgical" } },
      { title: "Mark v1.2" },
    ]);
    expect(await hits("quuxbody")).toBe(1);
  });

  test("reads the repositories of sessions, and makes one event of a commit that a transcript shows", async () => {
    const { home, report } = repositories();
    home.save(
      claude("s1", { cwd: home.at("code/shop") })
        .prompt("go")
        .run("git commit", report),
    );
    const { memory, sources } = await imported(home, "importGit", undefined, { all: true });
    expect(sources).toEqual([home.at("code/shop")]);
    const commits = await memory.events({ type: "git_commit" });
    expect(commits).toHaveLength(3);
    expect(commits.find(({ session_id }) => session_id === "s1")).toMatchObject({ files_changed: "b c.js" });
  });

  test("reads only the repository that it is run in", async () => {
    const { home } = repositories();
    home.save(claude("s1", { cwd: home.at("code/secret") }).turn("go"));
    const before = process.cwd();
    process.chdir(home.write("code/shop/src/a.js", "").at("code/shop/src"));
    onTestFinished(() => process.chdir(before));
    const memory = await home.open();
    expect(await memory.importGit()).toMatchObject({ sources: [home.at("code/shop")], added: 3 });
    process.chdir(home.at("code"));
    expect(await memory.importGit()).toMatchObject({ sources: [home.at("code/secret")], added: 1 });
  });

  test("takes a project, a time and a limit, and names a wrong path or project", async () => {
    const { home } = repositories();
    const memory = await home.open();
    const found = async (options) =>
      (await memory.importGit("~/code", { project: "Shop", dryRun: true, ...options })).found;
    expect([await found({}), await found({ since: "2026-01-02" }), await found({ limit: 1 })]).toEqual([
      3, 2, 1,
    ]);
    await expect(found({ project: "web" })).rejects.toThrow("Found: empty, secret, shop");
    await expect(memory.importGit("~/nowhere")).rejects.toThrow("does not exist");
    await expect(memory.importGit("~")).rejects.toThrow("no git checkout");
  });

  test("keeps two commits that share their first seven digits", async () => {
    const home = temporaryHome();
    const workspace = new Workspace(await loadSettings(home.env), false);
    const commits = ["abcdef01", "abcdef02", "abcdef0"].map((hash) => ({
      event_id: "git-abcdef0",
      type: "git_commit",
      commit_hash: hash,
    }));
    expect(await appendUnknown(workspace, commits)).toMatchObject({ added: 2, known: 1 });
    expect(await appendUnknown(workspace, commits.toReversed())).toMatchObject({ added: 0 });
  });
});

describe("import memories", () => {
  test("takes each version of each file once, under its project", async () => {
    const home = temporaryHome();
    const session = claude("s1", { cwd: home.at("my shop") }).turn("hello");
    const folder = session.path.replace("s1.jsonl", "memory");
    const note =
      "---\nname: Valves\ndescription: 'How to test: slowly'\ntype: feedback\n---\nMind the zorblax.\n";
    home
      .save(session)
      .write(`${folder}/valves.md`, note)
      .write(`${folder}/MEMORY.md`, "- [Valves](valves.md)")
      .write("my shop/AGENTS.md", "# Rules\nUse quuxlint.")
      .write(".codex/AGENTS.md", "Be brief.");
    symlinkSync("AGENTS.md", home.at("my shop/CLAUDE.md"));
    const { events, hits, memory } = await imported(home, "importMemories");
    expect(events.map(({ type, summary, project }) => [type, summary, project])).toEqual([
      ["memory_instructions", "AGENTS.md: Rules Use quuxlint.", "my shop"],
      ["memory_feedback", "Valves: How to test: slowly", "my shop"],
      ["memory_instructions", "AGENTS.md: Be brief.", undefined],
    ]);
    expect(await hits("zorblax")).toBe(1);

    home.write(`${folder}/valves.md`, `\uFEFF${note.replaceAll("\n", "\r\n")}`);
    for (const path of [undefined, `~/${folder}`, "~/.claude", "~/my shop/AGENTS.md"]) {
      expect(await memory.importMemories(path)).toMatchObject({ added: 0, warnings: [] });
    }
    home.append(`${folder}/valves.md`, "And the gasket.");
    expect(await memory.importMemories()).toMatchObject({ added: 1, known: 2 });
  });

  test("with `project`, takes only that project's notes", async () => {
    const home = temporaryHome();
    for (const name of ["shop", "bank"])
      home
        .write(`${name}/AGENTS.md`, `About the ${name}`)
        .save(claude(name, { cwd: home.at(name) }).turn("hello"));
    const memory = await home.refreshed();
    expect(await memory.importMemories(undefined, { project: "Shop" })).toMatchObject({ found: 1, added: 1 });
    expect(await memory.importMemories("~/shop")).toMatchObject({ known: 1, added: 0 });
    expect(await memory.importMemories()).toMatchObject({ known: 1, added: 1 });
  });

  test("leaves out an excluded project's notes, and those that may be one's", async () => {
    const home = temporaryHome(claude("s1", { cwd: "/work/secret" }).turn("hello"))
      .write(".claude/projects/-work-secret/memory/a.md", "Hidden")
      .write(".claude/projects/-work-gone/memory/a.md", "Unknown")
      .configure({ exclude: { projects: ["secret"] } });
    expect(await imported(home, "importMemories")).toMatchObject({
      events: [],
      excluded: 1,
      warnings: [expect.stringContaining("-work-gone")],
    });
  });
});

describe("import prompts", () => {
  const timestamp = Date.parse("2026-03-01T10:00:00Z");

  test("makes deleted sessions' prompts findable, and no second hit of the others", async () => {
    const home = temporaryHome(claude("s1").turn("the zorblax valve").turn("old quuxgear"));
    const line = (display, more = {}) => ({ display, timestamp, project: "/work/shop", ...more });
    home
      .write(
        ".claude/history.jsonl",
        `${jsonl([
          line("the zorblax valve", { sessionId: "s1" }),
          line("old quuxgear"),
          line("fix [Pasted text #1 +2 lines]", {
            sessionId: "gone",
            pastedContents: { 1: { content: "wombat\ntrace" } },
          }),
          line("/exit"),
        ])}{"display":"torn`,
      )
      .write(".codex/history.jsonl", [{ session_id: "t1", ts: timestamp / 1000, text: "lost ocelot" }]);
    const { events, hits, warnings } = await imported(home, "importPrompts");
    expect(events).toMatchObject([
      { session_id: "s1" },
      { session_id: "s1" },
      { display: "fix wombat\ntrace", prompt_intent: "bug-fixes", project: "shop", provider: "claude" },
      { session_id: "t1", provider: "codex", timestamp: "2026-03-01T10:00:00.000Z" },
    ]);
    for (const word of ["zorblax", "quuxgear", "wombat", "ocelot"]) expect(await hits(word), word).toBe(1);
    expect(warnings).toEqual([expect.stringMatching(/history\.jsonl: skipped 1 line .*\(5\)/)]);
  });

  test("brings back nothing that is excluded, may be, or was forgotten", async () => {
    const home = temporaryHome(claude("s1").turn("the zorblax valve"))
      .write(".claude/history.jsonl", [
        { display: "hidden", timestamp, project: "/work/secret" },
        { display: "the zorblax valve", timestamp, project: "/work/shop", sessionId: "s1" },
      ])
      .write(".codex/history.jsonl", [{ session_id: "t1", ts: timestamp / 1000, text: "unknown" }])
      .write(".backtrail/events/m/tombstones.jsonl", [Tombstones.create({ sessions: ["s1"] })])
      .configure({ exclude: { projects: ["secret"] } });
    expect(await imported(home, "importPrompts")).toMatchObject({
      added: 0,
      excluded: 2,
      warnings: [expect.stringContaining("unknown project")],
    });
  });
});

describe("import cartographer", () => {
  test("merges side logs by id, and gives commits our ids", async () => {
    const at = { timestamp: "2026-03-04T10:00:00+01:00", session_id: "s1", project: "shop" };
    const home = temporaryHome()
      .write("Documents/dev/changelog.jsonl", [
        {
          event_id: "evt-1",
          ...at,
          type: "research_fetch",
          summary: "Fetched: https://example.com/a",
          url: "https://",
        },
        { event_id: "evt-2", ...at, type: "git_commit", summary: "[fix] Commit 40b6935: Round" },
        {
          event_id: "evt-3",
          type: "custom_deploy",
          summary: "Shipped",
          parent_event_id: "evt-2",
          session_id: "unknown",
        },
      ])
      .append("Documents/dev/changelog.jsonl", '{"event_id":"evt-to\n')
      .write("Documents/dev/research-log.jsonl", [
        { event_id: "evt-1", ...at, type: "fetch", url: "https://example.com/a", prompt: "zorblax?" },
      ])
      .write("Documents/dev/session-milestones.jsonl", [
        { ...at, milestone: "session_wrapup", description: "Done", decisions: ["quuxrule"] },
      ])
      .write("Documents/dev/.carto/events/2026-03.jsonl", [{ id: "old-1", ts: 1772614800, symptom: "Drift" }])
      .write("Documents/dev/access-ledger.jsonl", [{ event_id: "evt-9" }]);
    const original = readFileSync(home.at("Documents/dev/changelog.jsonl"));
    const { events, hits, warnings } = await imported(home, "importCartographer");
    expect(events).toMatchObject([
      { event_id: "evt-1", type: "research_fetch", url: "https://example.com/a", prompt: "zorblax?" },
      { event_id: "git-40b6935", commit_hash: "40b6935" },
      { event_id: "evt-3", parent_event_id: "git-40b6935", timestamp: "2026-03-04T09:00:00.000Z" },
      { type: "milestone_session_wrapup", salience: 0.9 },
      { event_id: "old-1", type: "investigation" },
    ]);
    expect([await hits("zorblax"), await hits("quuxrule")]).toEqual([1, 1]);
    expect(warnings).toEqual([expect.stringMatching(/changelog\.jsonl: skipped 1 line .*\(4\)/)]);
    expect(readFileSync(home.at("Documents/dev/changelog.jsonl"))).toEqual(original);
  });

  test("says when a folder holds no log", async () => {
    const home = temporaryHome();
    const memory = await home.open({ env: { CARTOGRAPHER_DEV_DIR: home.path } });
    await expect(memory.importCartographer()).rejects.toThrow(`${home.path} holds no changelog.jsonl`);
  });
});
