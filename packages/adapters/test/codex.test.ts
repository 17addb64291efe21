import { expect, test } from "vitest";
import { codexAdapter, discover } from "../src/index.js";
import {
  abandonedPrompts,
  actionsIn,
  eventsOf,
  folderWith,
  ofType,
  outline,
  partsOf,
  sessionsIn,
  textsOf,
} from "./support.js";

const meta = (payload) => ({ type: "session_meta", payload });
const event = (type, more = {}) => ({ type: "event_msg", payload: { type, ...more } });
const item = (payload) => ({ type: "response_item", payload });
const message = (role, text) => ({ type: "message", role, content: [{ type: "input_text", text }] });
const prompt = (text) => [item(message("user", text)), event("user_message", { message: text })];
const reply = (text) => [event("agent_message", { message: text }), item(message("assistant", text))];
const count = (total) =>
  event("token_count", {
    info: {
      total_token_usage: { input_tokens: total },
      last_token_usage: { input_tokens: 10, output_tokens: 1 },
    },
  });
const read = (records) => sessionsIn(codexAdapter, folderWith({ "sessions/s1.jsonl": records })).get("s1");

test("reads the unwrapped generation", () => {
  const session = read([
    { id: "s1", timestamp: "2025-08-01T10:00:00.000Z", instructions: "Rules.", git: { branch: "main" } },
    { record_type: "state" },
    message("user", "<user_instructions>Rules.</user_instructions>"),
    message("user", "<environment_context>\n  <cwd>/p/app</cwd>\n</environment_context>"),
    message("user", "Run it"),
    { type: "reasoning", summary: [{ text: "Hm." }], encrypted_content: "AAAA" },
    { type: "function_call", name: "shell", call_id: "c1", arguments: '{"command":["bash","-lc","make"]}' },
    {
      type: "function_call_output",
      call_id: "c1",
      output: '{"output":"no rule","metadata":{"exit_code":2}}',
    },
    message("assistant", "It fails."),
    message("user", "Run it"),
  ]);
  expect(session).toMatchObject({
    facts: { cwd: "/p/app", gitBranch: "main" },
    turns: [{ timestamp: Date.UTC(2025, 7, 1, 10) }, {}],
  });
  expect(session.skipped).toEqual({});
  expect(outline(session)).toEqual([
    ["Run it", "Hm.", "bash\n-lc\nmake", "no rule", "It fails."],
    ["Run it"],
  ]);
  expect(actionsIn(session, "command")).toEqual([{ type: "command", command: "make", exitCode: 2 }]);
});

test("keeps words said twice, once each", () => {
  expect(
    outline(read([...prompt("go"), ...reply("ok"), ...reply("ok"), ...prompt("go"), ...reply("ok")])),
  ).toEqual([
    ["go", "ok", "ok"],
    ["go", "ok"],
  ]);
});

test("finds the request after context with Windows line ends", () => {
  const message = "# Files mentioned by the user:\r\n\r\n## a.png: C:\\a.png\r\n\r\n## My request:\r\nFix it";
  expect(textsOf(read(prompt(message)))).toEqual(["Fix it"]);
});

test("tells a person's words from what surrounds them", () => {
  const records = [
    ...prompt("# Context from my IDE setup:\n\n## Open tabs: a.ts\n\n## My request for Codex:\nFix it\n"),
    item(message("user", "Warning: too many open processes")),
    ...prompt("<my_tag> is misaligned"),
  ];
  expect(textsOf(read(records))).toEqual(["Fix it", "<my_tag> is misaligned"]);
});

test("a rollback abandons the last live turns", () => {
  const undo = event("thread_rolled_back", { num_turns: 1 });
  expect(
    abandonedPrompts(read([...prompt("a"), ...prompt("b"), ...prompt("c"), undo, undo, ...prompt("d")])),
  ).toEqual(["b", "c"]);
});

test("a fork's copied token counts keep their keys under new timestamps", () => {
  const history = [...prompt("go"), count(10), count(10), event("token_count", { info: null }), count(20)];
  const keys = (id, timestamp, records) =>
    ofType(
      eventsOf(
        codexAdapter,
        records.map((record) => ({ ...record, timestamp })),
        id,
      ),
      "usage",
    ).map(({ key }) => key);
  const parent = keys("p", "2026-01-01T00:00:00Z", [meta({ id: "p" }), ...history]);
  const child = keys("c", "2026-01-02T00:00:00Z", [
    meta({ id: "c", forked_from_id: "p" }),
    ...history,
    count(30),
  ]);
  expect([parent.length, child.slice(0, 2), new Set(child).size]).toEqual([2, parent, 3]);
});

test("a legacy sub-agent's inherited turns are told by their ids", () => {
  const id = (time) => `0199a00${time}-0000-7000-8000-000000000000`;
  const turn = (time, text) => [event("task_started", { turn_id: id(time) }), ...prompt(text)];
  const records = [
    meta({ id: id(2), forked_from_id: "p", parent_thread_id: "p" }),
    ...turn(1, "copied"),
    ...turn(3, "task"),
  ];
  expect(
    ofType(eventsOf(codexAdapter, records, "p", `agent/${id(2)}`), "part").map(({ part }) => part.text),
  ).toEqual(["task"]);
});

test("a command that outlives its call gets its final output and exit code", () => {
  const session = read([
    item({ type: "function_call", name: "exec_command", call_id: "c1", arguments: '{"cmd":"make"}' }),
    item({
      type: "function_call_output",
      call_id: "c1",
      output: "Chunk ID: 1\nWall time: 10 seconds\nProcess running with session ID 7\nOutput:\ncc a",
    }),
    event("item_completed", {
      item: {
        type: "CommandExecution",
        id: "c1",
        command: ["make"],
        aggregated_output: "cc a\nerror",
        exit_code: 2,
      },
    }),
  ]);
  expect(partsOf(session)).toMatchObject([
    { type: "toolCall" },
    { text: "cc a\nerror", exitCode: 2, isError: true },
  ]);
});

test("an empty compaction is still a summary, and an encrypted task shows no ciphertext", () => {
  const content = [
    { text: "Message Type: NEW_TASK\nSender: /root\nPayload:\n" },
    { encrypted_content: "gAAAAABo" },
  ];
  expect(
    partsOf(
      read([item({ type: "agent_message", content }), { type: "compacted", payload: { message: "" } }]),
    ),
  ).toEqual([
    { type: "prompt", text: "", author: "agent" },
    { type: "summary", text: "", form: "compaction" },
  ]);
});

test("counts unknown records by their inner type", () => {
  expect(read([event("novel"), item({ type: "odd" }), { type: "event_msg" }]).skipped).toEqual({
    "unknown-record:event_msg/novel": 1,
    "unknown-record:response_item/odd": 1,
    "malformed-record": 1,
  });
});

test("identifies files wherever they lie, preferring the plain form and waiting for a first line", () => {
  const spawned = (id, parent_thread_id, depth) => [
    meta({ id, source: { subagent: { thread_spawn: { parent_thread_id, depth } } } }),
  ];
  const root = folderWith({
    "archived_sessions/a.jsonl": [meta({ id: "root" })],
    "archived_sessions/a.jsonl.zst": "unfinished",
    "sessions/2026/rollout-child.jsonl": spawned("child", "root", 1),
    "sessions/2026/rollout-grandchild2.jsonl": spawned("grandchild2", "child", 2),
    "sessions/2026/rollout-new.jsonl": '{"type":"session_me',
  });
  expect(
    Array.from(discover(codexAdapter, root), ({ stream }) => `${stream.sessionId} ${stream.role}`),
  ).toEqual(["root main", "root agent/child", "root agent/grandchild2"]);
});

test("leaves out of a reply what only steers the app, but not a review's comments", () => {
  const comment = '::code-comment{title="Off by one" file="cart.ts"}';
  const { turns } = read([
    meta({ id: "s1" }),
    ...prompt("Review it and push"),
    ...reply(`Pushed.\n${comment}\n\n::git-stage{cwd="/p"}\n::git-push{cwd="/p" branch="cart"}`),
  ]);
  expect(turns[0].parts.map(({ text }) => text)).toEqual(["Review it and push", `Pushed.\n${comment}`]);
});
