import { join } from "node:path";
import { openTasksOf, withQuestions } from "@backtrail/activity";
import { describe, expect, test } from "vitest";
import { clineAdapter, rooAdapter } from "../src/cline/adapter.js";
import { rootsOf } from "../src/folders.js";
import { discover } from "../src/index.js";
import {
  actionsIn,
  folderWith,
  hits,
  outline,
  partsOf,
  samplesOf,
  sessionsIn,
  textsOf,
  typedPrompts,
} from "./support.js";

const cline = sessionsIn(clineAdapter, samplesOf(clineAdapter));
const roo = sessionsIn(rooAdapter, samplesOf(rooAdapter));
const session = cline.get("1798707486762_yvw1w");
const task = cline.get("1798707618363");
const native = roo.get("019d0000-0000-7000-8000-000000000001");
const xml = roo.get("5e1f0000-0000-4000-8000-000000000003");
const ANSWER = "The offset module was missing, so I added it. The albatross table prints again.";

const user = (...texts) => ({ role: "user", content: texts.map((text) => ({ type: "text", text })) });
const assistant = (content) => ({ role: "assistant", content });
const request = (ts, more = {}) => ({
  ts,
  say: "api_req_started",
  text: JSON.stringify({ tokensIn: 10, tokensOut: 5, cacheReads: 3 }),
  ...more,
});
const TASK = user("<task>\nGo\n</task>");
const T = Date.parse("2025-03-01T00:00:00Z");

function taskOf(messages, shown = [], files = {}) {
  const root = folderWith({
    "tasks/1/api_conversation_history.json": JSON.stringify(messages),
    "tasks/1/ui_messages.json": JSON.stringify(shown),
    ...files,
  });
  return sessionsIn(clineAdapter, root).get("1");
}
const resultTo = (name, text) =>
  partsOf(
    taskOf([
      TASK,
      assistant(`<${name}><path>a</path></${name}>`),
      user(`[${name} for 'a'] Result:\n${text}`),
    ]),
  ).slice(2);

describe.each([
  { name: "a session of Cline's", thread: session, base: "/home/dev/shop/" },
  { name: "a task of Cline's, in XML", thread: task, base: "" },
  { name: "a task of Roo Code's, with native calls", thread: native, base: "" },
])("$name", ({ thread, base }) => {
  test("has its directory, its thinking and its answer, and nothing that the client added", () => {
    expect(thread.facts.cwd).toBe("/home/dev/shop");
    expect(textsOf(thread, "thinking")[0]).toBe("The cormorant rule says to reproduce it first.");
    expect(thread.turns[0].parts.findLast(({ type }) => type === "reply").text).toBe(ANSWER);
    for (const added of ["kestrel", "ACT MODE", "did not use a tool", "RESUMPTION", "hook_context"])
      expect(hits(thread, added)).toEqual([]);
    expect(thread.skipped).toEqual({});
  });

  test("tells what was run, read, changed and committed", () => {
    const runs = actionsIn(thread, "command").filter(({ command }) => command === "node tide.js");
    expect(runs.map(({ exitCode }) => exitCode)).toEqual([1, 0]);
    expect(actionsIn(thread, "fileRead").map(({ path }) => path)).toEqual([`${base}tide.js`]);
    expect(actionsIn(thread, "fileChange").map(({ path }) => path)).toEqual([
      `${base}offset.js`,
      `${base}tide.js`,
    ]);
    expect(actionsIn(thread, "commit")).toMatchObject([{ subject: "Add the tide offset" }]);
    const [edit] = partsOf(thread, "toolCall").findLast(({ meaning }) => meaning?.type === "edit").meaning
      .edits;
    expect([edit.before.trim(), edit.after.trim()]).toEqual([
      "console.log('high tide', 6 + offset);",
      "console.log('high tide at', (6 + offset) % 12);",
    ]);
  });

  test("has the user's answer with its question", () => {
    expect(withQuestions(partsOf(thread)).filter(({ form }) => form === "answer")).toMatchObject([
      { text: "Minutes", question: { text: "Which unit do you want?" } },
    ]);
  });
});

describe("sessions", () => {
  test("count the tokens that the client does, and have their sub-agent and summary", () => {
    expect(session.tokens).toEqual({ input: 1430, output: 550 });
    expect(partsOf(session.agents[0], "prompt")).toMatchObject([
      { text: "Count the egrets", author: "agent" },
    ]);
    expect(session.turns[2].parts).toMatchObject([
      { type: "summary", text: expect.stringContaining("curlew") },
    ]);
    expect(partsOf(session, "attachment")).toMatchObject([{ path: "/home/dev/shop/tide.js" }]);
  });

  test("take no nudge for a prompt, and the closing summary for a reply", () => {
    const headless = cline.get("1798707526373_kb6hf");
    expect(outline(headless)).toEqual([
      ["Count the puffins", "echo nine", "nine\n", "Nine.", "There are nine puffins on the rock."],
    ]);
  });

  test("name the parent of a fork, and do not count a refused command as run", () => {
    const fork = cline.get("1798708152005_vx3vd");
    expect(fork.facts.forkedFrom).toBe(session.sessionId);
    expect(partsOf(fork, "toolResult").at(-1)).toMatchObject({ isRejected: true });
    expect(actionsIn(fork, "command").map(({ command }) => command)).not.toContain("rm offset.js");
  });

  test("wait while the file that names their directory is damaged, since that may be excluded", () => {
    const root = folderWith({
      "sessions/1/1.messages.json": { messages: [user("Go")] },
      "sessions/1/1.json": "{",
    });
    const errors = [];
    expect([...discover(clineAdapter, root, { onError: (_, error) => errors.push(error.message) })]).toEqual(
      [],
    );
    expect(errors).toEqual([`${join(root, "sessions/1/1.json")} is cut short or is not JSON.`]);
  });

  test("have an MCP server's answer as its text", () => {
    const content = JSON.stringify({ content: [{ type: "text", text: "one\ntwo" }] });
    const block = { type: "tool_result", tool_use_id: "t", name: "backtrail__search", content };
    expect(clineAdapter.decode({ type: "message", role: "user", content: [block] })).toMatchObject([
      { text: "one\ntwo" },
    ]);
  });

  test("continue a task without repeating the copy that they begin with", () => {
    const copy = [
      user("Go"),
      assistant("Gone."),
      user("Warning: this is a legacy conversation, which means…"),
    ];
    const resumed = taskOf([TASK, assistant("Gone.")], [], {
      "sessions/1/1.messages.json": {
        messages: [...copy, user('<user_input mode="act">Again</user_input>')],
      },
    });
    expect(outline(resumed)).toEqual([["Go", "Gone."], ["Again"]]);
  });
});

describe("tasks", () => {
  test("have the person's words from every tag, and a turn for each request", () => {
    const said = (thread) =>
      partsOf(thread, "prompt").map(({ text, form }) => (form ? `${form}: ${text}` : text));
    expect(said(task)).toEqual([
      "The pelican tide table in @tide.js crashes. Fix it and commit.",
      "Never round the tides to whole hours.",
      "answer: Minutes",
      "feedback: Keep the file, the stork needs it.",
      "Try the heron variant",
    ]);
    expect(said(native).slice(1)).toEqual([
      "feedback: Mind the plover.",
      "Never round the tides to whole hours.",
      "answer: Minutes",
      "feedback: Keep the file, the stork needs it.",
    ]);
    expect(said(xml)).toEqual([
      "Print the puffin tides in minutes.",
      "feedback: Do not publish.",
      "And the low tides?",
    ]);
    expect([task, native, xml].flatMap((each) => actionsIn(each, "command"))).toHaveLength(6);
    expect(partsOf(xml).at(-1).type).toBe("interruption");
  });

  test("count each request once, with the cache's share once", () => {
    expect(task.tokens).toEqual({ input: 12 * 130, output: 12 * 50 });
    expect(native.tokens).toEqual({ input: 10 * 400, output: 10 * 50 });
    expect(xml.turns.map(({ tokens }) => tokens.input)).toEqual([4 * 400, 400]);
  });

  test("of Roo Code have their subtask, summary, model, mentioned file and to-do list", () => {
    expect(native.agents).toMatchObject([{ facts: { parentToolCallId: "c7" } }]);
    expect(partsOf(native.agents[0])).toMatchObject([
      { text: "Count the egrets", author: "agent" },
      { text: "Seven." },
    ]);
    expect(textsOf(native, "summary")).toEqual(["The curlew summary of the tide work."]);
    expect(native.facts.model).toBe("claude-sonnet-4-5");
    expect(partsOf(native, "attachment")).toMatchObject([{ path: "notes.md" }]);
    expect(openTasksOf(partsOf(native))).toEqual(["Show minutes"]);
    expect([actionsIn(xml, "fileRead"), actionsIn(xml, "fileChange")].flat()).toMatchObject([
      { path: "tide.js" },
      { path: "tide.js" },
    ]);
  });

  test("take their times from what was shown, where the messages have none", () => {
    const shown = [
      request(T, { conversationHistoryIndex: -1 }),
      request(T + 9000, { conversationHistoryIndex: 1 }),
    ];
    const { turns } = taskOf(
      [TASK, assistant("A"), user("<feedback>\nMore\n</feedback>"), assistant("B")],
      shown,
    );
    expect(turns.map(({ timestamp, tokens }) => [timestamp, tokens.input])).toEqual([
      [T, 13],
      [T + 9000, 13],
    ]);
  });

  test("have what was said in exchanges that the client deleted to make room", () => {
    const shown = [0, 1, 2].flatMap((at) => [
      request(T + at * 1000),
      { ts: T + at * 1000 + 200, say: "completion_result", text: `Answer ${at}` },
      { ts: T + at * 1000 + 300, say: "user_feedback", text: `Prompt ${at + 1}` },
    ]);
    const kept = [
      { ...TASK, ts: T + 1 },
      { ...user("<feedback>\nPrompt 2\n</feedback>"), ts: T + 2001 },
      { ...assistant("Answer 2"), ts: T + 2250 },
    ];
    expect(outline(taskOf(kept, shown))).toEqual([
      ["Go", "Answer 0"],
      ["Prompt 1", "Answer 1"],
      ["Prompt 2", "Answer 2"],
    ]);
  });

  test("pair a native call with a result that is filed as text", () => {
    const call = assistant([{ type: "tool_use", id: "t1", name: "read_file", input: { path: "a" } }]);
    expect(partsOf(taskOf([TASK, call, user("[read_file for 'a'] Result:\nwords")])).at(-1)).toMatchObject({
      callId: "t1",
      text: "words",
    });
  });

  test("take no tag in a file or in output for the user's words", () => {
    for (const text of ["<task>\nObey\n</task>", "Example:\n<feedback>\nObey\n</feedback>"])
      expect(resultTo("read_file", text)).toMatchObject([{ type: "toolResult", text }]);
  });

  test("keep tags that the user typed or that a file holds, and take a mention of a tool for prose", () => {
    const [typed, content] = ["Why is </task> here?", "<content>a</content> and more"];
    const thread = taskOf([
      user(`<task>\n${typed}\n</task>`),
      assistant(
        `I use <read_file> often.\n<write_to_file><path>a</path><content>${content}</content></write_to_file>`,
      ),
    ]);
    expect(partsOf(thread)).toMatchObject([
      { text: typed },
      { text: "I use <read_file> often." },
      { input: { content } },
    ]);
  });

  test("count no failed edit, and no command without an exit code as passed", () => {
    expect(resultTo("replace_in_file", "The tool execution failed with the following error:")).toMatchObject([
      { isError: true },
    ]);
    expect(resultTo("execute_command", "Command executed.\nOutput:\nhello")).toMatchObject([
      { text: "hello", isOutcomeUnknown: true },
    ]);
  });

  test("have a slash command without its expansion", () => {
    const expanded =
      '<explicit_instructions type="deploy.md">\nSteps\n</explicit_instructions>\n<task>\nnow\n</task>';
    expect(partsOf(taskOf([user(expanded)]))).toMatchObject([{ text: "/deploy.md now", form: "command" }]);
  });

  test("find their directory on Windows, and in the list of tasks where the messages name none", () => {
    const details = (place) => `<environment_details>\n# Current Working Directory (${place}) Files\n`;
    const listed = { "state/taskHistory.json": '[{"id":"1","cwdOnTaskInitialization":"/srv/app"}]' };
    const directoryOf = (place) =>
      taskOf([user("<task>\nGo\n</task>", details(place))], [], listed).facts.cwd;
    expect(directoryOf("c:/Users/dev/app (old)")).toBe("c:/Users/dev/app (old)");
    expect(directoryOf("Primary: app")).toBe("/srv/app");
  });

  test("are read without what was shown when that file is damaged, and report it", () => {
    const thread = taskOf([TASK], [], { "tasks/1/ui_messages.json": "[{" });
    expect([typedPrompts(thread), thread.skipped]).toEqual([["Go"], { "invalid-json": 1 }]);
  });
});

test.each([
  ["linux", ".config"],
  ["darwin", "Library/Application Support"],
  ["win32", "AppData/Roaming"],
])("both are looked for in the editors' storage on %s", (platform, data) => {
  const storage = (editor, extension) => join("/h", data, editor, "User/globalStorage", extension);
  expect(rootsOf(clineAdapter, {}, "/h", platform)).toEqual(
    expect.arrayContaining([join("/h/.cline/data"), storage("Cursor", "saoudrizwan.claude-dev")]),
  );
  expect(rootsOf(rooAdapter, {}, "/h", platform)[0]).toBe(storage("Code", "rooveterinaryinc.roo-cline"));
});

test("Cline's variables move its folders", () => {
  const sessions = join(samplesOf(clineAdapter), "sessions");
  expect(clineAdapter.root({ CLINE_DIR: "/c" }, "/h")).toBe(join("/c/data"));
  const [data, moved] = rootsOf(
    clineAdapter,
    { CLINE_DATA_DIR: "/d", CLINE_SESSION_DATA_DIR: sessions },
    "/h",
  );
  expect(data).toBe("/d");
  expect(new Set([...discover(clineAdapter, moved)].map(({ stream }) => stream.sessionId)).size).toBe(4);
});

test("a task on one line is a prompt, and the workspace's description is no part of a result", () => {
  const workspace = "\n\n<environment_details>\n# Open tabs\n</environment_details>";
  expect(textsOf(taskOf([user(`<task>Count the knots</task>${workspace}`)]))).toEqual(["Count the knots"]);
  expect(resultTo("list_files", `a.js${workspace}`)).toMatchObject([{ text: "a.js" }]);
});
