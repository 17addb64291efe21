import { cases } from "@backtrail/testing/fuzz";
import fc from "fast-check";
import { parse } from "jsonc-parser";
import { expect, test } from "vitest";
import { removeMember, setMember } from "../src/install/edit-json.js";

const PATH = ["servers", "ours"];

function parsed(text: string) {
  const errors = [];
  const options = { allowTrailingComma: true, allowEmptyContent: true };
  const value = parse(text.replace(/^\uFEFF/, ""), errors, options);
  expect(errors, text).toEqual([]);
  return value ?? {};
}

test.each([
  ["", '{\n  "servers": {\n    "ours": {\n      "a": 1\n    }\n  }\n}\n'],
  [
    '{\r\n\t"servers": {\r\n\t\t"x": [1,2] // why\r\n\t}\r\n}',
    '{\r\n\t"servers": {\r\n\t\t"x": [1,2], // why\r\n\t\t"ours": {\r\n\t\t\t"a": 1\r\n\t\t}\r\n\t}\r\n}',
  ],
  [
    '{\n    "z": 1e3,\n}\n',
    '{\n    "z": 1e3,\n    "servers": {\n        "ours": {\n            "a": 1\n        }\n    },\n}\n',
  ],
  ['{ "servers": { "x": 1 } }', '{ "servers": { "x": 1, "ours": {"a":1} } }'],
  ['{"servers":{"x":1},"servers":{"y":2}}', '{"servers":{"x":1},"servers":{"y":2, "ours": {"a":1}}}'],
])("a member is added to %j in the style of its neighbours", async (before, after) => {
  expect((await setMember(before, PATH, { a: 1 })).text).toBe(after);
});

test.each([
  ['{"servers": {\n"ours": 1, // a\n// b\n"x": 2\n}}', '{"servers": { // a\n// b\n"x": 2\n}}'],
  ['{"servers": {\n"w": 0, // a\n"ours": 1, "x": 2\n}}', '{"servers": {\n"w": 0, // a\n "x": 2\n}}'],
  ['{"servers": {\n"w": 0\n, "ours": 1\n}}', '{"servers": {\n"w": 0\n}}'],
  ['{"servers": {"ours": 1, "x": 2}}', '{"servers": { "x": 2}}'],
])("removal from %j keeps what was written since", async (before, after) => {
  expect(await removeMember(before, PATH, { hasNewParent: true })).toBe(after);
});

test("in any file, adding changes no other value, and removing gives back every byte", async () => {
  const piece = fc.constantFrom(" ", "\t", "\n", "\r\n", "// a, }\n", '/* "b", // */', "/*\n*/");
  const gap = fc.array(piece, { maxLength: 3 }).map((pieces) => pieces.join(""));
  const joined = (...parts) => fc.tuple(...parts).map((texts) => texts.join(""));
  const member = (name, value) => joined(gap, name, gap, fc.constant(":"), gap, value, gap);
  const objectOf = (each) =>
    fc
      .tuple(fc.array(each, { maxLength: 3 }), fc.boolean(), gap)
      .map(([members, trails, end]) => `{${members.join(",")}${trails && members.length ? "," : ""}${end}}`);
  const other = member(fc.constantFrom('"x"', '"é,"'), fc.constantFrom("1", '"http://a"', "{}", "[1,]"));
  const root = objectOf(fc.oneof(other, member(fc.constant('"servers"'), objectOf(other))));
  const start = fc.constantFrom("", "\uFEFF");
  const file = joined(start, gap, fc.oneof(fc.constant(""), root, root), gap, fc.constantFrom("", "// end"));

  await fc.assert(
    fc.asyncProperty(file, async (before) => {
      const { text, scaffold } = await setMember(before, PATH, { a: ["\t\n"] });
      const old = parsed(before);
      expect(parsed(text)).toEqual({ ...old, servers: { ...old.servers, ours: { a: ["\t\n"] } } });
      expect(await removeMember(text, PATH, scaffold)).toBe(before);
    }),
    cases(300),
  );
});
