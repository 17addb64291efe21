import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { discover, geminiAdapter, readTranscript } from "../src/index.js";
import {
  abandonedPrompts,
  actionsIn,
  fixtures,
  folderWith,
  hits,
  partsOf,
  sessionsIn,
  textsOf,
} from "./support.js";

const sessions = sessionsIn(geminiAdapter, join(fixtures, "gemini", "home"));
const tides = sessions.get("7f3a0c52-1d4e-4b7a-9c11-5e2f8a6b0d01");
const ferry = sessions.get("2b9e6d10-8c3f-4e55-a7d2-0f1c4b7e9a02");

const said = (id, type, content, more = {}) => ({
  id,
  timestamp: "2026-05-04T09:00:00.000Z",
  type,
  content,
  ...more,
});
const CHAT = "tmp/p/chats/session-1.json";

test("finds the directory from .project_root, or from the hash of a path in projects.json", () => {
  expect([tides.facts.cwd, ferry.facts.cwd]).toEqual(["/home/dev/tides", "/home/dev/ferry"]);
});

test("prompts are what was typed, without context or expanded commands and files", () => {
  expect(textsOf(tides, "prompt")).toEqual([
    "Why is the sandpiper forecast an hour late?",
    "Drop the turnstone table",
    "/init",
    "Explain @notes.md",
  ]);
  expect(tides.turns).toHaveLength(4);
  expect(partsOf(tides, "attachment")).toEqual([
    { type: "attachment", path: "notes.md", text: "Slack water lasts ten minutes." },
  ]);
  expect([...hits(tides, "cormorant"), ...hits(tides, "oystercatcher")]).toEqual([]);
});

test("the client's request to go on is no prompt", () => {
  expect(geminiAdapter.decode(said("1", "user", [{ text: "System: Please continue." }]))).toEqual([]);
});

test("a repeated id updates its message, and a list of messages only adds", () => {
  expect(textsOf(tides, "reply")).toEqual([
    "The offset ignored summer time.",
    "Dropped.",
    "Wrote GEMINI.md.",
  ]);
  expect(textsOf(tides, "thinking")).toHaveLength(1);
  expect(tides).toMatchObject({
    tokens: { input: 2000, output: 62 },
    facts: { title: "Fix the late forecast" },
  });
  expect(tides.skipped).toEqual({});
});

test("an update to an earlier turn's message stays in that turn", () => {
  const lines = [
    { sessionId: "s" },
    said("1", "user", "one"),
    said("2", "gemini", "dra"),
    said("3", "user", "two"),
    said("2", "gemini", "draft"),
  ];
  const { turns } = sessionsIn(geminiAdapter, folderWith({ [`${CHAT}l`]: lines })).get("s");
  expect(turns.map(({ parts }) => parts.map(({ text }) => text))).toEqual([["one", "draft"], ["two"]]);
});

test("a rewind abandons the turns from its message on", () => {
  expect(abandonedPrompts(tides)).toEqual(["Drop the turnstone table"]);
});

test("a chat in a session's folder is its sub-agent", () => {
  expect(tides.agents.map((agent) => [agent.agentId, textsOf(agent, "reply")])).toEqual([
    ["k4x9", ["Only the dunlin report calls it."]],
  ]);
});

test("tools give actions, and a cancelled command gives none", () => {
  expect(actionsIn(tides, "fileRead")).toMatchObject([{ path: "src/offset.ts" }]);
  expect([...actionsIn(tides, "fileChange"), ...actionsIn(ferry, "fileChange")]).toMatchObject([
    { path: "src/offset.ts" },
    { path: "/home/dev/ferry/routes.csv" },
  ]);
  expect(actionsIn(tides, "command").map(({ exitCode }) => exitCode)).toEqual([1, 0]);
  expect(actionsIn(tides, "commit")).toMatchObject([{ sha: "4be81c7", branch: "main" }]);
  expect(actionsIn(tides, "fetch")).toMatchObject([{ url: "https://example.org/tides/datum" }]);
  expect(actionsIn(tides, "webSearch")).toMatchObject([
    { query: "neap tide table", results: [{ url: "https://example.org/neaps", title: "Neaps" }] },
  ]);
});

test("a command's output loses the tool's framing", () => {
  expect(partsOf(ferry, "toolResult")[1]).toMatchObject({ text: "12 routes", exitCode: 0 });
});

test("a JSON chat that is written anew with more in it is read on from where it was", () => {
  const messages = [said("1", "user", "one"), said("2", "gemini", "looking")];
  const root = folderWith({ [CHAT]: { sessionId: "s", lastUpdated: 1, messages } });
  const read = (resume?) => [
    ...readTranscript(geminiAdapter, [...discover(geminiAdapter, root)][0], { resume }),
  ];
  const { resume } = read().at(-1);
  messages[1].toolCalls = [
    { id: "c", name: "glob", args: { pattern: "*.md" }, status: "success", resultDisplay: "a.md" },
  ];
  writeFileSync(join(root, CHAT), JSON.stringify({ sessionId: "s", lastUpdated: 2, messages }));
  const events = read(resume);
  expect(events.flatMap(({ part }) => part?.text ?? [])).toEqual(["*.md", "a.md"]);
  expect(events).not.toContainEqual({ type: "restarted" });

  writeFileSync(join(root, CHAT), JSON.stringify({ sessionId: "s", messages: messages.slice(1) }));
  expect(read(resume)[0]).toEqual({ type: "restarted" });
});

test.each([
  { name: "is passed over when its JSONL copy has every message", copied: ["1", "2"], files: 1 },
  { name: "is read too when the copy lacks one", copied: ["2"], files: 2 },
])("a JSON chat $name", ({ copied, files }) => {
  const messages = (ids) => ids.map((id) => said(id, "user", "text"));
  const root = folderWith({
    [CHAT]: { sessionId: "s", messages: messages(["1", "2"]) },
    [`${CHAT}l`]: [{ sessionId: "s" }, ...messages(copied)],
  });
  expect([...discover(geminiAdapter, root)]).toHaveLength(files);
});

test("a JSON chat that is cut short is reported, and nothing outside chats/ is read", () => {
  const root = folderWith({
    [CHAT]: '{"sessionId":"s","mess',
    "oauth_creds.json": "{",
    "tmp/p/logs.json": "{",
  });
  const errors = [];
  expect([...discover(geminiAdapter, root, { onError: (_, error) => errors.push(error.message) })]).toEqual(
    [],
  );
  expect(errors).toEqual([`${join(root, CHAT)} is cut short or is not a JSON object.`]);
});

test("a compaction is a summary, and the messages that it keeps under new ids are not read twice", () => {
  const root = folderWith({
    "tmp/p/chats/session-1.jsonl": [
      { sessionId: "s1", startTime: "2026-05-04T09:00:00.000Z" },
      said("a", "user", [{ text: "go on" }]),
      said("b", "gemini", "The tide is out.", { tokens: { input: 9, output: 1 } }),
      said("c", "user", [{ text: "<state_snapshot>Low water</state_snapshot>" }]),
      said("d", "gemini", [{ text: "Got it. Thanks for the additional context!" }]),
      said("e", "user", [{ text: "go on" }]),
      said("f", "gemini", [{ text: "The tide " }, { text: "is out." }]),
      { $patch: { removeIds: ["a", "b"], updates: [{ id: "f", content: [{ text: "[trimmed]" }] }] } },
      said("g", "user", [{ text: "go on" }]),
    ],
  });
  const session = sessionsIn(geminiAdapter, root).get("s1");
  expect(partsOf(session).map(({ type, text }) => `${type} ${text}`)).toEqual([
    "prompt go on",
    "reply The tide is out.",
    "summary Low water",
    "prompt go on",
  ]);
  expect([abandonedPrompts(session), session.skipped]).toEqual([[], {}]);
});

test("a rewind to a message that a compaction copied abandons the original's turn", () => {
  const root = folderWith({
    "tmp/p/chats/session-1.jsonl": [
      { sessionId: "s1", startTime: "2026-05-04T09:00:00.000Z" },
      said("a", "user", "one"),
      said("b", "user", "two"),
      said("c", "user", "<state_snapshot>Low water</state_snapshot>"),
      said("d", "user", "two"),
      { $patch: { removeIds: ["a", "b"] } },
      { $rewindTo: "d" },
    ],
  });
  expect(abandonedPrompts(sessionsIn(geminiAdapter, root).get("s1"))).toEqual(["two"]);
});
