import { memoryOf, temporaryHome } from "@backtrail/testing/home";
import { claude, PROVIDERS } from "@backtrail/testing/transcripts";
import { expect, test } from "vitest";
import { fixPassage } from "../src/features/activity/text/fix.js";
import { fixResultSchema } from "../src/schemas.js";

const REFUSED = "Error: connect ECONNREFUSED 127.0.0.1:5432";
const edit = (session, path) =>
  session.tool("Edit", { file_path: `/work/shop/${path}`, old_string: "before", new_string: "after" }, "ok");
const failing = (id, output = REFUSED, setting = {}) =>
  claude(id, setting).prompt(`test ${id}`).run("npm test", output, 1);
const fixesOf = async (text, ...sessions) =>
  fixResultSchema.parse(await (await memoryOf(...sessions)).fix(text)).fixes;
const pathsOf = ({ changes }) => changes.map(({ path }) => path);

test.each(PROVIDERS)(
  "in $provider, the command that mended a failure is found with the run that passed",
  async ({ start }) => {
    const session = start("s1")
      .prompt("test")
      .run("npm test", REFUSED, 1)
      .run("cat .env", "x")
      .reply("The database is down.");
    session
      .prompt("start it")
      .run("docker compose up -d", "ok")
      .run("npm test -- --run", "9 passed")
      .reply("It passes.");
    expect(
      await fixesOf(
        "Error: connect ECONNREFUSED 10.0.0.7:6543\n    at TCPConnectWrap (node:net:1:1)",
        session,
      ),
    ).toMatchObject([
      {
        match: "same",
        failure: {
          command: "npm test",
          exitCode: 1,
          error: REFUSED,
          shortRef: expect.stringContaining("/turn/0/"),
        },
        commands: [{ command: "docker compose up -d" }],
        passed: { command: "npm test -- --run", shortRef: expect.stringContaining("/turn/1/") },
        status: "fixed",
        reply: { text: "The database is down." },
        outcome: null,
      },
    ]);
  },
);

test("failures that end in one passing run are one fix, with only the changes that ended it", async () => {
  const session = edit(claude("s1").prompt("go"), "before.ts").run("npm test", REFUSED, 1);
  edit(session, "first.ts").reply("Try now.").prompt("again").run("npm test", REFUSED, 1);
  edit(
    edit(session, "second.ts").run("npm run lint", "ok").run("npm test", "TypeError: another fault", 1),
    "other.ts",
  );
  edit(session.run("npm test", "ok"), "after.ts");
  const fixes = await fixesOf(REFUSED, session);
  expect(fixes).toMatchObject([
    { attempts: 2, passed: { command: "npm test" }, outcome: { status: "unknown" } },
  ]);
  expect(pathsOf(fixes[0])).toEqual(["second.ts"]);
});

test("another command's success is no pass, and a solved failure comes before a later unsolved one", async () => {
  const solved = edit(failing("solved"), "a.ts").run("npm test", "ok");
  const unsolved = edit(failing("unsolved", REFUSED, { at: "2026-04-01" }), "b.ts").run("npm run lint", "ok");
  expect(await fixesOf(REFUSED, solved, unsolved)).toMatchObject([
    { sessionId: "solved" },
    { sessionId: "unsolved", passed: null },
  ]);
});

test("a pipe does not hide a failure, and showing an error is none", async () => {
  const piped = claude("piped")
    .prompt("a")
    .run("npm test 2>&1 | tee test.log", REFUSED)
    .run("npm test 2>&1 | tail", REFUSED)
    .run("npm test | tail -3", "Tests  9 passed (9)");
  const shown = claude("shown").prompt("b").run("grep -r Error src | head", REFUSED).reply(REFUSED);
  expect(await fixesOf(REFUSED, piped, shown)).toMatchObject([
    { sessionId: "piped", attempts: 2, passed: { command: "npm test | tail -3" } },
  ]);
});

test.each([
  { from: "a prompt", start: () => claude("s1").prompt(`Production says ${REFUSED}`), command: "" },
  {
    from: "a log",
    start: () => claude("s1").prompt("why?").run("kubectl logs api", `12:00:01 ${REFUSED}`),
    command: "kubectl logs api",
  },
])(
  "an error from $from leads to the next changes, which another check does not confirm",
  async ({ start, command }) => {
    const session = edit(start().reply("A wrong host.").prompt("mend it"), "pool.ts")
      .run("npm test", "ok")
      .reply("Mended.");
    const [found] = await fixesOf(REFUSED, edit(session.prompt("something else"), "later.ts"));
    expect(found).toMatchObject({
      failure: { command },
      status: "unconfirmed",
      passed: null,
      reply: { text: "A wrong host." },
    });
    expect(pathsOf(found)).toEqual(["pool.ts"]);
  },
);

test("a part of an error is a partial match, and other errors are none", async () => {
  const memory = await memoryOf(failing("s1"));
  expect((await memory.fix("econnrefused")).fixes).toMatchObject([{ match: "partial" }]);
  for (const text of ["Error: connect ETIMEDOUT 127.0.0.1:5432", "Error: 42", "%%%%%%%%_ OR 1=1; --'"])
    expect(await memory.fix(text), text).toMatchObject({ fixes: [], total: 0 });
  await expect(memory.fix(" \n")).rejects.toMatchObject({ code: "invalid_argument" });
});

test("an error is found as people type it from memory: by its code, or by some of its words", async () => {
  const error = "src/a.ts(5,3): error TS2564: Property 'shareId' has no initializer and is not assigned.";
  const memory = await memoryOf(failing("s1", error), failing("s2"));
  for (const text of ["TS2564", "TS2564 has no initializer", "property shareId has no initializer"])
    expect((await memory.fix(text)).fixes, text).toMatchObject([{ sessionId: "s1", match: "partial" }]);
  for (const text of ["TS2565", "property ownerId has no initializer", "property share has no initializer"])
    expect((await memory.fix(text)).fixes, text).toEqual([]);
});

test("words that fit many errors are answered with those errors, and not with a denial", async () => {
  const names = ["cart", "order", "price", "refund", "stock", "user"];
  const errorFor = (name) => `src/a.ts(1,1): error TS2304: Cannot find name '${name}'.`;
  const memory = await memoryOf(...names.map((name) => failing(name, errorFor(name))));
  const result = fixResultSchema.parse(await memory.fix("cannot find name"));
  expect(result.fixes).toEqual([]);
  expect(result.alternatives.toSorted()).toEqual(names.map((name) => `ts2304: cannot find name '${name}'`));
  expect(fixPassage(result).heading).toContain("fits many different errors");
  const oneRun = failing("s1", names.map(errorFor).join("\n"));
  expect(await fixesOf("cannot find name", oneRun)).toMatchObject([{ sessionId: "s1" }]);
});

test("filters and the limit narrow the answer, and the caller's own fresh failure is left out", async () => {
  const home = temporaryHome(failing("a"), failing("b", REFUSED, { cwd: "/work/blog", at: "2026-05-01" }));
  const memory = await home.refreshed();
  const idsOf = async (options, asked = memory) =>
    (await asked.fix(REFUSED, options)).fixes.map(({ sessionId }) => sessionId);
  expect(await idsOf({})).toEqual(["b", "a"]);
  expect(await idsOf({ project: "SHOP" })).toEqual(["a"]);
  expect(await idsOf({ before: "2026-04-01" })).toEqual(["a"]);
  expect(await idsOf({ since: "2026-04-01" })).toEqual(["b"]);
  expect(await memory.fix(REFUSED, { limit: 1 })).toMatchObject({ fixes: [{ sessionId: "b" }], total: 2 });
  expect(await idsOf({}, await home.open({ env: { CLAUDE_CODE_SESSION_ID: "b" } }))).toEqual(["a"]);
});

test("Backtrail's own answer in a failed command's output is not remembered as a failure", async () => {
  const echoed = `[backtrail:recall] 1 earlier failure\n${REFUSED}\n[/backtrail:recall]`;
  expect(await fixesOf(REFUSED, failing("s1", echoed))).toEqual([]);
});

test.each([
  ["pytest tests/a.py -x", "pytest -q", true],
  ["CI=1 go test ./pkg 2>&1 | tail", "go test -race ./pkg", true],
  ["cd web && npm test", "npm test", true],
  ["cd web && npm test", "cd api && npm test", false],
  ["pytest tests/a.py", "pytest tests/b.py", false],
  ["make", "make clean", false],
  ["python a.py", "python - <<EOF\nprint(1)\nEOF", false],
  ['node -e "a( )"', 'node -e "b( )"', false],
])("after %j failed, that %j succeeds is a pass: %s", async (failed, later, isPass) => {
  const [{ passed }] = await fixesOf(
    REFUSED,
    claude("s1").prompt("go").run(failed, REFUSED, 1).run(later, "ok"),
  );
  expect(passed !== null).toBe(isPass);
});

test("with no pass, the changes end where the command fails in another way", async () => {
  const [found] = await fixesOf(
    REFUSED,
    edit(
      edit(failing("s1", `${REFUSED}\n at open (a.ts:1:1)`), "a.ts").run(
        "npm test",
        "TypeError: another fault",
        1,
      ),
      "b.ts",
    ),
  );
  expect([found.passed, pathsOf(found)]).toEqual([null, ["a.ts"]]);
});

test("an error that passing tests print, and a line that any failure has, match nothing", async () => {
  const noise = "error: the queue is full";
  const red = failing("red", `${noise}\n(fail) cart > adds up [2ms]\n[test] ERROR task failed`);
  const green = claude("green").prompt("test").run("npm test", `${noise}\n 9 pass\n 0 fail`);
  const memory = await memoryOf(red, green);
  for (const text of [noise, "[test] ERROR task failed", "Error: build step failed with exit code 2"])
    expect((await memory.fix(text)).fixes, text).toEqual([]);
  expect((await memory.fix("cart > adds up")).fixes).toMatchObject([{ sessionId: "red", status: "open" }]);
});

test("a failure is followed into the later session that was asked to fix it", async () => {
  const error = "src/cart.ts(3,1): error TS2304: Cannot find name 'taxRate'.";
  const left = claude("left", { at: "2026-04-01" }).prompt("check").run("npx tsc", error, 2);
  const asked = claude("asked", { at: "2026-04-02" }).prompt("Fix the error in cart.ts");
  const [found] = await fixesOf(error, left, edit(asked, "src/cart.ts").run("npx tsc", ""));
  expect(found).toMatchObject({ sessionId: "left", status: "fixed", fixedIn: "asked" });
  expect(pathsOf(found)).toEqual(["src/cart.ts"]);
});

test("with no error, the failures of several sessions are listed, each once and with its fix", async () => {
  const output = `${REFUSED}\n(fail) pool > connects [3ms]`;
  const mended = failing("a", output).run("docker compose up -d", "").run("npm test", "ok");
  const memory = await memoryOf(mended, failing("b", output), failing("c", "TypeError: only this once"));
  expect(fixResultSchema.parse(await memory.fix()).fixes).toMatchObject([
    {
      failure: { error: REFUSED },
      recurrence: { sessions: 2 },
      commands: [{ command: "docker compose up -d" }],
    },
  ]);
  expect((await memory.fix(undefined, { project: "blog" })).fixes).toEqual([]);
});

test("failures that recur equally are listed by their first line, in whatever order they were indexed", async () => {
  const later = "(fail) pool > connects [3ms]";
  const both = (id, at) => failing(id, `${REFUSED}\n${later}`, { at });
  const home = temporaryHome(failing("early", later, { at: "2026-04-01" }));
  const memory = await home.refreshed();
  await memory.fix();
  home.save(both("a", "2026-04-02")).save(both("b", "2026-04-03"));
  await memory.refresh();

  const { fixes } = await memory.fix(undefined, { since: "2026-04-02" });
  expect(fixes).toMatchObject([{ failure: { error: REFUSED }, recurrence: { sessions: 2 } }]);
});

test("of several corrections of a call, the fix is the first that the program accepted", async () => {
  const refused = "error: unexpected argument 'totals' found";
  const session = claude("s1")
    .prompt("test")
    .run("cargo test cart totals --lib", refused, 1)
    .run("cargo test cart --lib", "error: no library targets found in package `shop`", 101)
    .run("cargo test cart", "test result: ok. 2 passed; 0 failed");
  expect(await fixesOf(refused, session)).toMatchObject([{ commands: [{ command: "cargo test cart" }] }]);
});

test("lines that were added to a test to print something are not its fix", async () => {
  const error = "(fail) cart > applies a coupon once";
  const probe = [
    "const seenBefore = await cart.coupons();",
    "const totalBefore = await cart.total();",
    "console.log(seenBefore, totalBefore);",
  ];
  const session = failing("s1", `cart.test.ts:\n${error}`)
    .tool(
      "Edit",
      {
        file_path: "/work/shop/cart.test.ts",
        old_string: "cart.apply(coupon);",
        new_string: [...probe, "cart.apply(coupon);"].join("\n"),
      },
      "ok",
    )
    .run("npm test", "3 passed");
  expect(await fixesOf(error, session)).toMatchObject([{ status: "passed", changes: [] }]);
});

test("a Go test is found by its whole name, however short, and by its case", async () => {
  const output =
    "--- FAIL: TestVat (0.00s)\n--- FAIL: TestParse (0.00s)\n    --- FAIL: TestRound/half_up (0.00s)";
  const memory = await memoryOf(claude("s1").prompt("test").run("go test ./...", output, 1));
  const found = {};
  for (const name of ["TestVat", "TestRound/half_up", "TestRound/half_down", "TestParseDate"])
    found[name] = (await memory.fix(`--- FAIL: ${name} (0.31s)`)).total;
  expect(found).toEqual({ TestVat: 1, "TestRound/half_up": 1, "TestRound/half_down": 0, TestParseDate: 0 });
});

test.each([
  ["go test ./tax", "ok  \tshop/tax\t0.002s [no tests to run]"],
  ["cargo test tax", "test result: ok. 0 passed; 0 failed; 0 ignored; 9 filtered out"],
  ["pytest", "===== 1 skipped in 0.01s ====="],
  ["npx jest", "Tests:       2 skipped, 2 total"],
])("%s is no pass when it ran no test", async (command, output) => {
  const session = edit(claude("s1").prompt("test").run(command, REFUSED, 1), "tax.ts").run(command, output);
  expect(await fixesOf(REFUSED, session)).toMatchObject([{ passed: null }]);
});

test.each([
  ["node cli.js --help", "SyntaxError: Export named 'total' not found in module 'cart'", 1],
  ["pnpm exec eslint .", 'ERR_PNPM_RECURSIVE_EXEC_FIRST_FAIL  Command "eslint" not found', 1],
  ["npm run lint", "error: found 2 errors", 0],
])("a failure of %s is known only by a line that says why", async (command, error, count) => {
  expect(await fixesOf(error, claude("s1").prompt("go").run(command, error, 1))).toHaveLength(count);
});

test("pnpm's errors are known between its thin spaces, also behind a pipe", async () => {
  const error = "\u2009ERR_PNPM_NO_MATCHING_VERSION\u2009 No matching version found for left-pad@9";
  const session = claude("s1").prompt("install").run("pnpm install 2>&1 | tail", error);
  expect(await fixesOf(error.replaceAll("\u2009", " "), session)).toMatchObject([{ match: "same" }]);
});

test("a diagnosis is known with a typographic apostrophe too", async () => {
  const session = failing("s1")
    .reply("Checking `env` first.")
    .run("env", "x")
    .reply("The database doesn’t listen there.");
  expect(await fixesOf(REFUSED, session)).toMatchObject([
    { reply: { text: "The database doesn’t listen there." } },
  ]);
});

test("a fix that a sub-agent made is followed, and the edits of one that started earlier are not", async () => {
  const at = (minute: number) => `2026-03-02T10:0${minute}:00Z`;
  const session = claude("s1", { at: at(0) }).prompt("test");
  const earlier = session.agent("docs").at(at(1)).prompt("Tidy the mailer");
  session.at(at(2)).run("npm test", REFUSED, 1);
  edit(earlier.at(at(3)), "mail.ts").reply("Tidied.");
  const helper = edit(session.agent("mender").at(at(4)).prompt("Mend it"), "db.ts").reply("Mended.");
  session.at(at(5)).run("npm test", "9 passed").reply("Green.");
  expect(await fixesOf(REFUSED, session, earlier, helper)).toMatchObject([
    { status: "fixed", changes: [{ path: "db.ts" }] },
  ]);
});
