import { readFileSync, statSync } from "node:fs";
import { CORPORA, temporaryHome } from "@backtrail/testing/home";
import { claude, codex } from "@backtrail/testing/transcripts";
import { expect, test } from "vitest";
import { statsSchema } from "../src/schemas.js";

const LOG = ".backtrail/state/usage.jsonl";
const spent = (input_tokens, output_tokens) => ({ usage: { input_tokens, output_tokens } });
const use = (timestamp, tool, fields = {}) => ({
  version: 1,
  timestamp,
  via: "mcp",
  tool,
  found: 1,
  ...fields,
});

function twoDays() {
  return claude("s1", { at: "2026-01-25T04:08:00Z" })
    .prompt("One")
    .reply("Done.", spent(100, 10))
    .at("2026-01-25T20:00:00Z")
    .prompt("Two")
    .reply("Done.", spent(200, 20));
}

test("on the recorded corpora, every breakdown adds up to the sessions' own tokens", async () => {
  const memory = await temporaryHome()
    .copyCorpus(...Object.keys(CORPORA))
    .refreshed();
  const stats = statsSchema.parse(await memory.stats());
  const sessions = await memory.sessions({ limit: Infinity });
  const tokensOf = (rows) => ({
    input: rows.reduce((sum, { tokens }) => sum + (tokens.input ?? 0), 0),
    output: rows.reduce((sum, { tokens }) => sum + (tokens.output ?? 0), 0),
  });
  expect(stats.totals.sessions).toBe(sessions.length);
  expect(stats.totals.tokens.output).toBeGreaterThan(0);
  for (const rows of [[stats.totals], stats.projects, stats.providers, stats.days]) {
    expect(tokensOf(rows)).toEqual(tokensOf(sessions));
  }
  // Each client compacted by hand once, and Claude Code and Codex also did so by themselves. Forks copy some.
  expect(
    Object.fromEntries(stats.providers.map(({ provider, compactions }) => [provider, compactions])),
  ).toEqual({
    claude: 2,
    codex: 2,
    copilot: 1,
  });
});

test("a turn belongs to the reader's own day", async () => {
  const memory = await temporaryHome(twoDays()).refreshed({ env: { TZ: "America/Los_Angeles" } });
  expect((await memory.stats()).days).toMatchObject([
    { day: "2026-01-24", sessions: 1, turns: 1, tokens: { input: 100, output: 10 } },
    { day: "2026-01-25", sessions: 1, turns: 1, tokens: { input: 200, output: 20 } },
  ]);
  expect((await memory.stats({ since: "2026-01-25" })).totals).toMatchObject({
    turns: 1,
    tokens: { input: 200 },
  });
});

test("a fork adds only its own turns and tokens", async () => {
  const parent = twoDays();
  const memory = await temporaryHome(
    parent,
    parent.fork("s2").prompt("Three").reply("Done.", spent(400, 40)),
  ).refreshed();
  expect((await memory.stats()).totals).toMatchObject({
    sessions: 2,
    turns: 3,
    tokens: { input: 700, output: 70 },
  });
});

test("sessions are counted by state, and filtered", async () => {
  const memory = await temporaryHome(
    twoDays(),
    codex("c1", { cwd: "/work/billing" }).turn("Hello"),
  ).refreshed();
  await memory.archive("s1");
  await memory.refresh();
  expect((await memory.stats()).states).toEqual({ archived: 1, completed: 1 });
  expect((await memory.stats({ project: "billing" })).providers).toMatchObject([
    { provider: "codex", turns: 1 },
  ]);
});

test("recall is summed up by tool, query and caller, past torn lines", async () => {
  const home = temporaryHome()
    .write(LOG, [
      use("2026-03-01T10:00:00Z", "search", {
        session_id: "a",
        asked: "Retry  limit",
        found: 4,
        project: "shop",
      }),
      use("2026-03-01T10:01:00Z", "context", { session_id: "b", asked: "s9" }),
      use("2026-03-01T10:02:00Z", "context", { session_id: "a", asked: "s9" }),
      use("2026-03-01T10:03:00Z", "search", { via: "cli", asked: "retry limit", found: 0 }),
      use("2026-03-02T10:00:00Z", "sessions", { via: "cli" }),
    ])
    .append(LOG, '{"version":1,"timest\n[]\nnull\n{"version":1,"tool":7}\n');
  const memory = await home.open({ env: { TZ: "UTC" } });
  expect((await memory.stats()).recall).toEqual({
    calls: 5,
    unreadable: 4,
    emptyRate: 0.2,
    via: { mcp: 3, cli: 2 },
    tools: [
      { tool: "search", calls: 2, meanResults: 2, emptyRate: 0.5 },
      { tool: "context", calls: 2, meanResults: 1, emptyRate: 0 },
      { tool: "sessions", calls: 1, meanResults: 1, emptyRate: 0 },
    ],
    days: [
      { day: "2026-03-01", calls: 4 },
      { day: "2026-03-02", calls: 1 },
    ],
    topQueries: [{ name: "retry limit", count: 2 }],
    topOpened: [{ name: "s9", count: 2 }],
    topProjects: [{ name: "shop", count: 1 }],
    patterns: { searchThenOpen: 1, searchOnly: 1, openOnly: 1, other: 1 },
  });
  expect((await memory.stats({ since: "2026-03-02" })).recall.calls).toBe(1);
});

test("the usage log is private, and holds no secret, even where the query is cut", async () => {
  const home = temporaryHome();
  const memory = await home.open({ env: { CODEX_THREAD_ID: "t1" } });
  const asked = `${"word ".repeat(37)}ghp_${"a1B2c3".repeat(6)}`;
  await memory.logRecall({ via: "cli", tool: "search", asked, found: 0 });
  const text = readFileSync(home.at(LOG), "utf8");
  expect(JSON.parse(text)).toMatchObject({
    version: 1,
    session_id: "t1",
    asked: expect.stringContaining("[REDACTED"),
  });
  expect(text).not.toContain("a1B2c3");
  if (process.platform !== "win32") expect(statSync(home.at(LOG)).mode & 0o077).toBe(0);
});

test("a full log replaces the one before it", async () => {
  const full = (tool) => Array.from({ length: 14_000 }, () => use("2026-03-01T10:00:00Z", tool));
  const home = temporaryHome()
    .write(".backtrail/state/usage.1.jsonl", full("oldest"))
    .write(LOG, full("older"));
  const memory = await home.open();
  await memory.logRecall({ via: "cli", tool: "newest", found: 1 });
  expect((await memory.stats()).recall.tools.map(({ tool }) => tool)).toEqual(["older", "newest"]);
});

test("a log that cannot be written fails no call", async () => {
  const memory = await temporaryHome().write(".backtrail/state", "in the way").open();
  await expect(memory.logRecall({ via: "cli", tool: "search", found: 1 })).resolves.toBeUndefined();
});

test("a newer log is refused", async () => {
  const memory = await temporaryHome()
    .write(LOG, [{ version: 2 }])
    .open();
  await expect(memory.stats()).rejects.toMatchObject({ code: "newer_format" });
});
