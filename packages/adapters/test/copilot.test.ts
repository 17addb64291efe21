import { expect, test } from "vitest";
import { copilotAdapter } from "../src/index.js";
import { actionsIn, folderWith, partsOf, sessionsIn, textsOf } from "./support.js";

const read = (events) => {
  const records = events.map(([type, data], n) => ({ type, data, id: `e${n}` }));
  return sessionsIn(copilotAdapter, folderWith({ "session-state/s1.jsonl": records })).get("s1");
};

test("old logs' cumulative totals add up once", () => {
  const shutdown = (inputTokens, outputTokens) => [
    "session.shutdown",
    { modelMetrics: { m: { usage: { inputTokens, outputTokens } } } },
  ];
  const reply = (outputTokens) => ["assistant.message", { content: "ok", outputTokens }];
  expect(
    read([reply(4), shutdown(100, 10), shutdown(100, 10), reply(5), shutdown(250, 15), reply(3)]).tokens,
  ).toEqual({ input: 250, output: 18 });
});

test("only what a person typed is a prompt", () => {
  const messages = [
    { content: "typed" },
    { content: "" },
    { content: "body", source: "skill-x" },
    { content: "go on", isAutopilotContinuation: true },
  ];
  expect(textsOf(read(messages.map((data) => ["user.message", data])))).toEqual(["typed"]);
});

test("an old sub-agent is known by the call that started it", () => {
  const session = read([
    ["tool.execution_start", { toolCallId: "t1", toolName: "task", arguments: {} }],
    ["subagent.started", { toolCallId: "t1", agentName: "explore" }],
    ["assistant.message", { content: "inside", parentToolCallId: "t1" }],
  ]);
  expect(
    session.agents.map((agent) => [agent.facts.parentToolCallId, agent.facts.agentType, textsOf(agent)]),
  ).toEqual([["t1", "explore", ["inside"]]]);
});

test("results lose their exit note and gutter", () => {
  const session = read([
    ["tool.execution_complete", { success: true, result: { content: "boom\n<exited with exit code 2>" } }],
    [
      "tool.execution_complete",
      { result: { content: "1. a\n2.   b\n3." }, toolTelemetry: { properties: { command: "view" } } },
    ],
    ["tool.execution_complete", { result: { content: "1. a\n2. b" } }],
  ]);
  expect(partsOf(session)).toMatchObject([
    { text: "boom", exitCode: 2, isError: true },
    { text: "a\n  b\n" },
    { text: "1. a\n2. b" },
  ]);
});

test("a web search gives its sources", () => {
  const page = { title: "Guide", url: "https://example.com/guide" };
  const content = JSON.stringify({
    type: "output_text",
    text: { value: "Use it.", annotations: [{ url_citation: page }] },
  });
  const session = read([
    ["tool.execution_start", { toolCallId: "t1", toolName: "web_search", arguments: { query: "q" } }],
    ["tool.execution_complete", { toolCallId: "t1", result: { content } }],
  ]);
  expect(actionsIn(session, "webSearch")).toEqual([{ type: "webSearch", query: "q", results: [page] }]);
});

test("a title that resembles the fork notice does not hide the parent", () => {
  const message = 'Forked from "use (a) as "b" (c)" (p0) as "use (a) as "b" (c) (fork)" (s1).';
  expect(read([["session.info", { infoType: "fork", message }]]).facts.forkedFrom).toBe("p0");
});

test.each([
  ["name: 'It''s: here'\n", "It's: here"],
  ['\ufeffname: "a \\"b\\""\r\n', 'a "b"'],
  ["name: |-\n  one\n  two\ncwd: /p\n", "one two"],
  ["summary: Older\n", "Older"],
])("reads the title from %j", (yaml, title) => {
  const stream = { sessionId: "s1", role: "side/workspace.yaml", format: "text" };
  expect(copilotAdapter.readDocument(stream, yaml)).toEqual([
    { type: "facts", agentId: null, facts: { title } },
  ]);
});
