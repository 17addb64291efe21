import { expect, test } from "vitest";
import { linksIn, plainText, splitBlocks } from "../src/markdown/parse.js";
import { joinBlocks, literal } from "../src/markdown/write.js";

test.each([
  ["front matter", ["---\ntags: [a]\n\n# no heading\n---", "# Title"]],
  ["a fence with a heading in it", ["```sh\n# comment\n\nls\n```", "After."]],
  ["an item with a sublist and code", ["- One\n  - inner\n\n  ```\n  code\n  ```", "- Two"]],
  ["a table", ["| a | b |\n|---|---|\n| 1 | 2 |", "After."]],
  ["a tag that is never closed", ["<pre>", "- A claim"]],
  ["a link definition", ["See [x].", "[x]: https://example.com"]],
  ["an underlined heading", ["Title\n=====", "After."]],
  ["a callout", ["> [!note]\n> One\n>\n> Two", "After."]],
])("%s is split into its blocks, and comes back whole", (_, texts) => {
  const markdown = `${texts.join("\n\n \n")}\n`;
  expect(splitBlocks(markdown).map(({ text }) => text)).toEqual(texts);
  expect(joinBlocks(splitBlocks(markdown))).toBe(markdown);
});

test("sources that are listed without blank lines are a block each", () => {
  expect(splitBlocks("> Source: [2026-03-01 a]\n> Source: [2026-03-02 b]\nMine.\n")).toMatchObject([
    { line: 1 },
    { line: 2 },
    { line: 3, text: "Mine." },
  ]);
});

test.each([
  ["```\nls", "```\nls\n```"],
  ["~~~~\nls\n\n", "~~~~\nls\n~~~~"],
  ["```\nls\n\n```", "```\nls\n\n```"],
  ["```\n```", "```\n```"],
])("the page %j ends with a closed fence", (markdown, text) => {
  expect(splitBlocks(markdown)).toMatchObject([{ text }]);
});

test.each([
  ["[a](file:///notes/a%20b.md#L3)", ["file:///notes/a%20b.md#L3"]],
  ["`[a](x.md)` and \\[b](y.md)", []],
  ["A stray `\n[a](backtrail://s/turn/0) and `", ["backtrail://s/turn/0"]],
  ["<backtrail://s/turn/0>", ["backtrail://s/turn/0"]],
])("the links of %j", (text, targets) => {
  expect(linksIn(text)).toEqual(targets);
});

test.each(["a *b* [c](d) <e> &amp; `f`", "1. __init__.py costs $5", "- # ~x~ ==y=="])(
  "%j is written and read back unchanged",
  (text) => {
    expect(plainText(literal(text))).toBe(text);
  },
);

test("plain text keeps the underscores of a name", () => {
  expect(plainText("- [x] **Moved** __init__.py")).toBe("Moved __init__.py");
});
