import { appendFileSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { eventsOfCall, toolUsesOf } from "@backtrail/activity";
import { describe, expect, test } from "vitest";
import { discover, readTranscript, rootsOf } from "../src/index.js";
import { vscodeAdapter } from "../src/vscode/adapter.js";
import {
  abandonedPrompts,
  actionsIn,
  folderWith,
  jsonl,
  outline,
  partsOf,
  samplesOf,
  sessionsIn,
  textsOf,
} from "./support.js";

const sessions = sessionsIn(vscodeAdapter, samplesOf(vscodeAdapter));
const lock = sessions.get("3c9e1f70-5a42-4b8d-96e3-d21a7c40f805");
const barge = sessions.get("b7d20e48-16f9-4a03-8c5b-94e3a1f6d206");

const START = Date.parse("2026-05-04T09:00:00Z");
const LOG = "workspaceStorage/w/chatSessions/s1.jsonl";
const request = (n, text, reply, more = {}) => ({
  requestId: `request_${n}`,
  timestamp: START + n * 1000,
  message: { text },
  response: [{ value: reply }],
  modelState: { value: 1 },
  ...more,
});
const chat = (...requests) => ({ version: 3, creationDate: START, requests });
const start = (...requests) => ({ kind: 0, v: chat(...requests) });
const sessionOf = (files) => sessionsIn(vscodeAdapter, folderWith(files)).get("s1");

/** Makes the function that gives the texts which a chat has gained since the last call. */
function follow(root) {
  let resume: never;
  return () => {
    const events = [...readTranscript(vscodeAdapter, [...discover(vscodeAdapter, root)][0], { resume })];
    resume = events.at(-1).resume;
    return events.flatMap((event) => (event.type === "restarted" ? event.type : (event.part?.text ?? [])));
  };
}

test.each([
  ["linux", {}, "/h/.config"],
  ["darwin", {}, "/h/Library/Application Support"],
  ["win32", { APPDATA: "/roaming" }, "/roaming"],
])("looks in VS Code and its variants on %s", (platform, env, data) => {
  expect(rootsOf(vscodeAdapter, env, "/h", platform).slice(0, 2)).toEqual([
    join(data, "Code", "User"),
    join(data, "Code - Insiders", "User"),
  ]);
});

test("enters only the folders of chats", () => {
  expect([...sessions.values()].map(({ skipped }) => skipped)).toEqual([{}, {}, {}]);
  for (const path of [
    "History",
    "globalStorage/github.copilot-chat",
    "workspaceStorage/w/chatEditingSessions",
  ])
    expect(vscodeAdapter.accepts(path.split("/"), true)).toBe(false);
  for (const path of ["settings.json", "globalStorage/storage.json", "workspaceStorage/w/workspace.json"])
    expect(vscodeAdapter.accepts(path.split("/"), false)).toBe(false);
});

test("keeps nothing of the account, a draft or injected instructions", () => {
  const sources = [...discover(vscodeAdapter, samplesOf(vscodeAdapter))];
  const kept = sources.flatMap(({ path, stream }) => [...vscodeAdapter.assemble(path, stream)]).join("\n");
  expect(kept).toContain("sluice");
  expect(kept).not.toMatch(/account-of-dev|unsent draft|otter/);
});

test("prompts are what was typed or answered, and not buttons or notifications", () => {
  expect(textsOf(lock, "prompt")).toEqual([
    "The sluice test fails. Please fix it.",
    "Paint the heron gate red",
    "Paint the gate green",
    "Moss",
  ]);
  expect(lock.turns).toHaveLength(3);
  expect(partsOf(lock, "prompt")[3].question).toMatchObject({
    text: "Which green?",
    options: [{ isChosen: true }, { isChosen: false }],
  });
  expect(partsOf(lock, "attachment")).toMatchObject([{ path: "/home/dev/lock keeper/src/gate.ts" }]);
  expect(partsOf(barge, "prompt")[1]).toMatchObject({ text: "/fix the cargo", form: "command" });
});

test("a reply is read as it was shown, with its model, tokens and end", () => {
  expect(textsOf(lock, "reply").slice(0, 2)).toEqual([
    "I will run the tests.",
    "The basin was missing in `gate.ts`, so it now has a default.",
  ]);
  expect(lock.facts).toMatchObject({ title: "Fix the sluice gate", cwd: "/home/dev/lock keeper" });
  expect(lock.turns[0]).toMatchObject({
    model: "gpt-5-mini",
    durationMs: 42000,
    tokens: { input: 9000, output: 120 },
  });
  expect(partsOf(lock).at(-1).type).toBe("interruption");
  expect(partsOf(barge, "reply").at(-1)).toMatchObject({ isError: true });
});

test("commands have their exit codes, and an edit that failed or a call that was skipped did nothing", () => {
  expect(actionsIn(lock, "command").map(({ exitCode }) => exitCode)).toEqual([1, 0, 0]);
  expect(actionsIn(lock, "fileChange")).toMatchObject([{ path: "/home/dev/lock keeper/src/gate.ts" }]);
  expect(actionsIn(lock, "commit")).toMatchObject([{ sha: "4be91c2" }]);
});

test("a call that failed on one file changed the others", () => {
  const [call] = vscodeAdapter.decode({
    type: "call",
    name: "multi_replace_string_in_file",
    input: { replacements: [{ filePath: "/a" }, { filePath: "/b" }] },
    output: "The following files were successfully edited:\n/b\nString replacement failed: no match",
  });
  expect(call.meaning.edits).toEqual([{ path: "/b" }]);
});

test("a sub-agent has its task and edits, and its command without an exit code claims no success", () => {
  const [agent] = lock.agents;
  expect(agent.facts).toMatchObject({ parentToolCallId: "call_6", agentType: "painter" });
  expect(actionsIn(agent, "fileChange")).toMatchObject([{ path: "/home/dev/lock keeper/src/paint.ts" }]);
  const { call, result } = toolUsesOf(partsOf(agent)).at(-1);
  const events = eventsOfCall(call, result, { sessionId: "s1", provider: "vscode", attempts: true });
  expect(events.map(({ type }) => type)).toEqual(["attempted_commit"]);
});

test("an older client's calls, shown under other ids, are each read once", () => {
  expect(toolUsesOf(partsOf(barge)).map(({ call, result }) => [call.name, result.text])).toEqual([
    ["read_file", "cargo = 40"],
    ["run_in_terminal", "40 tonnes"],
    ["textEdit", ""],
  ]);
});

test.each([
  ["their ids", (id) => id],
  ["other ids", (id) => `shown-${id}`],
])("calls that were shown out of order under %s, or not at all, keep their own results", (_, idOf) => {
  const shown = (command, exitCode) => ({
    kind: "toolInvocationSerialized",
    toolId: "run_in_terminal",
    toolCallId: idOf(command),
    toolSpecificData: { commandLine: { original: command }, terminalCommandState: { exitCode } },
  });
  const commands = ["unshown", "first", "second"];
  const toolCalls = commands.map((id) => ({
    id,
    name: "run_in_terminal",
    arguments: JSON.stringify({ command: id }),
  }));
  const toolCallResults = Object.fromEntries(
    commands.map((id) => [id, { content: [{ value: `of ${id}` }] }]),
  );
  const result = { metadata: { toolCallRounds: [{ toolCalls }], toolCallResults } };
  const session = sessionOf({
    [LOG]: [start(request(1, "Run", "", { response: [shown("second", 2), shown("first", 1)], result }))],
  });
  expect(
    toolUsesOf(partsOf(session)).map(({ call, result }) => [call.text, result.text, result.exitCode]),
  ).toEqual([
    ["unshown", "of unshown", undefined],
    ["second", "of second", 2],
    ["first", "of first", 1],
  ]);
});

test("a request that was edited stays, as abandoned", () => {
  expect(abandonedPrompts(lock)).toEqual(["Paint the heron gate red"]);
});

test("a snapshot that moved to a log is read once, with the requests that the log has dropped", () => {
  const [one, two, three] = [request(1, "One", "A"), request(2, "Two", "B"), request(3, "Three", "C")];
  const session = sessionOf({ [LOG.slice(0, -1)]: chat(one, two), [LOG]: [start(one, three)] });
  expect(textsOf(session, "prompt")).toEqual(["One", "Two", "Three"]);
  expect(abandonedPrompts(session)).toEqual(["Two"]);
});

test("a reply is taken once it ends, and a compacted log has only grown", () => {
  const root = folderWith({ [LOG]: [start(request(1, "One", "Half", { modelState: { value: 0 } }))] });
  const gained = follow(root);
  expect(gained()).toEqual(["One"]);
  const whole = { kind: 2, k: ["requests", 0, "response"], i: 0, v: [{ value: "Half and half" }] };
  appendFileSync(
    join(root, LOG),
    jsonl([whole, { kind: 1, k: ["requests", 0, "modelState"], v: { value: 1 } }]),
  );
  expect(gained()).toEqual(["Half and half"]);
  writeFileSync(join(root, LOG), jsonl([start(request(1, "One", "Half and half"), request(2, "Two", "B"))]));
  expect(gained()).toEqual(["Two", "B"]);
});

test("a reply that never ended is taken as it is after a while", () => {
  const root = folderWith({ [LOG]: [start(request(1, "One", "Half", { modelState: { value: 0 } }))] });
  utimesSync(join(root, LOG), new Date(START), new Date(START));
  expect(follow(root)()).toEqual(["One", "Half"]);
});

test("a damaged or misleading line is reported and costs that line only", () => {
  const odd = jsonl([
    { kind: 1, k: ["__proto__", "polluted"], v: 1 },
    { kind: 1, k: ["requests", 4e9], v: {} },
  ]);
  const push = jsonl([{ kind: 2, k: ["requests"], v: [request(2, "Two", "B")] }]);
  const session = sessionOf({
    [LOG]: `${jsonl([start(request(1, "One", "A"))])}{"kind":2,"k\n${odd}${push}{"kind"`,
  });
  expect(outline(session)).toEqual([
    ["One", "A"],
    ["Two", "B"],
  ]);
  expect(session.skipped).toEqual({ "invalid-json": 1, "malformed-record": 2 });
  expect({}.polluted).toBeUndefined();
});

describe("the directory", () => {
  const factsOf = (workspace, more = {}) =>
    sessionOf({
      "workspaceStorage/w/workspace.json": workspace,
      [LOG]: [start(request(1, "One", "A", more))],
    }).facts;
  const hex = (text) => Buffer.from(text).toString("hex");

  test.each([
    ["file:///c%3A/Users/dev/barge", { cwd: "c:\\Users\\dev\\barge" }],
    ["vscode-remote://wsl%2Bubuntu/home/dev/barge", { cwd: "/home/dev/barge" }],
    ["vscode-remote://ssh-remote%2Bdock/srv/barge", { cwd: "/srv/barge" }],
    [
      `vscode-remote://dev-container%2B${hex('{"hostPath":"/home/dev/barge"}')}/workspaces/app`,
      { cwd: "/workspaces/app", repositoryRoot: "/home/dev/barge" },
    ],
    ["vscode-vfs://github/canal/barge", { remote: "https://github.com/canal/barge" }],
  ])("of %s", (folder, facts) => {
    expect(factsOf({ folder })).toMatchObject(facts);
  });

  test("of several folders is the one that the chat changed, else the first", () => {
    const disk = folderWith({
      "all.code-workspace":
        '{ "folders": [{ "path": "api" }, // the site\n{ "path": "web" }, /* more */ ], }',
    });
    const workspace = pathToFileURL(join(disk, "all.code-workspace")).href;
    const response = [{ kind: "textEditGroup", uri: pathToFileURL(join(disk, "web", "a.ts")).href }];
    expect(factsOf({ workspace }, { response }).cwd).toBe(join(disk, "web"));
    expect(factsOf({ workspace }).cwd).toBe(join(disk, "api"));
  });

  test("of a window without a folder is unknown", () => {
    expect(sessions.get("60f4a9c1-e8b3-4275-bd19-0c7a5e3f8407").facts.cwd).toBeUndefined();
  });
});
