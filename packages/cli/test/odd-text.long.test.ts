import { spawnSync } from "node:child_process";
import { chmodSync, mkdirSync } from "node:fs";
import { claude, cli, Home, isWindows, json, temporaryHome } from "@backtrail/testing/cli";
import { codex, copilot } from "@backtrail/testing/transcripts";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { COMMANDS } from "../src/commands/table.js";

describe.skipIf(isWindows)("a folder whose name has", () => {
  test.each([
    { odd: "spaces and quotes", name: `it's "my" $HOME; app` },
    { odd: "a newline", name: "two\nlines" },
    { odd: "emoji and wildcards", name: "🦘 [app]*%_?#" },
    { odd: "a leading dash", name: "-rf" },
  ])("$odd is a home and a project like any other", async ({ name }) => {
    const outer = temporaryHome().write("bin/claude", '#!/bin/sh\nprintf %s "$PWD"\n');
    chmodSync(outer.at("bin/claude"), 0o755);
    const cwd = outer.at(`${name}/${name}`);
    mkdirSync(cwd, { recursive: true });
    const work = (id, where) =>
      claude(id, { cwd: where })
        .prompt("Feed the wombat")
        .run("git commit -m Feed", `[main 1a2b3c${id.length}] Feed the wombat`)
        .reply("Fed.");
    for (const { path, records } of [work("mine", cwd), work("other", "/work/shop")])
      outer.write(`${name}/${path}`, records);
    const run = async (...args) => {
      const { status, stdout, stderr } = await cli(outer, [...args, "--json"], {
        env: { HOME: outer.at(name) },
        cwd,
      });
      expect(status, stdout + stderr).toBe(0);
      return JSON.parse(stdout);
    };

    const only = [{ sessionId: "mine", project: name }];
    expect((await run("search", "wombat", `--project=${name}`)).results).toMatchObject(only);
    expect((await run("search", "wombat", "--cwd", cwd)).results).toMatchObject(only);
    for (const args of [["events", "--cwd", "."], ["focus"], ["tree", "mine"]]) {
      const reply = JSON.stringify(await run(...args));
      expect([reply.includes("mine"), reply.includes("backtrail://other")], args[0]).toEqual([true, false]);
    }
    await run("export", "mine", "--format", "json", `--output=${name}.json`);
    expect(JSON.stringify(await json(temporaryHome(), "import", "session", `${cwd}/${name}.json`))).toContain(
      "mine",
    );
    const { command } = await run("resume", "mine");
    const resumed = spawnSync("/bin/sh", ["-c", command], {
      env: { PATH: outer.at("bin") },
      cwd: outer.path,
    });
    // No quoting carries a newline through every shell, so that directory is left out.
    expect(String(resumed.stdout)).toBe(name.includes("\n") ? outer.path : cwd);
  });
});

const NOISE = "\x1b]0;title\x07\x1b[2J\x1b]52;c;eA==\x1b\\\x9b2J\x9d\x7f\r\b\0\u202e";
const CONTROL = /[^\P{Cc}\n\t]|\u202e/u;
const noisy = (text: string) => `${text} ${NOISE}`;

/** What each command is given. Every one must answer with some of the history, unless it is in `QUIET`. */
const RUNS = {
  search: ["wombat --explain --outcomes", "wombat --exact", "wombat --json"],
  context: ["s1", "s1 --turn 0 --full", "s1 --agent a1"],
  sessions: [""],
  focus: ["zoo"],
  events: [""],
  wrapup: ["--session s1"],
  investigate: ["wombat"],
  fix: ["TypeError: wombat is not fed"],
  related: ["--cwd /work/zoo"],
  maneuvers: ["--cwd /work/zoo"],
  cooccurrence: ["", "--dot"],
  why: ["1a2b3c4", "1a2b3c4 --format mermaid"],
  "graph search": ["wombat", "wombat --format dot"],
  "graph neighbors": ["1a2b3c4"],
  "graph timeline": ["zoo"],
  "graph file": ["/work/zoo/feed.ts"],
  "graph playbook": ["feeding"],
  "graph rebuild": [""],
  tree: ["s1", "s1 --format dot", "s1 --format mermaid"],
  diff: ["s1 fork"],
  handoff: ["s1 s2 s3"],
  export: ["s1", "s2 --format html", "s3 --format json"],
  resume: ["s4"],
  restore: ["s4"],
  tag: ["s1 fed"],
  archive: ["s3"],
  "wiki pending": [""],
  "wiki read": ["s1"],
  "wiki build": [""],
  "wiki query": ["wombat"],
  "wiki pages": [""],
  "wiki show": ["index"],
  "wiki check": [""],
  stats: [""],
  recall: ["--replay"],
  "session-start": ["--cwd /work/zoo --all", "--source compact --session s1 --all --cwd /work/zoo"],
  index: [""],
  "index stats": [""],
  "index rebuild": [""],
  upkeep: [""],
  doctor: ["--deep"],
  redact: ["--dry-run"],
  forget: ["--text wombat --dry-run", "--session s4 --dry-run"],
  sync: ["shared"],
  backup: ["all.backup"],
  "import prompts": ["--dry-run"],
};
/** They print counts, paths or advice, and history at most in passing. */
const QUIET =
  /^(?:graph rebuild|recall|related|maneuvers|cooccurrence|tag|archive|restore|resume|wiki (?:build|check)|index|upkeep|doctor|redact|forget|sync|backup|import)/;
/** They print no history, or speak a protocol in JSON. */
const NOT_WALKED =
  /^(?:explore|mcp|hook|(?:un)?install|completion|log|embed|eval|wiki (?:apply|instructions)|import (?!prompts).*)$/;

describe("over a history full of control sequences", () => {
  const home = new Home();
  beforeAll(() => {
    const setting = { cwd: "/work/zoo", branch: noisy("wombat"), at: Date.now() - 3_600_000 };
    const work = (session) =>
      session
        .prompt(noisy("Feed the wombat"))
        .thinking(noisy("wombat"))
        .run(noisy("npm test"), noisy("TypeError: wombat is not fed"), 1)
        .run(noisy("sed -i s/a/b/ feed.ts"), "")
        .run(noisy("npm test"), noisy("ok"))
        .run(noisy("kubectl apply -f wombat.yaml"), noisy("ok"))
        .run("git commit -m Feed", noisy("[main 1a2b3c4] Feed the wombat"))
        .reply(noisy("We decided to feed the wombat at noon, because it sleeps."));
    const first = work(claude("s1", setting))
      .prompt(noisy("Edit the wombat"))
      .tool("Edit", { file_path: "/work/zoo/feed.ts", old_string: NOISE, new_string: noisy("wombat") }, NOISE)
      .tool("Write", { file_path: noisy("/work/zoo/wombat"), content: NOISE }, NOISE)
      .tool(noisy("Tool"), { [NOISE]: NOISE }, NOISE)
      .reply(noisy("wombat"), { model: noisy("model") })
      .compact(noisy("wombat"))
      .title(noisy("wombat"))
      .raw({ type: noisy("unknown") });
    const elsewhere = { ...setting, cwd: noisy("/work/wombat") };
    home.save(first, first.agent("a1").turn(noisy("wombat")), first.fork("fork").turn(noisy("wombat")));
    home.save(work(codex("s2", setting)), work(copilot("s3", setting)), work(claude("s4", elsewhere)));
    home.write(".claude/history.jsonl", [
      { display: noisy("wombat"), project: elsewhere.cwd, timestamp: 1e12 },
    ]);
    if (!isWindows) home.write(".claude/projects/p/\x1b[2J.jsonl", '[{"type":"user"}]');
    const event = {
      summary: noisy("wombat"),
      symptom: noisy("wombat"),
      cause: NOISE,
      decisions: [noisy("wombat")],
    };
    home.write(
      ".backtrail/events/own.jsonl",
      ["investigation", "milestone_session_wrapup", "custom_note", noisy("type")].map((type) => ({
        ...event,
        type,
        timestamp: Date.now(),
        session_id: "s1",
        project: "zoo",
        cwd: "/work/zoo",
        playbook_id: "feeding",
      })),
    );
  });
  afterAll(() => home.dispose());

  test("every command is walked, or is known to print none", () => {
    const names = COMMANDS.map(({ name }) => name).filter((name) => !NOT_WALKED.test(name));
    expect(Object.keys(RUNS).sort()).toEqual(names.sort());
  });

  const lines = Object.entries(RUNS).flatMap(([name, runs]) => runs.map((run) => `${name} ${run}`.trim()));
  test.each(lines)("`%s` prints none of them", async (line) => {
    const { status, stdout, stderr } = await cli(home, line.split(" "), { env: { TERM: "xterm-256color" } });
    expect(stdout + stderr).not.toMatch(CONTROL);
    expect(status, stdout + stderr).toBeLessThan(/^(?:doctor|wiki check)/.test(line) ? 2 : 1);
    expect(stdout).toMatch(QUIET.test(line) ? /\w/ : /wombat/i);
  });
});
