import { join } from "node:path";
import { openTasksOf, plansOf } from "@backtrail/activity";
import { expect, test } from "vitest";
import { rootsOf } from "../src/folders.js";
import { qwenAdapter } from "../src/qwen/adapter.js";
import {
  abandonedPrompts,
  actionsIn,
  folderWith,
  hits,
  partsOf,
  samplesOf,
  sessionsIn,
  textsOf,
} from "./support.js";

const ID = "f1a80aeb-bfec-4378-a2d5-04980ecc599e";
const sessions = sessionsIn(qwenAdapter, samplesOf(qwenAdapter));
const tides = sessions.get(ID);

const said = (type, parts, more = {}) => ({ type, message: { parts }, ...more });
const system = (subtype, systemPayload) => ({ type: "system", subtype, systemPayload });
const returned = (name, output) =>
  said("tool_result", [{ functionResponse: { id: "c", name, response: { output } } }]);
/** The session of these records, each a minute after the one before. */
function read(...records) {
  const lines = records.map((record, at) => ({
    uuid: `u${at}`,
    timestamp: `2026-05-04T09:0${at}:00.000Z`,
    ...record,
  }));
  return sessionsIn(qwenAdapter, folderWith({ "projects/p/chats/archive/s.jsonl": lines })).get("s");
}

test("prompts are what was typed, without hooks' context, files or the expansions of commands", () => {
  expect(
    partsOf(tides, "prompt")
      .slice(0, 7)
      .map(({ text, form }) => [text, form]),
  ).toEqual([
    ["Why is the sandpiper forecast an hour late?", undefined],
    ["Explain @slack.md please", undefined],
    ["git log --format=%s", "queued"],
    ["audit tide.js", "queued"],
    ["/about", "command"],
    ["/chart for Dover", "command"],
    ["/audit tide.js", "command"],
  ]);
  expect(partsOf(tides, "attachment")).toEqual([
    { type: "attachment", path: "slack.md", text: "Slack water lasts ten minutes." },
  ]);
  expect(["guillemot", "oystercatcher", "kittiwake"].flatMap((word) => hits(tides, word))).toEqual([]);
});

test("a prompt after a command whose expansion never came is kept", () => {
  const command = system("slash_command", { phase: "invocation", rawCommand: "/audit", sentToModel: true });
  expect(textsOf(read(command, said("user", [{ text: "Go on" }])))).toEqual(["/audit", "Go on"]);
});

test("what a schedule, a goal or a background task sends is no prompt", () => {
  const report =
    '<task-notification>\n<task-id>t</task-id>\n<output-tail truncated="false">a &lt; b</output-tail>';
  const session = read(
    said("user", [{ text: "Check the tide" }], { subtype: "cron", provenance: "system" }),
    said("user", [{ text: "Keep going" }], { subtype: "goal_runtime", provenance: "goal_runtime" }),
    said("user", [{ text: report }], { subtype: "notification" }),
  );
  expect(partsOf(session)).toMatchObject([
    { type: "agentMessage", text: "Check the tide" },
    { type: "notification", text: "a < b", taskId: "t" },
  ]);
});

test("calls give their commands, files and commits, and a refused one did nothing", () => {
  expect(actionsIn(tides, "command").map(({ exitCode }) => exitCode)).toEqual([1, 0, 0, 0, null, 0]);
  expect(actionsIn(tides, "fileChange").map(({ path }) => path)).toEqual([
    "/home/dev/tides/tide.js",
    "/home/dev/tides/NOTES.md",
  ]);
  expect(actionsIn(tides, "commit")).toMatchObject([{ subject: "Allow for summer time" }]);
  expect(textsOf(tides, "toolResult")[0]).toBe("Error: high water is an hour late");
  expect(partsOf(tides, "toolResult").filter(({ isRejected }) => isRejected)).toHaveLength(1);
  expect(partsOf(tides, "interruption")).toHaveLength(1);
});

test("where only the model's copy of a command's result is recorded, the form around the output goes", () => {
  const form =
    "Command: a\nb\nDirectory: (root)\nOutput: Error: late\nError: (none)\nExit Code: 2\nSignal: (none)\nBackground PIDs: (none)";
  expect(qwenAdapter.decode(returned("run_shell_command", form))).toMatchObject([
    { text: "Error: late", exitCode: 2, isError: true },
  ]);
});

test("has the user's answers, the plans and the open tasks", () => {
  const answer = { form: "answer", text: "Dover" };
  expect(partsOf(tides)).toContainEqual(expect.objectContaining(answer));
  expect(qwenAdapter.decode(returned("ask_user_question", "Answers:\n\n**Port**: Dover"))[1]).toMatchObject(
    answer,
  );
  expect(plansOf(partsOf(tides))).toMatchObject([{ plan: { heading: "Harbour table" }, status: "approved" }]);
  const todos = [
    { content: "Ebb", status: "completed" },
    { content: "Flood", status: "pending" },
  ];
  const call = said("assistant", [{ functionCall: { id: "c", name: "todo_write", args: { todos } } }]);
  expect(openTasksOf(qwenAdapter.decode(call))).toEqual(["Flood"]);
});

test("a rewind abandons its turns, with the command that began the first", () => {
  expect(abandonedPrompts(tides)).toEqual(["/audit tide.js", "Drop the turnstone table", "/rewind"]);
});

test("a rewind counts even when nothing follows it", () => {
  const session = read(said("user", [{ text: "Ebb" }]), said("user", [{ text: "Flood" }]), {
    ...system("rewind", {}),
    parentUuid: "u0",
  });
  expect(abandonedPrompts(session)).toEqual(["Flood"]);
});

test("a compaction gives its summary once, without the files that it repeats", () => {
  expect(textsOf(tides, "summary")).toEqual(["The redshank summary: offsets are mended."]);
  const compaction = system("chat_compression", {
    compressedHistory: [{ parts: [{ text: "<state_snapshot>Ebb</state_snapshot>" }] }],
  });
  expect(textsOf(read(compaction, compaction))).toEqual(["Ebb"]);
});

test("sub-agents hang from their calls, with their own tasks, commands and tokens", () => {
  const census = tides.agents.find(({ facts }) => facts.description === "Census");
  expect(census).toMatchObject({
    facts: { parentToolCallId: "call_1a134eaa1d16" },
    turns: [{ tokens: { input: 60_000, output: 100 } }],
  });
  expect(partsOf(census, "prompt")).toMatchObject([{ text: "Count the egrets", author: "agent" }]);
  expect(actionsIn(census, "command")).toMatchObject([{ command: "echo seven waders", exitCode: 0 }]);
  expect(textsOf(tides, "notification")).toEqual(['Agent "Survey" completed.\nNine whimbrels instead.']);
});

test.each([
  { name: "within the output", candidatesTokenCount: 50 },
  { name: "beside the output", candidatesTokenCount: 40 },
])(
  "thoughts count once when they are $name, and telemetry does not count again",
  ({ candidatesTokenCount }) => {
    const usageMetadata = {
      promptTokenCount: 100,
      candidatesTokenCount,
      thoughtsTokenCount: 10,
      totalTokenCount: 150,
    };
    const logged = (prompt_id) =>
      system("ui_telemetry", { uiEvent: { prompt_id, input_token_count: 7, output_token_count: 3 } });
    const session = read(
      logged("s########0"),
      said("assistant", [{ text: "Ebb" }], { usageMetadata }),
      logged("compress-1"),
    );
    expect(session.tokens).toMatchObject({ input: 107, output: 53 });
  },
);

test("has both titles, a failed request and the parent of a fork", () => {
  expect(tides.facts).toMatchObject({
    title: "Fix the late forecast",
    customTitle: "Late forecast",
    gitBranch: "main",
  });
  expect(hits(tides, "herring")).toMatchObject([{ type: "reply", isError: true }]);
  expect(sessions.get("a915d84c-654f-4042-b713-bffe3ab5a8b5").facts.forkedFrom).toBe(ID);
});

test.each(["linux", "darwin", "win32"])("finds its folders on %s", (platform) => {
  expect(rootsOf(qwenAdapter, {}, "home", platform)).toEqual([join("home", ".qwen")]);
  const env = { QWEN_HOME: "settings", QWEN_RUNTIME_DIR: "~\\runs" };
  expect(rootsOf(qwenAdapter, env, "home", platform)).toEqual(["settings", join("home", "runs")]);
});

test("a prompt between the client's reminders is kept, without them", () => {
  const reminder = "<system-reminder>Plan mode is on.</system-reminder>";
  const thread = read(
    said("user", [{ text: reminder }, { text: `${reminder}\nCount the knots\n${reminder}` }]),
  );
  expect(textsOf(thread, "prompt")).toEqual(["Count the knots"]);
});

test("a command that was stopped has run and has its output, unlike one that was refused", () => {
  const callOf = (id) => partsOf(tides).filter(({ callId }) => callId === id);
  const [stopped, refused] = [callOf("call_1601537f6f86"), callOf("call_ac8bc9bb0b47")];
  expect(stopped[1]).toMatchObject({ text: "Offsets are in minutes.", isError: true });
  expect(actionsIn({ turns: [{ parts: stopped }] }, "command")).toMatchObject([{ exitCode: null }]);
  expect(actionsIn({ turns: [{ parts: refused }] }, "command")).toEqual([]);
});
