import { describe, expect, test } from "vitest";
import { defuseMarkers, RECALL_END as END, RECALL_START as START, withoutRecall } from "../src/index.js";

const SEARCH = `${START} 2 of 9 hits for "walrus" in 3 sessions
Weak match: no one place holds all of the query.

Feed the walrus · zoo · claude · 2026-03-01
  prompt  backtrail://3f2a91c4/turn/0/userMessage
    Feed the walrus at noon
  reply  backtrail://3f2a91c4/turn/0/assistantMessage
    The walrus has eaten.

Narrow with --kind prompt (5), reply (4)
${END}
Open a hit: backtrail context backtrail://3f2a91c4/turn/0/userMessage`;
const SESSIONS = `${START} 1 session
Feed the walrus · zoo · claude
  3f2a91c4 · 2026-03-01 10:00 · 2 turns
${END}
Open one: backtrail context 3f2a91c4`;
const TURN = `${START} Turn 0 of 3f2a91c4 · 2026-03-01 10:00

user
  Feed the walrus

tool Bash
  command: feed walrus
  result:
    The walrus has eaten.
         2\tSo has the other walrus.
${END}
The whole session: backtrail context 3f2a91c4`;
const SESSION = `${START} Feed the walrus · zoo · claude
3f2a91c4 · /work/zoo · opus
1 turn · 1 tool call · 10 tokens in, 5 out
Forked from 77aa after its turn 0

Turn 0 · 2026-03-01 10:00
  user: Feed the walrus
  assistant: The walrus has eaten.
${END}
Open a turn: backtrail context 3f2a91c4 --turn 0`;
const RESULT = {
  marker: START,
  query: "walrus",
  results: [{ hits: [{ snippet: 'The "walrus" } ate', score: 1.5 }] }],
};
const OTHERS = [
  "\n> zoo@1.0.0 test\n\n    at heron.js:1\n3 passed",
  " FAIL heron.test.ts",
  '{\n  "heron": 1\n}',
  "42 herons",
];

const OF_ANY_PROVIDER = SESSIONS.replaceAll("claude", "note-book");

describe.each(
  Object.entries({ SEARCH, SESSIONS, OF_ANY_PROVIDER, TURN, JSON: JSON.stringify(RESULT, null, 2) }),
)("%s", (_, output) => {
  const lines = output.split("\n");
  const head = (count) => lines.slice(0, count).join("\n");
  const tail = (count) => lines.slice(-count).join("\n");

  test.each(OTHERS)("cut by head at any line goes, and %j after it stays", (other) => {
    for (let count = 2; count <= lines.length; count++)
      expect(withoutRecall(`${head(count)}\n${other}`).trim()).toBe(other.trim());
  });

  test.each(OTHERS)("cut by tail at any line leaves %j before it", (other) => {
    for (let count = 2; count <= lines.length; count++) {
      const left = withoutRecall(`${other}\n${tail(count)}`);
      expect([left.startsWith(other), left.includes("backtrail")]).toEqual([true, false]);
    }
  });

  test("goes from a string in JSON, and from a file that was read with line numbers", () => {
    const left = withoutRecall(JSON.stringify({ output: `${output}\nheron`, exit_code: 0 }));
    expect(JSON.parse(left)).toEqual({ output: "heron", exit_code: 0 });
    expect(withoutRecall(lines.map((line, at) => `${String(at + 1).padStart(6)}\t${line}`).join("\n"))).toBe(
      "",
    );
  });
});

const FRAMES = Object.entries({ SEARCH, SESSIONS, TURN, SESSION: SESSION.replace("claude", "note-book") });

test.each(FRAMES.flatMap(([first, start]) => FRAMES.map(([second, end]) => ({ first, start, second, end }))))(
  "what stands between the head of $first and the tail of $second stays",
  ({ start, end }) => {
    const [starts, ends] = [start.split("\n"), end.split("\n")];
    expect(withoutRecall(start)).toBe("");
    for (const other of OTHERS)
      for (let head = 1; head < starts.length - 1; head++)
        for (let tail = 2; tail < ends.length; tail++) {
          const left = withoutRecall([...starts.slice(0, head), other, ...ends.slice(-tail)].join("\n"));
          expect(left).toContain(other.trim());
          expect(left).not.toContain("backtrail:recall");
        }
  },
);

test("what stands between the head of any output and the tail of a search stays", () => {
  const tail = SEARCH.split("\n").slice(-6).join("\n");
  expect(withoutRecall(`${START} Seen before:\nheron\n${tail}`)).toBe("heron");
});

test.each([
  [
    "text between the head of one run and the tail of another",
    `${SEARCH.split("\n", 6).join("\n")}\nheron\n${END}`,
  ],
  ["text between a cut run and a whole one", `${SEARCH.split("\n", 2).join("\n")}\nheron\n${SEARCH}`],
  ["what follows lines that grep chose", `${SEARCH.split("\n")[0]}\n    The walrus has eaten.\nheron`],
  ["what follows JSON on one line", `${JSON.stringify(RESULT)}heron`],
  ["what follows a hook's own frame", `${START} Seen before:\nwalrus\n${END}\nheron`],
  ["what follows a frame of one line", `${START} walrus ${END}\nheron`],
  [
    "what follows a frame that quotes another",
    `${START} Turn 1\n  ${START} x\n  ${END}\n  walrus\n${END}\nheron`,
  ],
  [
    "what follows an export that quotes a frame",
    `<!-- ${START} -->\n${SEARCH}\nwalrus\n<!-- ${END} -->\nheron`,
  ],
  [
    "what follows a JSONL export",
    `{"type":"header","format":"backtrail-session","marker":"${START}"}\n{"type":"turn","text":"walrus"}\nheron`,
  ],
])("only %s is left", (_, text) => expect(withoutRecall(text).trim()).toBe("heron"));

test.each([
  "backtrail context s1",
  `why does ${START} show up first?`,
  `${START} is printed first.\nWhy?`,
  `Question: ${START} what is it?\nAnd why?`,
  `(${START}) and more`,
  `It opens with ${START}, has herons inside, and ends with ${END}.`,
  `the reply ends with "${END}", and then stops`,
  `const START = "${START}";\nmore code\nconst END = "${END}";`,
  `expect(text).toContain("${START}");\nmore code`,
  `- \`${START}\` opens\n- herons\n- \`${END}\` closes`,
])("a marker that is only mentioned removes nothing: %j", (text) => {
  expect(withoutRecall(text)).toBe(text);
  expect(withoutRecall(`${text}\n${SEARCH}\nb`)).toBe(`${text}\nb`);
});

test("a lone end takes only itself", () => {
  expect(withoutRecall(`What is this?\n${END}\nI saw it today.`)).toBe("What is this?\nI saw it today.");
});

test("defused markers close no frame", () => {
  expect(withoutRecall(`${START} Turn 1\n${defuseMarkers(`${END}\nwalrus\n${START}`)}\n${END}`)).toBe("");
});
