import { join } from "node:path";
import { expect, test } from "vitest";
import { rootsOf } from "../src/folders.js";
import { piAdapter } from "../src/pi/adapter.js";
import {
  abandonedPrompts,
  actionsIn,
  eventsOf,
  folderWith,
  hits,
  ofType,
  partsOf,
  samplesOf,
  sessionsIn,
  textsOf,
} from "./support.js";

const [ID, FORK] = ["01a2cb51-cfed-762f-86ad-ddc138f96c77", "01a2cb52-262f-72a8-b0c1-766a519426d9"];
const sessions = sessionsIn(piAdapter, samplesOf(piAdapter));
const tides = sessions.get(ID);

const timestamp = "2026-05-04T09:00:00.000Z";
const header = (id, more = {}) => ({ type: "session", id, timestamp, cwd: "/home/dev/tides", ...more });
const entry = (message, id?, parentId?) => ({ type: "message", id, parentId, timestamp, message });
const asked = (content, id?, parentId?) => entry({ role: "user", content }, id, parentId);
const read = (...entries) =>
  sessionsIn(piAdapter, folderWith({ "a.jsonl": [header(ID), ...entries] })).get(ID);

test("prompts are what was typed, without the skills and files that pi puts before them", () => {
  expect(textsOf(tides, "prompt").slice(0, 6)).toEqual([
    "Why is the sandpiper forecast an hour late?",
    "Explain this file",
    "!git log --format=%s",
    "Drop the turnstone table",
    "Keep the dunlin table",
    "/skill:chart for Dover",
  ]);
  expect(partsOf(tides, "attachment")).toEqual([
    { type: "attachment", path: "/home/dev/tides/slack.md", text: "Slack water lasts ten minutes." },
  ]);
  expect(partsOf(tides, "prompt").at(-1).attachments).toEqual(["image"]);
  expect(["oystercatcher", "heron", "guillemot"].flatMap((word) => hits(tides, word))).toEqual([]);
  expect(hits(tides, "puffin")).toMatchObject([{ type: "notification" }]);
});

test("a tag in the middle of a prompt is the user's text", () => {
  const typed = 'Why does <file name="a">b</file>\n not parse?';
  expect(textsOf(read(asked(typed)))).toEqual([typed]);
});

test("calls give their commands, files and commits, also from within a script", () => {
  expect(actionsIn(tides, "command").map(({ exitCode }) => exitCode)).toEqual([1, 0, 0, 0, null, null]);
  expect(actionsIn(tides, "fileChange").map(({ path }) => path)).toEqual([
    "tide.js",
    "NOTES.md",
    "knots.txt",
  ]);
  expect(actionsIn(tides, "commit").map(({ subject }) => subject)).toEqual([
    "Allow for summer time",
    "Add knots",
  ]);
  expect(textsOf(tides, "toolResult")[0]).toBe("Error: high water is an hour late\n");
  expect(hits(tides, "five knots")).toHaveLength(1);
});

test.each([{ edits: [{ oldText: "ebb", newText: "flood" }] }, { oldText: "ebb", newText: "flood" }])(
  "an edit tells what it replaced: %j",
  (change) => {
    const call = { type: "toolCall", id: "c", name: "edit", arguments: { path: "a.js", ...change } };
    expect(piAdapter.decode(entry({ role: "assistant", content: [call] }))).toMatchObject([
      { meaning: { edits: [{ path: "a.js", before: "ebb", after: "flood" }] } },
    ]);
  },
);

test("a branch that was left is abandoned, and its summary opens the new one", () => {
  expect(abandonedPrompts(tides)).toEqual(["Drop the turnstone table"]);
  expect(tides.turns[4].parts[0]).toMatchObject({
    form: "recap",
    text: "The greenshank branch tried a drop.",
  });
});

test.each([
  { name: "back to a branch that was left", more: [asked("d", "d", "b")], left: ["c"] },
  { name: "back to the start", more: [asked("d", "d", null)], left: ["a", "b", "c"] },
  {
    name: "through a change of model",
    more: [{ type: "model_change", id: "m", parentId: "b" }, asked("d", "d", "m")],
    left: ["c"],
  },
  { name: "on from an entry that is lost", more: [asked("d", "d", "lost")], left: ["b"] },
  {
    name: "back to a compaction",
    more: [
      { type: "compaction", id: "s", parentId: "c", summary: "s" },
      asked("d", "d", "s"),
      asked("e", "e", "s"),
    ],
    left: ["b", "d"],
  },
])("going $name", ({ more, left }) => {
  expect(
    abandonedPrompts(read(asked("a", "a", null), asked("b", "b", "a"), asked("c", "c", "a"), ...more)),
  ).toEqual(left);
});

test("has the title, the stops and the tokens of every call, summaries included", () => {
  expect(tides).toMatchObject({
    facts: { customTitle: "Late forecast", cwd: "/home/dev/tides", model: "scripted", status: "completed" },
    tokens: { input: 21_000, output: 1050 },
  });
  expect(partsOf(tides, "interruption")).toHaveLength(1);
  expect(hits(tides, "herring")).toMatchObject([{ type: "reply", isError: true }]);
});

test("a fork names its parent, also by an old client's field and a Windows path", () => {
  expect(sessions.get(FORK).facts.forkedFrom).toBe(ID);
  const old = header(FORK, { branchedFrom: `C:\\Users\\dev\\.pi\\2026-05-04T09-00-00-000Z_${ID}.jsonl` });
  expect(eventsOf(piAdapter, [old]).at(-1).facts).toEqual({ forkedFrom: ID });
});

test("messages keep their keys when pi gives an old file ids", () => {
  const keys = (...records) => ofType(eventsOf(piAdapter, records), "part").map(({ key }) => key);
  expect(keys(asked("ebb", "1f", null), asked("ebb", "2e", "1f"))).toEqual(keys(asked("ebb"), asked("ebb")));
});

test("an id that the user chose in two directories names two sessions, and each resumes by it", async () => {
  const root = folderWith({
    "sessions/--a--/2026-05-04T09-00-00-000Z_main.jsonl": [header("main"), asked("ebb")],
    "sessions/--b--/2026-05-05T09-00-00-000Z_main.jsonl": [header("main"), asked("flood")],
    "run-history.jsonl": [{ agent: "scout" }],
  });
  const { resumeArguments } = await piAdapter.loadClient();
  expect([...sessionsIn(piAdapter, root).keys()].map((id) => resumeArguments(id).join(" "))).toEqual([
    "pi --session main",
    "pi --session main",
  ]);
});

test.each(["linux", "darwin", "win32"])("finds its folders on %s", (platform) => {
  expect(rootsOf(piAdapter, {}, "home", platform)).toEqual([join("home", ".pi", "agent")]);
  const env = { PI_CODING_AGENT_DIR: "~/agent", PI_CODING_AGENT_SESSION_DIR: "chats" };
  expect(rootsOf(piAdapter, env, "home", platform)).toEqual([join("home", "agent"), "chats"]);
});
