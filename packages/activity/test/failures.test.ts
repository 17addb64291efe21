import { describe, expect, test } from "vitest";
import { episodeOf, errorLines, signatureOf, summarizeTurn } from "../src/index.js";

let calls = 0;
function used(name, input, text = "") {
  const callId = `call-${calls++}`;
  return [
    { type: "toolCall", callId, name, input, text: "" },
    { type: "toolResult", callId, text, isError: false },
  ];
}
const ran = (command, output) => used("Bash", { command }, output);
const commandOf = (command, output) => summarizeTurn(ran(command, output)).commands[0];

describe("a signature", () => {
  test.each([
    ["Error: ENOENT: no such file, open '/a/b.txt'", 'ENOENT: no such file, open "C:\\x\\y.json"'],
    ["src/a.ts(3,14): error TS2345: Bad argument", "lib/b.ts:99:1 - error TS2345: Bad argument"],
    [
      "job 7c1e52aa-90d4-4b1f-a3c2-55e0f1b6d208 died at 0x7ffe",
      "job 00000000-1111-2222-3333-444444444444 died at 0xdead",
    ],
    ["timed out after 5000ms in a1b2c3d4", "timed out after 1.5s in 99ffee00"],
    ["no such charge ch_3OqK8x2eZvKYlo2C0a", "no such charge ch_1Ab9Zz7QwErTy44Lmn"],
    ["E       KeyError: 'currency'", "KeyError: 'currency'"],
    ["connect ECONNREFUSED ::1:5432", "connect ECONNREFUSED 127.0.0.1:6379"],
  ])("is the same for %j and %j", (a, b) => {
    expect(signatureOf(a)).toBe(signatureOf(b));
  });

  test.each([
    ["error TS2345: Bad", "error TS2322: Bad"],
    ["Cannot find module 'left-pad'", "Cannot find module 'right-pad'"],
    ["Cannot find module '@acme/ui'", "Cannot find module '@acme/db'"],
    ["Cannot find module '../cart'", "Cannot find module '../user'"],
    ["fetch https://a.example/x failed", "fetch https://b.example/x failed"],
  ])("differs for %j and %j", (a, b) => {
    expect(signatureOf(a)).not.toBe(signatureOf(b));
  });
});

test.each([
  {
    of: "Python",
    output:
      'Traceback (most recent call last):\n  File "a.py", line 1\n    raise ValueError(x)\nValueError: bad month',
    line: "ValueError: bad month",
  },
  {
    of: "a test runner",
    output:
      " ✓ handles errors\n FAIL  test/cart.test.ts > adds the totals\n\x1b[31mTypeError: x is not iterable\x1b[0m\n Tests  1 failed",
    line: "TypeError: x is not iterable",
  },
  {
    of: "Rust",
    output: "thread 'main' panicked at src/a.rs:2:6:\nindex out of bounds",
    line: "thread 'main' panicked at src/a.rs:2:6: index out of bounds",
  },
  {
    of: "a program with its own words",
    output: "starting\nthe quota is used up\n",
    line: "the quota is used up",
  },
])("the first error line of $of is the one that names the fault", ({ output, line }) => {
  expect(errorLines(output)[0]).toBe(line);
});

const TOOLS = {
  Biome: "src/a.ts:3:7 lint/style/useConst  FIXABLE  ━━━━━━━━",
  Bun: "(fail) cart > adds the totals [0.41ms]",
  Jest: "● Cart › adds the totals",
  Vitest: "FAIL  test/cart.test.ts > cart > adds the totals",
  pytest: "FAILED tests/test_cart.py::test_totals - KeyError: 'tax'",
  "go test": "--- FAIL: TestTotals (0.00s)",
  "go build": "./cart.go:12:2: undefined: taxRate",
  Cargo: "test cart::tests::adds_totals ... FAILED",
  rustc: "error[E0425]: cannot find value `rate` in this scope",
  tsc: "src/a.ts(3,14): error TS2304: Cannot find name 'rate'.",
  ESLint: "3:14  error  'rate' is never used  no-unused-vars",
  Ruff: "app/cart.py:1:8: F401 [*] `os` imported but unused",
};
const PREFIXES = [
  "",
  "web:test: ",
  "@shop/web build: ",
  "api-1  | ",
  "[check] ",
  "ci\tTest\t2026-01-02T03:04:05.678Z ",
  "^[[31m",
];

test.each(Object.entries(TOOLS))("a failure of %s is known behind any prefix and a pipe", (_, line) => {
  for (const prefix of PREFIXES) {
    const { ok, errors } = commandOf(
      "npm run ci 2>&1 | tail",
      `${prefix}starting\n${prefix}${line}\n${prefix}done`,
    );
    expect({ ok, errors }, prefix).toEqual({ ok: false, errors: [line] });
    expect(signatureOf(prefix + line), prefix).toBe(signatureOf(line));
  }
});

test("a test's duration is not taken for a colour, so its failure is the same however long it took", () => {
  const [quick, slow] = ["3ms", "120.45ms"].map((time) => `(fail) pool > connects [${time}]`);
  expect(commandOf("bun test | tail", quick).errors).toEqual([quick]);
  expect(signatureOf(quick)).toBe(signatureOf(slow));
});

test.each([
  ["npm test", "done", "exit"],
  ["npm test | tail -1", "done", undefined],
  ["npm test | tail -2", "error: printed by a test\n 4 pass\n 0 fail", "tests"],
  ["cargo test x | tail", "test result: ok. 0 passed; 0 failed", undefined],
  ["npx tsc | head", "", "exit"],
  ["npx tsc | grep cart", "", undefined],
])("the proof that %j passed with the output %j is %s", (command, output, proof) => {
  expect(commandOf(command, output).proof).toBe(proof);
});

test("a command in Codex's code mode gets the output and exit code that a later call fetched", () => {
  const chunk = (fields) => JSON.stringify({ chunk_id: "c", ...fields });
  const { commands } = summarizeTurn([
    ...used(
      "exec",
      { input: 'text(await tools.exec_command({cmd:"cargo check"}))' },
      chunk({ session_id: 4711, output: "" }),
    ),
    ...used("exec", { input: "text(await tools.write_stdin({session_id:4711}))" }, ""),
    ...used("wait", { cell_id: "2" }, chunk({ exit_code: 101, output: `${TOOLS.rustc}\n --> src/a.rs:2:5` })),
  ]);
  expect(commands).toMatchObject([
    { command: "cargo check", exitCode: 101, errors: [TOOLS.rustc], origins: [{ file: "src/a.rs" }] },
  ]);
});

describe("an episode", () => {
  const edit = (path, added = "const limit = 2;") =>
    used("Edit", { file_path: path, old_string: "", new_string: added });
  const reply = (text) => [{ type: "reply", text }];
  const follow = (error, ...turns) =>
    episodeOf(
      turns.map(([prompt, ...parts], turn) => ({
        turn,
        ...summarizeTurn([{ type: "prompt", author: "human", text: prompt }, ...parts.flat()]),
      })),
      [signatureOf(error)],
    );
  const red = () => ran("bun test | tail", `cart.test.ts:\n${TOOLS.Bun}`);
  const green = (command = "bun test | tail") => ran(command, " 4 pass\n 0 fail");

  test("has the edit in the error's file and the diagnosis, not other edits or the last words", () => {
    const found = follow(TOOLS.tsc, [
      "go",
      ran("npx tsc | head", TOOLS.tsc),
      reply("`rate` was renamed."),
      edit("src/a.ts", "import { rate } from './tax';"),
      edit("src/b.ts"),
      ran("npx tsc | head", ""),
      reply("All done."),
    ]);
    expect(found).toMatchObject({
      status: "fixed",
      changes: [{ path: "src/a.ts" }],
      diagnosis: { text: "`rate` was renamed." },
    });
  });

  test("has no edits that were made for an unrelated prompt", () => {
    const after = (prompt) => follow(TOOLS.Bun, ["go", red()], [prompt, edit("cart.ts"), green()]);
    expect(after("Now add a dark theme")).toMatchObject({ status: "open", changes: [], passed: null });
    expect(after("please fix it")).toMatchObject({ status: "fixed", changes: [{ path: "cart.ts" }] });
  });

  test("has the edit of a later prompt that acts on the diagnosis", () => {
    const explained = ["go", red(), reply("The `limit` is too low.")];
    const found = follow(TOOLS.Bun, explained, ["Two would be better", edit("rules.ts"), green()]);
    expect(found).toMatchObject({ status: "fixed", changes: [{ path: "rules.ts" }] });
  });

  test("takes no debug print for a fix", () => {
    const found = follow(TOOLS.Bun, ["go", red(), edit("cart.ts", "console.log(total);"), green()]);
    expect(found).toMatchObject({ status: "passed", changes: [] });
  });

  test.each([
    ["bun test cart.test.ts", "fixed"],
    ["bun test user.test.ts", "unconfirmed"],
    ["git stash && bun test", "unconfirmed"],
  ])("after which %j passes is %s", (command, status) => {
    expect(follow(TOOLS.Bun, ["go", red(), edit("cart.ts"), green(command)]).status).toBe(status);
  });

  test.each([
    ["npm run lint", "src/a.ts format ━━━━━━", "npm run lint:fix", "npm run lint"],
    ["cargo test --lib", "error: no library targets found in package `shop`", "cargo test", "ls"],
  ])("in which %j said %j was mended by %j, not by an edit", (command, error, remedy, again) => {
    const found = follow(error, [
      "go",
      ran(`${command} | tail`, error),
      edit("src/a.ts"),
      ran(remedy, ""),
      ran(again, ""),
    ]);
    expect(found).toMatchObject({ status: "fixed", changes: [], commands: [{ command: remedy }] });
  });

  test.each([
    ["brew install shellcheck", "fixed"],
    ["ssh builder 'brew install shellcheck'", "passed"],
  ])("of a missing program, after %j, is %s", (install, status) => {
    const error = "zsh:1: command not found: shellcheck";
    const steps = [ran("shellcheck a.sh | tail", error), ran(install, ""), ran("shellcheck a.sh", "")];
    expect(follow(error, ["go", ...steps]).status).toBe(status);
  });
});
