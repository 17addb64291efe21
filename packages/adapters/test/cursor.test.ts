import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { eventsOfCall, plansOf, toolUsesOf } from "@backtrail/activity";
import { describe, expect, test } from "vitest";
import { cursorAdapter } from "../src/cursor/adapter.js";
import { discover, readTranscript, rootsOf } from "../src/index.js";
import { actionsIn, folderWith, hits, jsonl, partsOf, samplesOf, sessionsIn, textsOf } from "./support.js";

const sessions = sessionsIn(cursorAdapter, samplesOf(cursorAdapter));
const tides = sessions.get("5d1c7a90-3b2e-4f68-9a41-c07e5b8d2f01");
const ferry = sessions.get("9a07c3e5-62d1-48bb-8f30-71b5e4a6cd03");
const kiln = sessions.get("1f6b8d24-90ae-4c57-a3d2-58c1e7f0b904");

const said = (role, text) => ({ role, message: { content: [{ type: "text", text }] } });
const asked = (text, time = "Monday, May 4, 2026, 9:00 AM (UTC)") =>
  said("user", `<timestamp>${time}</timestamp>\n<user_query>\n${text}\n</user_query>`);
const reading = (path) => ({
  role: "assistant",
  message: { content: [{ type: "tool_use", name: "Read", input: { path } }] },
});
const ENDED = { type: "turn_ended", status: "success" };
const CHAT = "projects/p/agent-transcripts/s1/s1.jsonl";
const sessionOf = (files) => sessionsIn(cursorAdapter, folderWith(files)).get("s1");

test("finds chats in each layout, and nothing else of a project's folder", () => {
  expect(sessions.size).toBe(3);
  expect([...sessions.values()].map(({ skipped }) => skipped)).toEqual([{}, {}, {}]);
  expect(rootsOf(cursorAdapter, {}, "/h", "win32")).toEqual([join("/h", ".cursor")]);
  expect(rootsOf(cursorAdapter, { CURSOR_DATA_DIR: "/d" }, "/h")).toEqual(["/d"]);
  expect(cursorAdapter.accepts(["mcp.json"], false)).toBe(false);
});

test("prompts are what was typed, without context, nudges or the Build button's orders", () => {
  expect(textsOf(tides, "prompt")).toEqual([
    "Why is the sandpiper forecast an hour late?",
    "Plan a table of neap tides",
    "Implement the plan.",
  ]);
  expect(partsOf(tides, "prompt")[0].attachments).toEqual(["image"]);
  expect(textsOf(tides, "attachment")).toEqual([
    "const offset = zone.standardOffset;\nreturn time + offset;",
  ]);
  expect(textsOf(tides, "notification")).toEqual([expect.stringContaining("title: Run the tests")]);
  expect([...hits(tides, "cormorant"), ...hits(tides, "REDACTED")]).toEqual([]);
  expect(plansOf(partsOf(tides))).toMatchObject([{ plan: { heading: "Neap tides" }, status: "approved" }]);
});

test.each([
  ["<user_query>\nWhat is <user_query>x</user_query>?\n</user_query>", "What is <user_query>x</user_query>?"],
  [
    "<attached_files>\n<user_query>quoted</user_query>\n</attached_files>\n<user_query>mine</user_query>",
    "mine",
  ],
  ["<div>no tags of the client</div>", "<div>no tags of the client</div>"],
  ["<user_info>linux</user_info>\n<timestamp>now</timestamp>", undefined],
])("finds the typed words in %j", (text, typed) => {
  expect(cursorAdapter.decode(said("user", text))[0]?.text).toBe(typed);
});

test.each([
  ["Monday, May 4, 2026, 2:30 PM (UTC+5:30)", "2026-05-04T09:00:00Z"],
  ["Monday, Aug 24, 2026, 12:01\u202fAM (UTC-5)", "2026-08-24T05:01:00Z"],
  ["Monday, May 4, 2026, 9:00 AM (UTC)", "2026-05-04T09:00:00Z"],
])("reads the time %s", (time, utc) => {
  expect(sessionOf({ [CHAT]: [asked("Hello", time)] }).turns[0].timestamp).toBe(Date.parse(utc));
});

test("without times, only the first turn takes that of the file's birth", () => {
  expect(ferry.turns.map(({ timestamp }) => timestamp)).toEqual([ferry.facts.createdAt, null]);
  expect(partsOf(ferry).at(-1).type).toBe("interruption");
});

test("calls give actions, but no command counts as passed, committed or pushed", () => {
  const names = (type) => actionsIn(tides, type).map(({ path }) => path.split("/").at(-1));
  expect([names("fileRead"), names("fileChange")]).toEqual([
    ["offset.ts"],
    ["offset.ts", "neap.ts", "index.ts"],
  ]);
  expect(actionsIn(tides, "command").map(({ exitCode }) => exitCode)).toEqual([null, null, null]);
  const uses = toolUsesOf(partsOf(tides));
  expect(new Set(uses.map(({ call }) => call.callId)).size).toBe(uses.length);
  const { call, result } = uses.at(-1);
  const events = eventsOfCall(call, result, { sessionId: "s1", provider: "cursor", attempts: true });
  expect(events.map(({ type }) => type)).toEqual(["attempted_commit"]);
});

test("a sub-agent belongs to the call that gave it its task", () => {
  const [agent] = tides.agents;
  expect(partsOf(agent, "prompt")).toMatchObject([{ author: "agent" }]);
  expect(agent.facts.parentToolCallId).toBe(
    partsOf(tides, "toolCall").find(({ name }) => name === "Task").callId,
  );
});

test("a transcript in text keeps a file's lines in the call that wrote it", () => {
  expect(textsOf(kiln, "prompt")).toEqual(["Write the kiln's settings"]);
  expect(textsOf(kiln, "reply")).toEqual(["I will write them to a file.", "The settings are written."]);
  expect(textsOf(kiln, "thinking")).toEqual([expect.stringMatching(/^The glaze.*both down\.$/s)]);
  expect(partsOf(kiln, "toolCall").map(({ input }) => input)).toEqual([
    {
      path: "/home/dev/kiln/kiln.yml",
      contents: "firing:\n  peak: 1220\n  path: slow\n\nuser:\n  name: potter",
    },
    { todos: [{ id: "1", content: "Test the ramp", status: "pending" }], merge: false },
  ]);
});

test("a chat that moved to a newer layout is read once", () => {
  const session = sessionOf({
    "projects/p/agent-transcripts/s1.txt": "user:\n<user_query>\nOne\n</user_query>\n",
    "projects/p/agent-transcripts/s1.jsonl": [asked("One")],
    [CHAT]: [asked("One"), said("assistant", "Yes"), asked("Two")],
  });
  expect(textsOf(session, "prompt")).toEqual(["One", "Two"]);
});

test("a file that is written anew without its last turn's end has only grown", () => {
  const first = [asked("One"), said("assistant", "Yes")];
  const root = folderWith({ [CHAT]: [...first, ENDED] });
  const read = (resume?) => [
    ...readTranscript(cursorAdapter, [...discover(cursorAdapter, root)][0], { resume }),
  ];
  const { resume } = read().at(-1);
  writeFileSync(join(root, CHAT), `${jsonl([...first, asked("Two")])}{"role":"assis`);
  const events = read(resume).filter(({ type }) => type !== "facts");
  expect(events).toMatchObject([{ type: "turn", turn: 1 }, { part: { text: "Two" } }, { type: "end" }]);
});

describe("the directory", () => {
  const slugOf = (path) => path.replace(/[^a-zA-Z0-9]+/g, "-").replace(/^-/, "");
  const cwdOf = (slug, ...records) =>
    sessionOf({ [`projects/${slug}/agent-transcripts/s1.jsonl`]: [asked("Hello"), ...records] }).facts.cwd;

  test("comes from the paths in calls, also when it is gone or another system's", () => {
    expect([tides.facts.cwd, ferry.facts.cwd]).toEqual(["/home/dev/tide_tables.v2", "c:\\Users\\dev\\ferry"]);
    expect(cwdOf("home-dev", reading("/home/dev/潮汐/src/a.ts"))).toBe("/home/dev/潮汐");
  });

  test("is else looked for on disk, and stays unknown when two folders fit", () => {
    const disk = folderWith({ "my app.v2/web-ui/a": "" });
    const folder = join(disk, "my app.v2", "web-ui");
    expect(cwdOf(slugOf(folder))).toBe(folder);
    mkdirSync(join(disk, "my app.v2", "web", "ui"), { recursive: true });
    expect(cwdOf(slugOf(folder))).toBeUndefined();
  });

  test("of a window with several folders is the checkout that the agent worked in", () => {
    const disk = folderWith({ "api/.git/HEAD": "" });
    expect(cwdOf("home-dev-all-code-workspace", reading(join(disk, "api", "src", "a.ts")))).toBe(
      join(disk, "api"),
    );
  });
});
