import { expect, test } from "vitest";
import { isPage, lastAnswerIn, lastingChanges, summarySections } from "../src/index.js";

const part = (type, text = "", more = {}) => ({ type, text, ...more });
const [prompt, answer] = [part("prompt", "Fix the cart"), part("reply", "The cart adds up now.")];
const call = (name) => part("toolCall", "", { name });

test.each([
  ["a remark before a call", [prompt, part("reply", "Checking."), call("Bash")], answer.text],
  ["an interrupted reply", [prompt, part("reply", "The cause"), part("interruption")], answer.text],
  ["a nod to a background task", [part("notification"), part("reply", "Handled.")], answer.text],
  ["an error of the client", [prompt, part("reply", "Overloaded", { isError: true })], answer.text],
  ["an answer and then bookkeeping", [prompt, part("reply", "Done."), call("TodoWrite")], "Done."],
  ["work on a task's result", [part("notification"), call("Edit"), part("reply", "Mended.")], "Mended."],
])("the last answer, after %s", (_, later, text) => {
  const parts = [prompt, answer, ...later];
  expect(parts[lastAnswerIn(parts)].text).toBe(text);
});

test.each([
  "Analysis:\nLet me go through it.\n1. The user asked\n\nSummary:\n1. Intent:\n cart\n2. Next Step:\n ship",
  "<analysis>First the user asked.</analysis>\n<summary>\n## Intent\ncart\n## Next\nship\n</summary>",
  "<overall_goal>\ncart\n</overall_goal>\n<current_plan>\nship\n</current_plan>",
])("the summary %j has two sections, and no preamble", (summary) => {
  expect(summarySections(summary)).toEqual([
    expect.stringContaining("cart"),
    expect.stringContaining("ship"),
  ]);
});

test("scratch files are no changes, but a file that existed and was removed is", () => {
  const changed = [
    "src/cart.ts",
    "/tmp/body.md",
    "/home/a/.claude/plans/x.md",
    "/home/a/.any-client/plans/x.md",
    "probe.js",
    "old.js",
    "/etc/hosts",
  ];
  const actions = [
    { type: "fileRead", path: "old.js" },
    ...changed.map((path) => ({ type: "fileChange", path })),
    { type: "command", command: "node probe.js; rm -f probe.js old.js", exitCode: 0 },
  ];
  expect(lastingChanges(actions, (path) => path)).toEqual(["src/cart.ts", "old.js", "/etc/hosts"]);
});

test.each([
  ["https://shop.example.com/api/health", false],
  ["http://10.0.0.7:5173", false],
  ["https://api.example.com/orders/1", false],
  ["https://docs.example.com/guides/health", true],
])("%s is something to read: %s", (url, expected) => {
  expect(isPage(url)).toBe(expected);
});
