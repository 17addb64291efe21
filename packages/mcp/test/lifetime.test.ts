import { spawn } from "node:child_process";
import { once } from "node:events";
import { BIN, outcome, temporaryHome } from "@backtrail/testing/cli";
import { connect } from "@backtrail/testing/mcp";
import { claude, jsonl } from "@backtrail/testing/transcripts";
import { expect, onTestFinished, test, vi } from "vitest";
import { tryLock } from "../../store/src/index.js";

const request = (id, method, params) => ({ jsonrpc: "2.0", id, method, params });
const INITIALIZE = request(0, "initialize", {
  protocolVersion: "2025-06-18",
  capabilities: {},
  clientInfo: { name: "test", version: "1" },
});
const SEARCH = request(1, "tools/call", { name: "search", arguments: { query: "walrus" } });

const start = (home) => spawn(process.execPath, [BIN, "mcp"], { env: home.env, cwd: home.path });

async function connected(home) {
  const server = await connect(home);
  onTestFinished(server.close);
  return server;
}

/** More than the server indexes on its own thread. */
function large(id: string) {
  const session = claude(id).turn("Find the walrus");
  for (let run = 0; run < 60; run++) session.run(`cat ${run}.log`, `line ${run} `.repeat(12_000));
  return session;
}

test("piped requests are answered, a broken one aside, and the end of stdin ends the server", async () => {
  const server = start(temporaryHome(claude("s1").turn("Find the walrus")));
  server.stdin.end(`${jsonl([INITIALIZE])}{"broken\n${jsonl([SEARCH])}`);
  const { status, stdout } = await outcome(server);
  const replies = stdout
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  expect(status).toBe(0);
  expect(replies.find(({ id }) => id === 1).result.content[0].text).toContain("backtrail://s1/");
});

test.each([
  { how: "its stdin closes", stop: (server) => server.stdin.end() },
  { how: "it is killed", stop: (server) => server.kill("SIGKILL") },
])("the server's indexer is gone when $how", async ({ stop }) => {
  // The indexer loads this too. It would wait for ever, and says when it has come so far.
  const home = temporaryHome(large("s1")).write(
    "stall.cjs",
    `if (process.send) process.send = () => void (console.error("stalled"), setInterval(() => {}, 1000));`,
  );
  const env = { ...home.env, NODE_OPTIONS: `--require ${JSON.stringify(home.at("stall.cjs"))}` };
  const server = spawn(process.execPath, [BIN, "mcp"], { env });
  server.stdin.write(jsonl([INITIALIZE, SEARCH]));
  expect(String(await once(server.stderr, "data"))).toContain("stalled");
  stop(server);
  // It shares the server's stderr, which closes only when both have ended.
  await once(server.stderr.resume(), "end");
});

test("while another process indexes, a call says how much it covers", async () => {
  const home = temporaryHome(claude("old").turn("Find the walrus"));
  await home.refreshed();
  home.save(claude("new").turn("Find the walrus again"));
  const release = tryLock(home.at(".backtrail/state/writer.lock"));
  const server = await connected(home);

  const early = await server.call("search", { query: "walrus" });
  expect(early).toContain("backtrail://old/");
  expect(early).toContain("This answer covers 1 session");
  release();
  const later = await server.call("search", { query: "again" });
  expect(later).toContain("backtrail://new/");
  expect(later).not.toContain("This answer covers");
});

test("much new history is indexed in the background, and then found", async () => {
  const home = temporaryHome();
  const server = await connected(home);
  expect(await server.call("sessions")).toContain("No sessions");
  home.save(large("s1"));
  await vi.waitFor(async () => {
    const found = await server.call("search", { query: '"cat 59.log"' });
    expect(found).toContain("backtrail://s1/");
  }, 60_000);
});

test("a broken config.json is named in each reply, until it is mended", async () => {
  const home = temporaryHome(claude("s1").turn("Hello")).configure('{"exclude": ');
  const server = await connected(home);
  expect(await server.refusal("sessions")).toContain(home.at(".backtrail/config.json"));
  home.configure({});
  expect(await server.call("sessions")).toContain("1 session");
});
