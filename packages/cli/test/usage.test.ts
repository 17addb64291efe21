import { existsSync, readFileSync } from "node:fs";
import {
  BIN,
  claude,
  cli,
  json,
  launch,
  outcome,
  printed,
  temporaryHome,
  withoutProgress,
} from "@backtrail/testing/cli";
import { expect, test } from "vitest";
import { COMMANDS as ALL } from "../src/commands/table.js";

const COMMANDS = ALL.map(({ name }) => name);
const read = (path) => readFileSync(new URL(path, import.meta.url), "utf8");

test.each([[[]], [["--help"]], [["-h"]], [["help"]], [["graph", "--help"]]])(
  "%j lists the commands, and writes nothing",
  async (args) => {
    const home = temporaryHome();
    const help = await printed(home, ...args);
    expect(
      [...help.matchAll(/^ {2}([a-z-]+(?: [a-z-]+)?)(?: [<[].*[>\]])? {2,}\S/gm)].map(([, name]) => name),
    ).toEqual(COMMANDS);
    expect(existsSync(home.data)).toBe(false);
  },
);

test("a command's help lists its flags, with their values, choices and defaults", async () => {
  const help = await printed(temporaryHome(), "graph", "search", "--help");
  expect(help).toContain("Usage: backtrail graph search [query] [flags]");
  expect(help).toMatch(/--max-sessions <n> +From at most this many sessions \(default: 10\)/);
  expect(help).toMatch(/--claude-mem \[path\] .*\n +--format <name> .*: text, dot or mermaid/);
});

test("--version is that of the package", async () => {
  expect(await printed(temporaryHome(), "--version")).toBe(
    `${JSON.parse(read("../package.json")).version}\n`,
  );
});

test.each([
  ["serach x", "Did you mean search?"],
  ["rebuild", "rebuild?"],
  ["retry limit", "To search, start with `backtrail search`"],
  ["--limit 3 search x", "Put the command before --limit"],
  ["--constructor", "Put the command before"],
  ["search", "Usage: backtrail search <query>"],
  ["search x --limt 3", "Did you mean --limit?"],
  ["search x --proj shop", "Did you mean --project?"],
  ["search git commit --no-verify", "quote the whole query"],
  ["search x --limit", "--limit needs a value"],
  ["search x --project --demo", "--project needs a value"],
  ["search x --limit ten", "--limit must be a whole number"],
  ["search x --hits-per-session 0", "--hits-per-session must be a whole number from 1 up"],
  ["search x --explain=yes", "--explain takes no value"],
  ["search x --since banana", "--since must be a time"],
  ["search x --kind poem", "--kind must be one of"],
  ["search x --since 1d --max-age 2d", "--max-age is another name for --since"],
  ["search x --regex --exact", "--regex or --exact"],
  ["sessions -x", "Unknown flag for sessions: -x"],
  ["context a b", "Unexpected argument for context: b"],
  ["why did we drop Redis", "To ask in your own words, start with `backtrail search`."],
  ["index rebuild --demo", "Unknown flag for index rebuild: --demo"],
])("`%s` is wrong usage", async (line, message) => {
  expect(await cli(temporaryHome(), line.split(" "))).toEqual({
    status: 2,
    stdout: "",
    stderr: expect.stringContaining(message),
  });
});

test.each([
  ["search x --limt 3", 2, "invalid_argument", "--limit"],
  ["search x --session-limit 0", 2, "invalid_argument", "--session-limit"],
  ["context nope", 1, "session_not_found", "nope"],
  ["context s1 --turn 9", 1, "turn_not_found", "9"],
  ["embed", 1, "no_embedder", "config.json"],
])("with --json, `%s` fails on stdout", async (line, exit, code, cause) => {
  const { status, stdout, stderr } = await cli(temporaryHome(claude("s1").turn("Hello")), [
    ...line.split(" "),
    "--json",
  ]);
  expect([status, withoutProgress(stderr)]).toEqual([exit, ""]);
  expect(JSON.parse(stdout)).toEqual({ code, error: expect.stringContaining(cause) });
});

test.each(["search x", "sessions", "context s1", "index", "index stats"])(
  "`%s` fails on a config.json that does not parse, and leaves it alone",
  async (line) => {
    const home = temporaryHome(claude("s1").turn("Hello")).configure('{"exclude": ');
    const file = home.at(".backtrail/config.json");
    expect(await cli(home, line.split(" "))).toEqual({
      status: 1,
      stdout: "",
      stderr: expect.stringContaining(file),
    });
    expect(readFileSync(file, "utf8")).toBe('{"exclude": ');
    expect(existsSync(home.at(".backtrail/archive"))).toBe(false);
  },
);

test.each([
  [["-rf"], "-rf", "wipe"],
  [["rm", "-rf"], "rm -rf", "wipe"],
  [["--no-verify"], "--no-verify", "commit"],
  [["commit --no-verify"], "commit --no-verify", "commit"],
  [["--", "commit", "--no-verify"], "commit --no-verify", "commit"],
  [["--", "--json"], "--json", "format"],
])("search %j takes the dashes as text", async (args, query, sessionId) => {
  const home = temporaryHome(
    claude("wipe").prompt("Tidy up").run("rm -rf build", ""),
    claude("commit").prompt("Save it").run("git commit --no-verify", ""),
    claude("format").prompt("List them").run("gh pr list --json", ""),
  );
  expect(await json(home, "search", ...args)).toMatchObject({
    query,
    excluded: [],
    results: [{ sessionId }],
  });
});

test.each([
  ["18.20.4", 1],
  ["20.18.3", 1],
  ["20.19.0", 0],
])("Node %s exits with %i", async (version, status) => {
  const home = temporaryHome().write(
    "old.cjs",
    `Object.defineProperty(process.versions, "node", { value: "${version}" });`,
  );
  const ended = await outcome(
    launch(home, process.execPath, ["--require", home.at("old.cjs"), BIN, "--version"]),
  );
  const stderr = status
    ? expect.stringContaining(`Node 20.19 or later is needed, and this is ${version}`)
    : "";
  expect(ended).toMatchObject({ status, stderr });
});

test("a question in quotes that `why` cannot answer is pointed to a search, and a file is not", async () => {
  const home = temporaryHome(claude("s1").prompt("Drop Redis"));
  expect(await printed(home, "why", "did we drop Redis")).toContain("search -- 'did we drop Redis'");
  expect(await printed(home, "why", "src/my cart.ts")).not.toContain("Search all history");
});
