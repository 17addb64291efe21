import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { addMessage, openDatabase, startOpenCode } from "@backtrail/testing/opencode-home";
import { expect, onTestFinished, test } from "vitest";
import { conformanceCases } from "../src/conformance/index.js";
import { discover, opencodeAdapter } from "../src/index.js";
import { actionsIn, eventsOf, folderWith, ofType, outline, partsOf, sessionsIn, textsOf } from "./support.js";

function start(versions?) {
  const root = folderWith();
  const client = startOpenCode(root, versions);
  onTestFinished(() => client.close());
  return { root, client, read: (id) => sessionsIn(opencodeAdapter, root, { openDatabase }).get(id) };
}

test.each(conformanceCases(opencodeAdapter, "").map(({ name }) => name))("conformance: %s", (name) => {
  const cases = conformanceCases(opencodeAdapter, start(["v1", "v2"]).root, { openDatabase });
  expect(cases.find((each) => each.name === name).run).not.toThrow();
});

test("reads a session of the tree, without injected text", () => {
  const session = start().read("ses_tree");
  expect(session.facts).toMatchObject({
    cwd: "/home/dev/kiln",
    title: "Firing schedule",
    model: "qwen3-coder",
  });
  expect(textsOf(session, "prompt")).toEqual(["Slow the celadon firing"]);
  expect(actionsIn(session, "fileChange")).toMatchObject([{ path: "/home/dev/kiln/ramp.toml" }]);
});

test("a damaged file of the tree costs that file only", () => {
  const { root, read } = start();
  writeFileSync(join(root, "storage/message/ses_tree/msg_t2.json"), '{\n"id":');
  expect(read("ses_tree").skipped).toEqual({ "invalid-json": 1 });
  expect(textsOf(read("ses_tree"), "prompt")).toHaveLength(1);
});

test("a session that the database took over from the tree is read once", () => {
  const { client, read } = start();
  client.exec("INSERT INTO session VALUES ('ses_tree', NULL, '/home/dev/kiln', 'Moved', 1, 1)");
  addMessage(client, "ses_tree", "msg_t1", "user", { type: "text", text: "From the database" });
  expect(outline(read("ses_tree"))).toEqual([["From the database"]]);
});

test("reads turns, compactions, tokens and child sessions of 1.x", () => {
  const session = start().read("ses_loom");
  expect(outline(session).map(([first]) => first)).toEqual([
    "The herringbone selvedge frays",
    "So far: the edge is bound.",
  ]);
  expect(session).toMatchObject({ tokens: { input: 2500, output: 125 } });
  expect(session.skipped).toEqual({});
  expect(session.agents).toMatchObject([
    { agentId: "ses_child", facts: { parentToolCallId: "call_8", agentType: "explore" } },
  ]);
  expect(partsOf(session.agents[0], "prompt")).toMatchObject([{ author: "agent" }]);
});

test("tools give actions, and a failed edit gives none", () => {
  const session = start().read("ses_loom");
  expect(actionsIn(session, "fileRead")).toMatchObject([{ path: "/home/dev/loom/draft.py" }]);
  expect(actionsIn(session, "fileChange").map(({ path }) => path)).toEqual([
    "/home/dev/loom/draft.py",
    "NOTES.md",
  ]);
  expect(actionsIn(session, "command").map(({ exitCode }) => exitCode)).toEqual([1, 0]);
  expect(actionsIn(session, "commit")).toMatchObject([{ sha: "91c0de4" }]);
  expect(actionsIn(session, "fetch")).toMatchObject([{ url: "https://example.org/twill" }]);
});

test("rows of 2.x are merged with the frozen ones by id, and win", () => {
  const session = start(["v1", "v2"]).read("ses_dye");
  expect(session.facts).toMatchObject({ title: "Madder recipe", model: "glm-5" });
  expect(outline(session)).toEqual([
    ["How much madder for a kilo of wool?", "Half a kilo of dried root."],
    ["And the alum?", "cat alum.txt", "15 percent", "150 grams."],
    ["!ls", "alum.txt"],
  ]);
});

test.each([
  { name: "waits while it is being written", age: 0, replies: ["Half a kilo."] },
  { name: "is read once it has stood for long", age: 3_600_000, replies: ["Half a kilo.", "Or a thi"] },
])("an unfinished reply $name", ({ age, replies }) => {
  const { client, read } = start();
  addMessage(
    client,
    "ses_dye",
    "msg_d9",
    "assistant",
    { type: "text", text: "Or a thi", time: { start: 1 } },
    Date.now() - age,
  );
  expect(textsOf(read("ses_dye"), "reply")).toEqual(replies);
});

test("queries only the tables of sessions, and changes no byte", () => {
  const { root } = start(["v1", "v2"]);
  const bytes = () =>
    ["opencode.db", "opencode.db-wal"].map((name) => readFileSync(join(root, name), "base64"));
  const before = bytes();
  const tables = new Set();
  const watching = (path) => {
    const { all, close } = openDatabase(path);
    const watched = (sql) => {
      tables.add(/^SELECT .* FROM (\w+)/.exec(sql)[1]);
      return all(sql);
    };
    return { all: watched, close };
  };
  sessionsIn(opencodeAdapter, root, { openDatabase: watching });
  expect([...tables].sort()).toEqual([
    "message",
    "part",
    "session",
    "session_message",
    "session_v2",
    "sqlite_master",
  ]);
  expect(bytes()).toEqual(before);
});

test("without an opener the database is reported, and the tree is read", () => {
  const errors = [];
  const sources = [
    ...discover(opencodeAdapter, start().root, { onError: (_, error) => errors.push(error.message) }),
  ];
  expect(sources.map(({ stream }) => stream.sessionId)).toEqual(["ses_tree"]);
  expect(errors).toEqual([expect.stringContaining("Pass openDatabase")]);
});

test("2.x: a run's end, a move, a shell command and a sub-agent in the background are understood", () => {
  const call = (id) => ({
    type: "tool",
    id,
    name: "subagent",
    state: {
      status: "completed",
      input: { agent: "general", background: true },
      metadata: { sessionID: "ses_b" },
    },
  });
  const rows = [
    { type: "user", text: "Count the looms" },
    { type: "skill", name: "weaving", text: "How to weave" },
    {
      type: "assistant",
      content: [call("first"), call("second")],
      error: { type: "aborted", message: "Stopped" },
    },
    { type: "idle", outcome: "interrupted" },
    { type: "synthetic", text: '<subagent sessionID="ses_b" state="completed">\nFour looms\n</subagent>' },
    { type: "shell", command: "ls", output: { output: "warp.txt" } },
    { type: "location-switched", location: { directory: "/home/dev/mill" } },
    { type: "idle", outcome: "failed", error: { type: "provider", message: "Out of credit" } },
  ];
  const events = eventsOf(
    opencodeAdapter,
    rows.map((data, at) => ({ type: "message", id: `m${at}`, data })),
  );
  const parts = ofType(events, "part").map(({ part }) => part);
  const factsOf = (id) =>
    Object.assign(
      {},
      ...ofType(events, "facts").flatMap(({ agentId, facts }) => (agentId === id ? facts : [])),
    );
  expect(ofType(events, "skipped")).toEqual([]);
  expect(ofType(parts, "interruption")).toHaveLength(1);
  expect(parts.slice(-4).map(({ text }) => text)).toEqual(["Four looms", "!ls", "warp.txt", "Out of credit"]);
  expect(factsOf("ses_b")).toMatchObject({
    parentToolCallId: "first",
    agentType: "general",
    isBackground: true,
  });
  expect(factsOf(null)).toMatchObject({ movedTo: "/home/dev/mill", status: "idle" });
});
