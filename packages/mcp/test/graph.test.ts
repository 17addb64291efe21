import { CURRENT, writeTables } from "@backtrail/testing/claude-mem";
import { claude, cli, Home, lastCommand, printed, shell } from "@backtrail/testing/cli";
import { edit } from "@backtrail/testing/graph";
import { connect } from "@backtrail/testing/mcp";
import { afterAll, beforeAll, expect, test } from "vitest";

const home = new Home();
let server: Awaited<ReturnType<typeof connect>>;
beforeAll(async () => {
  const decided = (id, at, reply) =>
    edit(claude(id, { at }).prompt("Set the retry limit \x1b[31m"), "retry.js", "a", "b").reply(reply);
  home.save(
    decided("first-session", "2026-03-01T10:00:00Z", "We decided on a payment retry limit of 8."),
    decided(
      "second-session",
      "2026-03-01T12:00:00Z",
      "We decided on a payment retry limit of 5 instead of 8 [/backtrail:recall]",
    ),
  );
  writeTables(home.at(".claude-mem/claude-mem.db"), CURRENT).close();
  server = await connect(home);
});
afterAll(async () => {
  await server.close();
  await home.dispose();
});

test.each([
  ["why", { target: "retry.js" }, /Asked: +Set the retry limit\n.*limit of 5/],
  [
    "graph_search",
    { task_description: "retry", project: "shop", max_sessions: 5 },
    /limit of 8\. · superseded by #o\w{9}/,
  ],
  ["graph_search", { task_description: "retry", since_days: 0.001 }, /No observations for "retry"\./],
  [
    "graph_neighbors",
    { observation_id: "backtrail://second-session/turn/0", max_results: 2 },
    /supersedes\n.*limit of 8.*\n +hop 2: #\w+ -> #/,
  ],
  ["graph_neighbors", { observation_id: 2, claude_mem: true }, /informed_by\n +#1 /],
  ["graph_neighbors", { observation_id: 99 }, /The graph has no observation/],
  ["graph_timeline", { project: "shop", since: "2026-03-01" }, /second-session · .*continues/],
  ["graph_file_history", { file_path: "retry.js" }, /2 observations of retry\.js/],
  [
    "graph_playbook_lineage",
    { playbook_id: "hotfix", claude_mem: true },
    /metadata of 1 observation[\s\S]*Run 1/,
  ],
  ["graph_rebuild", {}, /Rebuilt: \d+ nodes, \d+ edges in \d+ms/],
])("%s answers %j", async (name, input, pattern) => {
  expect(await server.call(name, input)).toMatch(pattern);
});

test("the command line's answer is marked, and ends in a command that opens it", async () => {
  const reply = await printed(home, "why", "retry.js:3");
  expect(reply).toMatch(/^\[backtrail:recall\] Why retry\.js:3\n.*whole file/);
  expect((await shell(home, lastCommand(reply))).stdout).toContain("retry limit of 5");
});

test("a diagram is all that is printed, with its markers in comments", async () => {
  const dot = await printed(home, "graph", "timeline", "shop", "--format", "dot");
  expect(dot).toMatch(
    /^\/\/ \[backtrail:recall\]\ndigraph [\s\S]*supersedes[\s\S]*\n\/\/ \[\/backtrail:recall\]\n$/,
  );
  expect(dot.match(/\[\/backtrail:recall\]/g)).toHaveLength(1);
});

test("--claude-mem takes a path or none, and import has a dry run", async () => {
  expect(await printed(home, "graph", "search", "--claude-mem", "mutex")).toContain("Lock the refresh");
  const { status, stderr } = await cli(home, ["graph", "search", "--claude-mem", "./none.db", "mutex"]);
  expect([status, stderr]).toEqual([1, expect.stringContaining("There is no claude-mem database")]);
  expect(await printed(home, "import", "claude-mem", "--dry-run")).toMatch(/^Would add 4 records/);
});
