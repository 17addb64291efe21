import { expect, test } from "vitest";
import { actionsOf, editedLines, openTasksOf, scriptOf } from "../src/index.js";

const call = (meaning) => ({ type: "toolCall", text: "", callId: "c", name: "own_tool", input: {}, meaning });
const result = (fields = {}) => ({ type: "toolResult", text: "", callId: "c", isError: false, ...fields });
const EDIT = {
  type: "edit",
  edits: [
    { path: "a.ts", before: "old a", after: "new a" },
    { path: "./b.ts", after: "new b" },
  ],
};

test.each([
  [{ type: "read", paths: ["a.ts", "a.ts"] }, [{ type: "fileRead", path: "a.ts" }]],
  [EDIT, ["a.ts", "./b.ts"].map((path) => ({ type: "fileChange", path }))],
  [
    { type: "patch", patch: "*** Begin Patch\n*** Add File: a.ts\n+a" },
    [{ type: "fileChange", path: "a.ts" }],
  ],
  [{ type: "fetch", urls: ["https://example.com"] }, [{ type: "fetch", url: "https://example.com" }]],
  [{ type: "search", queries: ["terns"] }, [{ type: "webSearch", query: "terns", results: [] }]],
])("a tool of any name does what its adapter says, unless it fails: %j", (meaning, actions) => {
  expect(actionsOf(call(meaning), result())).toEqual(actions);
  expect(actionsOf(call(meaning), result({ isError: true }))).toEqual([]);
});

test("a shell of any name has commands with exit codes and commits, unless the user refused", () => {
  const shell = call({ type: "shell", command: "git commit -m Tidy" });
  expect(scriptOf(shell)).toBe("git commit -m Tidy");
  expect(actionsOf(shell, result({ text: "[main 1a2b3c4] Tidy", exitCode: 0 }))).toMatchObject([
    { type: "command", exitCode: 0 },
    { type: "commit", sha: "1a2b3c4" },
  ]);
  expect(actionsOf(shell, result({ isError: true, isRejected: true }))).toEqual([]);
});

test("an edit of several files gives each its own lines", () => {
  expect(editedLines(call(EDIT), "/shop/a.ts")).toEqual({ added: ["new a"], removed: ["old a"] });
  expect(editedLines(call(EDIT), "/shop/b.ts")).toEqual({ added: ["new b"] });
});

test("a to-do list of any name has open tasks", () => {
  expect(openTasksOf([call({ type: "tasks", open: ["Feed the tern"] })])).toEqual(["Feed the tern"]);
});
