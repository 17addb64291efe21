import { join } from "node:path";
import { expect, test } from "vitest";
import { coworkAdapter } from "../src/cowork/adapter.js";
import { discover, rootsOf } from "../src/index.js";
import { folderWith } from "./support.js";

const SESSIONS = "Claude/local-agent-mode-sessions";

test.each([
  ["linux", [".config"]],
  ["darwin", ["Library/Application Support"]],
  ["win32", ["AppData/Roaming", "AppData/Local/Packages/Claude_pzs8sxrjxfjjc/LocalCache/Roaming"]],
])("tasks are looked for on %s", (platform, folders) => {
  expect(rootsOf(coworkAdapter, {}, "h", platform)).toEqual(folders.map((each) => join("h", each, SESSIONS)));
});

test("only transcripts and the task's file are found, and no other folder is entered", () => {
  const root = folderWith({
    "a/o/local_1.json": { cliSessionId: "new" },
    "a/o/local_1/.claude/projects/p/old.jsonl": [],
    "a/o/local_1/.claude/.credentials.json": {},
    "a/o/local_1/audit.jsonl": [],
    "a/o/local_1/outputs/.claude/projects/p/output.jsonl": [],
    "a/o/cowork_plugins/x/y.json": {},
    "a/o/agent/local_2/.claude/projects/p/dispatched.jsonl": [],
    "skills-plugin/o/a/x.json": {},
  });
  const entered = [];
  const accepts = (segments, isDirectory) =>
    coworkAdapter.accepts(segments, isDirectory) && (!isDirectory || entered.push(segments.at(-1)) > 0);
  const found = Array.from(
    discover({ ...coworkAdapter, accepts }, root),
    ({ stream }) => `${stream.sessionId} ${stream.role}`,
  );
  expect(found).toEqual(["dispatched main", "old main", "old side/task.json", "new side/task.json"]);
  expect(new Set(entered)).toEqual(
    new Set(["a", "o", "agent", "local_1", "local_2", ".claude", "projects", "p"]),
  );
});
