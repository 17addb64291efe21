import { join } from "node:path";
import { openTasksOf } from "@backtrail/activity";
import { expect, test } from "vitest";
import { droidAdapter } from "../src/droid/adapter.js";
import {
  actionsIn,
  folderWith,
  hits,
  partsOf,
  samplesOf,
  sessionsIn,
  textsOf,
  typedPrompts,
} from "./support.js";

const sessions = sessionsIn(droidAdapter, samplesOf(droidAdapter));
const session = sessions.get("f19afcf3-a1fe-4d1b-8361-9ead6588bde5");

let count = 0;
const message = (role, ...content) => ({ type: "message", id: `m${count++}`, message: { role, content } });
const said = (text) => message("user", { type: "text", text });
const start = (fields = {}) => ({ type: "session_start", cwd: "/app", ...fields });
const used = (name, input, content, is_error = false) => [
  message("assistant", { type: "tool_use", id: name, name, input }),
  message("user", { type: "tool_result", tool_use_id: name, content, is_error }),
];
const sessionOf = (...records) =>
  sessionsIn(droidAdapter, folderWith({ "sessions/s.jsonl": records })).get("s");

test("a session has the person's words, its actions and its tokens", () => {
  expect(session.facts).toMatchObject({ cwd: "/home/dev/shop", isHeadless: true, status: "completed" });
  expect(typedPrompts(session)).toEqual(["The pelican tide table crashes. Fix it and commit."]);
  expect(hits(session, "kestrel")).toEqual([]);
  expect(textsOf(session, "thinking")).toEqual(["The cormorant rule says to reproduce it first."]);
  expect(actionsIn(session, "command").map(({ exitCode }) => exitCode)).toEqual([1, 0, 0]);
  expect(actionsIn(session, "fileChange").map(({ path }) => path)).toEqual([
    "/home/dev/shop/offset.js",
    "/home/dev/shop/tide.js",
  ]);
  expect(actionsIn(session, "commit")).toMatchObject([{ subject: "Add the tide offset" }]);
  expect(textsOf(session, "toolResult")[3]).toMatch(/^-console\.log.*\n\+console\.log.*$/);
  expect(session.tokens).toEqual({ input: 1040, output: 400 });
  expect(session.skipped).toEqual({});
});

test("a provider's error is no prompt", () => {
  expect(partsOf(sessions.get("890219ee-5227-43ca-a08f-bc33ccad9456"))).toMatchObject([
    { type: "prompt", text: "Count the puffins" },
    { type: "notification", text: expect.stringContaining("overloaded") },
  ]);
});

test("sub-agents belong to the topmost session, with their tokens", () => {
  const root = folderWith({
    "sessions/-app/s.jsonl": [start({ title: "Mine", isSessionTitleManuallySet: true }), said("Go")],
    "sessions/-app/a.jsonl": [start({ callingSessionId: "s", callingToolUseId: "t1" }), said("Count")],
    "sessions/-app/b.jsonl": [start({ callingSessionId: "a" }), said("Count more")],
    "sessions/-app/b.settings.json": { tokenUsage: { inputTokens: 7, outputTokens: 2 } },
  });
  expect([...sessionsIn(droidAdapter, root).values()]).toMatchObject([
    {
      facts: { customTitle: "Mine" },
      tokens: { input: 7, output: 2 },
      agents: [
        { agentId: "a", facts: { parentToolCallId: "t1" } },
        { agentId: "b", facts: { parentAgentId: "a" } },
      ],
    },
  ]);
});

test("a compaction has its summary, but a change of provider repeats nothing", () => {
  const compaction = (summaryKind) => ({
    type: "compaction_state",
    id: summaryKind,
    summaryText: summaryKind,
    summaryKind,
  });
  const compacted = sessionOf(
    start(),
    said("Go"),
    compaction("llm_summary"),
    compaction("provider_switch_serialization"),
  );
  expect(textsOf(compacted, "summary")).toEqual(["llm_summary"]);
});

test("answers, refusals, plans, to-do lists and the user's own commands are told apart", () => {
  const thread = sessionOf(
    start(),
    said("<system-reminder>Context</system-reminder>Go"),
    ...used(
      "AskUser",
      {},
      "1. [question] Which unit?\n[answer] Minutes\n\n2. [question] Round?\n[answer] No",
    ),
    ...used("TodoWrite", { todos: "1. [completed] Read\n2. [pending] Mend" }, "Updated"),
    ...used("ExitSpecMode", { plan: "# Mend it" }, "Plan not approved - remaining in Spec Mode.", true),
    ...used("Execute", { command: "rm a" }, "Error: Tool execution cancelled by user", true),
    said("Request interrupted by user"),
    said(JSON.stringify({ type: "bash_result", command: "ls", stdout: "a", stderr: "", exitCode: 0 })),
  );
  expect(partsOf(thread, "prompt")).toMatchObject([
    { text: "Go" },
    { text: "Minutes", question: { text: "Which unit?" } },
    { text: "No", question: { text: "Round?" } },
    { text: "!ls", form: "shell" },
  ]);
  expect(partsOf(thread, "plan")).toMatchObject([{ heading: "Mend it" }]);
  expect(partsOf(thread, "interruption")).toHaveLength(1);
  expect(openTasksOf(partsOf(thread))).toEqual(["Mend"]);
  expect(actionsIn(thread, "command")).toEqual([]);
});

test("a slash command opens a turn, and its expansion is no prompt", () => {
  const expanded = (text, typed = "") =>
    said(`<system-notification>\n${text}\n</system-notification>${typed}`);
  const reply = () => message("assistant", { type: "text", text: "Done" });
  const skill = 'Skills provide more.\n<skill filePath="/s">\n<name>ring</name>\nNever guess.\n</skill>';
  const thread = sessionOf(
    start(),
    ...[
      said("Go"),
      expanded("Always count the knots twice."),
      expanded("Command file: /app/.factory/commands/census.sh\n\nScript contents:"),
      expanded(skill, "\n\nthe dunlin"),
    ].flatMap((each) => [each, reply()]),
  );
  expect(thread.turns.map(({ parts }) => parts[0].text)).toEqual(["Go", "", "/census", "/ring the dunlin"]);
  expect(typedPrompts(thread)).toEqual(["Go"]);
  expect(hits(thread, "knots")).toMatchObject([{ type: "commandOutput" }]);
  expect(hits(thread, "guess")).toEqual([]);
});

test("its folder follows the client's variable", () => {
  expect(droidAdapter.root({}, "/h")).toBe(join("/h/.factory"));
  expect(droidAdapter.root({ FACTORY_HOME_OVERRIDE: "/f" }, "/h")).toBe(join("/f/.factory"));
});
