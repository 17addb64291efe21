import { expect, test } from "vitest";
import { RECALL_END as END, RECALL_START as START, withoutRecall } from "../src/index.js";

test.each([
  ["keeps text with no marker", "backtrail context s1", "backtrail context s1"],
  ["removes each span", `a ${START} x ${END} b ${START} y ${END} c`, "a  b  c"],
  ["removes the hint after a span", `a\n${START}\nx\n${END}\r\nOpen: backtrail context s1\nb`, "a\n\nb"],
  ["keeps any other next line", `${START}x${END}\nb\nbacktrail context s1`, "\nb\nbacktrail context s1"],
  ["removes output that has no end", `a {"recall":"${START}","results":[]}`, 'a {"recall":"'],
  ["removes output that has no start", `x\n${END}\nbacktrail context s1\nb`, "\nb"],
  ["removes recall that quotes a start", `a${START}x${START}y${END}b`, "ab"],
  [
    "sees a span that starts on the next line",
    `${START}x${END}\n${START} backtrail context\ny${END}b`,
    "\nb",
  ],
])("withoutRecall %s", (_, text, want) => expect(withoutRecall(text)).toBe(want));

test.each([
  `why does ${START} show up first?`,
  `the reply ends with "${END}", and then stops`,
  `const START = "${START}";\nmore code`,
  `it opens with \`${START}\`.`,
])("a marker that is only mentioned removes nothing: %s", (text) => {
  expect(withoutRecall(text)).toBe(text);
  expect(withoutRecall(`${text}\n${START} x\n${END}b`)).toBe(`${text}\nb`);
});
