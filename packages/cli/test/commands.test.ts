import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { dirname } from "node:path";
import { fileURLToPath } from "node:url";
import { claude, cli, json, launch, outcome, printed, temporaryHome } from "@backtrail/testing/cli";
import { expect, test } from "vitest";

const idsOf = ({ results }) => results.map(({ sessionId }) => sessionId).sort();

test("--json prints what the library returns", async () => {
  const home = temporaryHome().copyCorpus("claude-code", "codex", "copilot");
  const flags =
    "--provider claude --provider codex --kind prompt,reply --hits-per-session=1 --now 2027-01-01";
  const found = await json(home, "search", "rounding", ...flags.split(" "));
  const memory = await home.refreshed({ env: { TZ: "UTC" } });
  const options = {
    provider: ["claude", "codex"],
    kind: ["prompt", "reply"],
    hitsPerSession: 1,
    now: "2027-01-01",
  };
  expect(found.results.length).toBeGreaterThan(1);
  expect(found).toEqual(await memory.search("rounding", options));

  const { ref } = found.results[0].hits[0];
  expect(await json(home, "context", ref)).toEqual(await memory.context(ref));
  expect(await json(home, "sessions", "--limit", "3")).toEqual(await memory.sessions({ limit: 3 }));
  expect(await json(home, "index", "stats")).toMatchObject({
    totalRows: (await memory.indexStats()).totalRows,
  });
});

test("a reading command refreshes first, unless given --no-refresh", async () => {
  const home = temporaryHome(claude("s1").turn("One wombat"));
  expect(await printed(home, "index")).toMatch(/^Took in .*\nHistory +1 session/);
  expect(await printed(home, "index")).toMatch(/^No new transcript text/);
  home.save(claude("s2").turn("Another wombat entirely"));
  expect(idsOf(await json(home, "search", "wombat", "--no-refresh"))).toEqual(["s1"]);
  expect(await json(home, "sessions", "--no-refresh")).toHaveLength(1);
  expect(idsOf(await json(home, "search", "wombat"))).toEqual(["s1", "s2"]);
});

test("index rebuild keeps what the client deleted", async () => {
  const home = temporaryHome(claude("s1").turn("One wombat"));
  await printed(home, "index");
  home.remove(".claude");
  expect(await printed(home, "index", "rebuild")).toMatch(/^Rebuilt the index\.\nHistory +1 session/);
  expect(await printed(home, "sessions")).toContain("only in the archive");
});

function homeWithProject() {
  const home = temporaryHome();
  const cwd = home.at("shop");
  mkdirSync(cwd);
  home.save(claude("here", { cwd }).turn("One wombat"), claude("away").turn("Another wombat entirely"));
  return { home, cwd };
}

test("--cwd . and --current mean the working directory", async () => {
  const { home, cwd } = homeWithProject();
  const run = async (...args) => JSON.parse((await cli(home, [...args, "--json"], { cwd })).stdout);
  expect(idsOf(await run("search", "wombat", "--cwd", "."))).toEqual(["here"]);
  expect(await run("sessions", "--current")).toMatchObject({ sessionId: "here" });
  expect(await run("sessions", "--current", "--cwd", "/nowhere")).toBeNull();
});

test("npm start keeps the caller's folder and the exit status, and suggests itself", async () => {
  const { home, cwd } = homeWithProject();
  const script = fileURLToPath(new URL("../../../.ci/start.mjs", import.meta.url));
  const start = (...args) =>
    outcome(launch(home, process.execPath, [script, ...args], { env: { INIT_CWD: cwd } }));
  expect((await start("sessions", "--current")).stdout).toMatch(/: npm start -- context here\n$/);
  expect((await start("serach")).status).toBe(2);
});

test("the package works outside the checkout, with only the dependencies that it declares", async () => {
  const home = temporaryHome().copyCorpus("codex");
  const inCheckout = (path) => fileURLToPath(new URL(`../../../${path}`, import.meta.url));
  cpSync(inCheckout("packages/cli/dist"), home.at("node_modules/backtrail/dist"), { recursive: true });
  const { dependencies } = JSON.parse(readFileSync(inCheckout("packages/cli/package.json"), "utf8"));
  for (const name of Object.keys(dependencies)) {
    mkdirSync(dirname(home.at(`node_modules/${name}`)), { recursive: true });
    symlinkSync(inCheckout(`node_modules/${name}`), home.at(`node_modules/${name}`), "junction");
  }
  // This word is in a compressed transcript, whose decoder loads on demand.
  const args = [home.at("node_modules/backtrail/dist/bin.js"), "search", "bisonzipped"];
  const { stdout } = await outcome(launch(home, process.execPath, args));
  expect(stdout).toContain("Old notes on bisonzipped storage");
});

test("--demo serves every reading command, and touches nothing of the user's", async () => {
  const home = temporaryHome(claude("mine").turn("My own retry limit")).configure("not JSON");
  const temporary = home.at("tmp");
  mkdirSync(temporary);
  const env = {
    TMPDIR: temporary,
    TEMP: temporary,
    CLAUDE_CONFIG_DIR: home.at(".claude"),
    BACKTRAIL_HOME: home.data,
  };
  async function demo(...args) {
    const { status, stdout } = await cli(home, [...args, "--demo", "--json"], { env });
    expect(status, stdout).toBe(0);
    return JSON.parse(stdout);
  }

  const found = await demo("search", "retry limit", "--limit", "200");
  expect(idsOf(found)).not.toContain("mine");
  const { sessionId, hits } = found.results[0];
  expect(await demo("context", hits[0].ref)).toMatchObject({ sessionId });
  expect((await demo("search", "--exact", "ETRY_LIMI")).totalHits).toBeGreaterThan(0);
  expect(await demo("sessions", "--limit", "1000")).toHaveLength(
    (await demo("index", "stats")).indexedSessions,
  );
  home.write("labels.jsonl", [{ text: "retry limit", relevant: [hits[0].ref] }]);
  expect(await demo("eval", "labels.jsonl")).toMatchObject({ queries: 1, byHit: { mrr: 1 } });

  expect(readdirSync(home.data)).toEqual(["config.json"]);
  expect(readdirSync(temporary)).toEqual([]);
});

test("--demo makes no data folder", async () => {
  const home = temporaryHome();
  expect(await printed(home, "index", "stats", "--demo")).toContain("in memory");
  expect(existsSync(home.data)).toBe(false);
});

test("eval prints a table at the cut-offs given", async () => {
  const home = temporaryHome(claude("s1").turn("One wombat"));
  home.write("labels.jsonl", [{ text: "wombat", relevant: ["backtrail://s1/turn/0"] }]);
  expect(await printed(home, "eval", "labels.jsonl", "--k", "1,2")).toMatch(
    /P@1 +P@2 .*\nby hit +1 +100\.0 +50\.0/,
  );
});
