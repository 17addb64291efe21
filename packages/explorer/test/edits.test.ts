import { expect, test } from "vitest";
import { changesOf } from "../page/transcript/edits.js";

const patch =
  "*** Begin Patch\n*** Update File: a.ts\n@@\n keep\n-old\n+new\n*** Delete File: b.ts\n*** End Patch";

test.each([
  [
    "Edit",
    { file_path: "a.ts", old_string: "keep\nold", new_string: "keep\nnew" },
    [[" keep", "-old", "+new"]],
  ],
  ["edit", { path: "a.ts", old_str: "old\n", new_str: "" }, [["-old"]]],
  [
    "MultiEdit",
    {
      file_path: "a.ts",
      edits: [{ old_string: "a", new_string: "b" }, null, { old_string: "c", new_string: "d" }],
    },
    [["-a", "+b", "@", "-c", "+d"]],
  ],
  ["Write", { file_path: "a.ts", content: "one\ntwo\n" }, [["+one", "+two"]]],
  ["create", { path: "a.ts", file_text: "one" }, [["+one"]]],
  ["apply_patch", { input: patch }, [[" keep", "-old", "+new"], ["@The file is deleted"]]],
  ["edit", { filePath: "a.ts", oldString: "old", newString: "new" }, [["-old", "+new"]]],
  ["write", { filePath: "a.ts", content: "one" }, [["+one"]]],
  ["patch", { patchText: patch }, [[" keep", "-old", "+new"], ["@The file is deleted"]]],
  ["Read", { file_path: "a.ts" }, []],
  ["upload", { path: "a.ts", content: "no edit" }, []],
  ["Edit", { file_path: 7, old_string: {} }, []],
])("a call of %s shows as a diff, if it is an edit", (name, input, lines) => {
  expect(changesOf({ name, input }).map((change) => change.lines)).toEqual(lines);
});

test("what an adapter says a call means counts before its fields", () => {
  const edits = [
    { path: "a.ts", before: "old", after: "new" },
    { path: "b.ts", after: "one" },
  ];
  expect(changesOf({ name: "alter", input: {}, meaning: { type: "edit", edits } })).toEqual([
    { path: "a.ts", lines: ["-old", "+new"] },
    { path: "b.ts", lines: ["+one"] },
  ]);
});
