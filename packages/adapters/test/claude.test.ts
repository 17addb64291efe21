import { describe, expect, test } from "vitest";
import { claudeAdapter, discover } from "../src/index.js";
import {
  abandonedPrompts,
  eventsOf,
  folderWith,
  ofType,
  outline,
  partsOf,
  sessionsIn,
  textsOf,
} from "./support.js";

const user = (uuid, parentUuid, content = uuid, more = {}) => ({
  type: "user",
  uuid,
  parentUuid,
  message: { content },
  ...more,
});
const assistant = (uuid, parentUuid, blocks = [{ type: "text", text: uuid }], message = {}) => ({
  type: "assistant",
  uuid,
  parentUuid,
  message: { content: blocks, ...message },
});
const call = (id, name = "Bash", input = { command: id }) => [{ type: "tool_use", id, name, input }];
const result = (id, content = id) => [{ type: "tool_result", tool_use_id: id, content }];
const queue = (operation, content?) => ({ type: "queue-operation", operation, content });
const absorbed = (uuid, prompt) => ({
  type: "attachment",
  uuid,
  attachment: { type: "queued_command", prompt },
});
const read = (records, more = {}) =>
  sessionsIn(claudeAdapter, folderWith({ "projects/p/s1.jsonl": records, ...more })).get("s1");
const opening = [user("u1", null), assistant("a1", "u1")];

describe("a queued prompt appears once", () => {
  test.each([
    { name: "with no other record", rest: [], want: [["u1", "a1", "go"]] },
    {
      name: "when only dequeued",
      rest: [queue("dequeue"), assistant("a2", "a1")],
      want: [["u1", "a1", "go", "a2"]],
    },
    {
      name: "when a user record carries it",
      rest: [queue("dequeue"), user("u2", "a1", "go")],
      want: [["u1", "a1"], ["go"]],
    },
    {
      name: "when an attachment carries it",
      rest: [queue("remove", "go"), absorbed("q", "go")],
      want: [["u1", "a1", "go"]],
    },
    {
      name: "when both carry it",
      rest: [absorbed("q", "go"), user("u2", "q", "go")],
      want: [["u1", "a1"], ["go"]],
    },
    {
      name: "when joined to another",
      rest: [queue("enqueue", "on"), user("u2", "a1", "go\non")],
      want: [["u1", "a1"], ["go\non"]],
    },
    {
      name: "and again if typed again",
      rest: [queue("remove"), assistant("a2", "a1"), user("u2", "a2", "go")],
      want: [["u1", "a1", "go", "a2"], ["go"]],
    },
  ])("$name", ({ rest, want }) => {
    expect(outline(read([...opening, queue("enqueue", "go"), ...rest]))).toEqual(want);
  });

  test("unless it is taken back for editing", () => {
    expect(textsOf(read([...opening, queue("enqueue", "go"), queue("popAll", "go")]))).toEqual(["u1", "a1"]);
  });
});

describe("rewinds", () => {
  const two = [...opening, user("u2", "a1"), assistant("a2", "u2")];
  const caveat = (uuid, parent) => user(uuid, parent, "Caveat: The messages below", { isMeta: true });
  const boundary = (uuid) => ({ type: "system", subtype: "compact_boundary", uuid, parentUuid: null });
  const summary = (uuid, parent) => user(uuid, parent, uuid, { isCompactSummary: true });

  test.each([
    { name: "abandon what a new prompt skips", records: [...two, user("u3", "a1")], want: ["u2"] },
    { name: "are undone by going back", records: [...two, user("u3", "a1"), user("u4", "a2")], want: ["u3"] },
    {
      name: "are seen through a reminder",
      records: [...two, user("m", "a1", "x", { isMeta: true }), user("u3", "m")],
      want: ["u2"],
    },
    {
      name: "are seen through a fresh caveat",
      records: [...two, caveat("c", "a1"), user("b", "c", "<bash-input>ls</bash-input>")],
      want: ["u2"],
    },
    {
      name: "can reach the first prompt",
      records: [{ type: "progress", uuid: "p" }, user("u1", "p"), user("u2", "p")],
      want: ["u1"],
    },
    { name: "are not missing parents", records: [...two, user("u3", "lost"), user("u4", null)], want: [] },
    {
      name: "are not commands that share a caveat",
      records: [
        caveat("c", null),
        user("b1", "c", "<bash-input>ls</bash-input>"),
        user("u1", "b1"),
        user("b2", "c", "<bash-input>pwd</bash-input>"),
      ],
      want: [],
    },
    {
      name: "are not parallel results",
      records: [
        user("u1", null),
        assistant("a1", "u1", call("t1")),
        assistant("a2", "a1", call("t2")),
        user("r2", "a2", result("t2")),
        user("r1", "a1", result("t1")),
        user("u2", "r2"),
      ],
      want: [],
    },
  ])("$name", ({ records, want }) => {
    expect(abandonedPrompts(read(records))).toEqual(want);
  });

  test("are not rows that a second compaction repeats", () => {
    const session = read([
      ...opening,
      boundary("b1"),
      summary("s1", "b1"),
      user("u2", "s1"),
      assistant("a2", "u2"),
      ...opening,
      user("u3", "a1"),
      boundary("b2"),
      summary("s2", "b2"),
    ]);
    expect(outline(session)).toEqual([["u1", "a1"], ["s1", "u2", "a2"], ["u3"], ["s2"]]);
    expect(abandonedPrompts(session)).toEqual([]);
  });
});

describe("forks", () => {
  test("keep their parent when the copied rows repeat without it", () => {
    const stamped = opening.map((record) => ({ ...record, forkedFrom: { sessionId: "s0" } }));
    const session = read([...stamped, ...opening.map((record) => ({ ...record, parentUuid: null }))]);
    expect([session.facts.forkedFrom, textsOf(session)]).toEqual(["s0", ["u1", "a1"]]);
  });

  test("are told from renamed copies by a change of session id", () => {
    const copied = user("u1", null, "u1", { sessionId: "s0" });
    expect(read([copied]).facts.forkedFrom).toBeUndefined();
    expect(read([copied, user("u2", "u1", "u2", { sessionId: "s1" })]).facts.forkedFrom).toBe("s0");
  });

  test("are not suggested by reused or missing ids", () => {
    const key = (record, sessionId) => ofType(eventsOf(claudeAdapter, [record], sessionId), "part")[0].key;
    expect(key(user("u1", null, "same"), "a")).toBe(key(user("u1", null, "same"), "b"));
    expect(key(user("u1", null, "this"), "a")).not.toBe(key(user("u1", null, "that"), "b"));
    expect(key(user(undefined, null, "same"), "a")).not.toBe(key(user(undefined, null, "same"), "b"));
  });
});

test("streamed rows count their largest output once, and keep every block", () => {
  const rows = [9, 9, 159].map((output_tokens, n) =>
    assistant(`a${n}`, "u1", undefined, {
      id: "m1",
      usage: { input_tokens: 1, cache_read_input_tokens: 4, output_tokens },
    }),
  );
  const session = read([user("u1", null), ...rows]);
  expect([session.tokens, textsOf(session, "reply")]).toEqual([
    { input: 5, output: 159 },
    ["a0", "a1", "a2"],
  ]);
});

test.each([
  { name: "half a surrogate pair", content: "cut \ud83d", want: "cut \ufffd" },
  { name: "a reminder", content: "ok\n<system-reminder>\nrules\n</system-reminder>\n", want: "ok" },
  {
    name: "an unclosed reminder",
    content: "grep <system-reminder> here",
    want: "grep <system-reminder> here",
  },
  { name: "a tab gutter", content: "7\ta\n8\t\tb", want: "a\n\tb" },
  { name: "an arrow gutter", content: "     1→a\n     2→", want: "a\n" },
  { name: "sizes that are no gutter", content: "4\t./a\n12\t./b", want: "4\t./a\n12\t./b" },
  {
    name: "an image",
    content: [
      { type: "image", source: { data: "AAAA" } },
      { type: "text", text: "logo" },
    ],
    want: "logo",
  },
])("a tool result with $name", ({ content, want }) => {
  expect(claudeAdapter.decode(user("r", null, result("t", content)))).toMatchObject([{ text: want }]);
});

test("a start-up hook shares the first prompt's turn, and a deferring one sets the status", () => {
  const hook = (uuid, hookName, stdout) => ({
    type: "attachment",
    uuid,
    attachment: { type: "hook_success", hookName, toolUseID: "t1", stdout, exitCode: 0 },
  });
  const session = read([
    hook("h1", "SessionStart:startup", "hi"),
    ...opening,
    hook("h2", "PreToolUse:Bash", '{"hookSpecificOutput":{"permissionDecision":"defer"}}'),
  ]);
  expect([session.turns.length, session.facts.status]).toEqual([1, "deferred"]);
  expect(partsOf(session, "hook")).toMatchObject([
    { eventName: "SessionStart", text: "hi" },
    { toolName: "Bash", toolUseId: "t1", decision: "defer" },
  ]);
});

describe("sub-agents", () => {
  const side = (record) => ({ ...record, isSidechain: true, sessionId: "s1" });

  test("are found in nested folders and beside the session, without making sessions", () => {
    const session = read(opening, {
      "projects/p/s1/subagents/workflows/wf_1/agent-a.jsonl": [side(user("x", null))],
      "projects/p/s1/subagents/workflows/wf_1/agent-a.meta.json": { agentType: "worker" },
      "projects/p/agent-b.jsonl": [side(user("y", null))],
    });
    expect(session.agents.map((agent) => [agent.agentId, agent.facts.agentType, partsOf(agent)])).toEqual([
      ["a", "worker", [{ type: "prompt", text: "x", author: "agent" }]],
      ["b", undefined, [{ type: "prompt", text: "y", author: "agent" }]],
    ]);
  });

  test("that run inline and in parallel are told apart and linked to their calls", () => {
    const session = read([
      user("u1", null),
      assistant("a1", "u1", [...call("t1", "Task", { prompt: "x" }), ...call("t2", "Task", { prompt: "y" })]),
      ...[user("y", null), user("x", null), assistant("y2", "y"), assistant("x2", "x")].map(side),
    ]);
    expect(session.agents.map((agent) => [agent.facts.parentToolCallId, textsOf(agent)])).toEqual([
      ["t2", ["y", "y2"]],
      ["t1", ["x", "x2"]],
    ]);
  });

  test("that only warm a cache yield nothing", () => {
    const events = eventsOf(
      claudeAdapter,
      [user("w", null, "Warmup", { cwd: "/p" }), assistant("a", "w")].map(side),
      "s1",
      "agent/w",
    );
    expect(events).toEqual([{ type: "skipped", reason: "warmup-agent" }]);
  });
});

test("team and task files belong to the lead's session", () => {
  const members = [{ name: "ana", agentType: "reviewer", prompt: "Review." }];
  const task = { id: "1", subject: "Check", status: "in_progress", owner: "ana" };
  const { facts } = read(opening, {
    "teams/red/config.json": { leadSessionId: "s1", members },
    "tasks/red/1.json": task,
    "tasks/solo/1.json": task,
  });
  expect(facts).toMatchObject({ teamName: "red", teamMembers: members, teamTask: task });
});

test("side files are sorted by format, and notes and hook output are left out", () => {
  const root = folderWith({
    "projects/p/memory/notes.jsonl": "{}",
    "projects/p/s1/tool-results/a.png": "",
    "projects/p/s1/tool-results/b.json": '[{"type":"text","text":"one\\ntwo"}]',
    "projects/p/s1/tool-results/hook-1-stdout.txt": "context",
  });
  const [image, blocks, hook, ...rest] = Array.from(discover(claudeAdapter, root), ({ stream }) => stream);
  expect([image.format, rest]).toEqual(["binary", []]);
  expect(claudeAdapter.readDocument(blocks, '[{"type":"text","text":"one\\ntwo"}]')).toMatchObject([
    { turn: -1, part: { text: "one\ntwo" } },
  ]);
  expect(claudeAdapter.readDocument(hook, "context")).toEqual([]);
});

test("saved state is compact, holds no text, and still sees a rewind", () => {
  const stream = { sessionId: "s1", role: "main", format: "lines" };
  const parser = claudeAdapter.createParser(stream);
  parser.push(queue("enqueue", "zebra queued"));
  for (let n = 0; n < 200_000; n++) {
    parser.push(
      n % 20 === 0 ? user(`r${n}`, `r${n - 1}`, "zebra", { cwd: "/zebra" }) : assistant(`r${n}`, `r${n - 1}`),
    );
  }
  const saved = parser.save();
  expect(saved.length / 200_000).toBeLessThan(12.1);
  expect(saved.split("\n")[0]).not.toContain("zebra");
  const events = claudeAdapter.createParser(stream, saved).push(user("again", "r199959"));
  expect(ofType(events, "turnUpdate").map(({ turn, abandoned }) => [turn, abandoned])).toEqual([
    [9999, true],
    [9998, true],
  ]);
});
