import { readdirSync, readFileSync } from "node:fs";
import { Home } from "@backtrail/testing/cli";
import { explore } from "@backtrail/testing/explore";
import { connect } from "@backtrail/testing/mcp";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { published } from "../published.js";
import { expectHookLogs } from "./library.js";
import {
  expectCliRecalls,
  expectLibraryRecalls,
  expectPluginRecalls,
  newUser,
  npm,
  root,
  run,
  WORD,
  withClient,
} from "./support.js";

const tarballs = new Home();
let packed: { name: string; filename: string }[];

beforeAll(async () => {
  const workspaces = published.map(({ manifest }) => `--workspace=${manifest.name}`);
  packed = JSON.parse(
    await npm(tarballs, ["pack", "--json", "--pack-destination", tarballs.path, ...workspaces], root),
  );
});
afterAll(() => tarballs.dispose());

/** A user who has the chosen tarballs for as long as the suite runs. */
function userOf(isChosen: (name: string) => boolean) {
  const home = newUser();
  beforeAll(async () => {
    const files = packed.filter(({ name }) => isChosen(name)).map(({ filename }) => tarballs.at(filename));
    await npm(home, ["install", "--ignore-scripts", ...files]);
  });
  afterAll(() => home.dispose());
  return home;
}

function expectPicture(file: string) {
  expect(readFileSync(file).toString("latin1", 1, 4)).toBe("PNG");
}

async function expectPage(url: string | URL) {
  const page = await (await fetch(url)).text();
  const [, script] = /<script[^>]* src="([^"]+)"/.exec(page);
  expect((await fetch(new URL(script, url))).headers.get("content-type")).toContain("javascript");
}

describe("the CLI's tarball alone", () => {
  const home = userOf((name) => name === "backtrail");
  const bin = home.at("node_modules/.bin/backtrail");
  const json = async (...args: string[]) => JSON.parse(await run(home, [bin, ...args, "--json"]));

  test("searches, and opens a hit", () => expectCliRecalls(home, [bin]));

  test("has the demo", async () => {
    expect((await json("search", "retry limit", "--demo")).totalHits).toBeGreaterThan(0);
  });

  test("logs what a hook is told", async () => {
    const payload = {
      hook_event_name: "PostToolUse",
      session_id: "0b1c2d3e-0000-4000-8000-000000000001",
      cwd: home.path,
      tool_name: "WebFetch",
      tool_use_id: "toolu_1",
      tool_input: { url: "https://example.com/quokka", prompt: "Read it" },
    };
    await run(home, [bin, "hook"], { input: JSON.stringify(payload) });
    expect(await run(home, [bin, "search", "quokka"])).toContain("https://example.com/quokka");
  });

  test("serves MCP, from a first index", async () => {
    const server = await connect(home, { bin, env: { BACKTRAIL_HOME: home.at("mcp-data") } });
    onTestFinished(() => server.close());
    await expect
      .poll(() => server.call("search", { query: WORD }), { timeout: 120_000 })
      .toContain("backtrail://");
  });

  test("serves the Explorer, from a first index", async () => {
    const explorer = await explore(home, undefined, { BACKTRAIL_HOME: home.at("explorer-data") }, bin);
    onTestFinished(async () => void (await explorer.stop()));
    await explorer.indexed();
    expect((await explorer.api(`search?q=${WORD}`)).totalHits).toBeGreaterThan(0);
    await expectPage(explorer.url);
  });

  test("plans an install", async () => {
    const plan = await run(home, [bin, "install", "--dry-run"], { env: withClient(home) });
    expect(plan).toContain("codex plugin marketplace add");
  });

  test("writes a plugin that works", () => expectPluginRecalls(home, bin));

  test("draws a tree", async () => {
    const [{ sessionId }] = await json("sessions");
    await run(home, [bin, "tree", sessionId, "--format", "png", "--output", "tree.png"]);
    expectPicture(home.at("tree.png"));
  });

  test("encrypts a backup, and restores it elsewhere", async () => {
    const env = { BACKTRAIL_PASSPHRASE: "a long passphrase" };
    await run(home, [bin, "index"]);
    await run(home, [bin, "backup", "history.age", "--encrypt"], { env });
    expect(readFileSync(home.at("history.age"), "latin1")).toMatch(/^age-encryption\.org\/v1\n/);

    const elsewhere = new Home();
    onTestFinished(() => elsewhere.dispose());
    await run(elsewhere, [bin, "backup", "--restore", home.at("history.age")], { env });
    await expectCliRecalls(elsewhere, [bin]);
  });
});

describe("the libraries' tarballs", () => {
  const home = userOf((name) => name !== "backtrail");
  const libraries = published.map(({ manifest }) => manifest).filter(({ exports }) => exports);
  const evaluate = (code: string) => run(home, ["node", "--input-type=module", "--eval", code]);

  test("search, and open a hit", () => expectLibraryRecalls(home));

  test("run a hook that was written for an install from git", () => expectHookLogs(home));

  test.each(libraries)("$name loads, and has its README and licence", async ({ name, exports }) => {
    const entries = Object.keys(exports).filter((path) => !path.includes("*"));
    const imports = entries.map((path) => `await import("${name}${path.slice(1)}")`);
    expect(await evaluate(`console.log([${imports}].every((each) => Object.keys(each).length))`)).toBe(
      "true\n",
    );
    expect(readdirSync(home.at(`node_modules/${name}`))).toEqual(
      expect.arrayContaining(["README.md", "LICENSE"]),
    );
  });

  test("draw a tree, and encrypt a backup", async () => {
    await evaluate(`import { openMemory } from "@backtrail/memory";
      const memory = await openMemory();
      await memory.refresh();
      const [{ sessionId }] = await memory.sessions();
      await memory.tree(sessionId, { output: "tree.png" });
      await memory.backup("history.age", { encrypt: true, passphrase: "a long passphrase" });
      await memory.close();`);
    expectPicture(home.at("tree.png"));
    expect(readFileSync(home.at("history.age"), "latin1")).toMatch(/^age-encryption\.org\/v1\n/);
  });

  test("serve the Explorer's page", async () => {
    const page = await evaluate(`import { startExplorer } from "@backtrail/explorer";
      import { openMemory } from "@backtrail/memory";
      const memory = await openMemory();
      const explorer = await startExplorer(memory, { port: 0 });
      console.log(await (await fetch(explorer.url)).text());
      await explorer.close();
      await memory.close();`);
    expect(page).toContain("<script");
  });
});
