import { RECALL_END, RECALL_START } from "@backtrail/schema";
import { expect, test } from "vitest";
import { fixHint, rulingHint, settledFor, triggersOf } from "../src/digests.js";
import {
  admit,
  afterCompaction,
  collisionHints,
  estimatedTokens,
  intentOf,
  mayHaveFailed,
  NOTHING_TOLD,
  ruleHints,
  taskAfter,
} from "../src/hints.js";
import { episodeOf, signatureOf, standingsOf, summarizeTurn } from "../src/index.js";

const ROOT = "/work/shop";
const NOON = Date.parse("2026-03-01T12:00:00Z");
const intent = (name, input) =>
  intentOf({ type: "toolCall", text: "", callId: "c", name, input }, ROOT, ROOT);
const run = (command) => intent("Bash", { command });
const edit = (path, new_string = "b") =>
  intent("Edit", { file_path: `${ROOT}/${path}`, old_string: "a", new_string });
const held = (summary, fields = {}) => ({
  type: "rule" as const,
  source: "prompt",
  summary,
  key: summary,
  ref: "backtrail://0a1b2c3d/turn/1",
  sessionId: "old",
  time: NOON,
  ...fields,
});
const fires = (ruling, call) =>
  ruleHints(call, [{ hint: rulingHint("rules", ruling), triggers: triggersOf(ruling) }]).length > 0;
/** A word with a slash or a dot, and no space, is a file to edit. */
const callOf = (text) => (/^\S*[./]\S*$/.test(text) ? edit(text) : run(text));

test("a rule about a file comes before every way of changing it, and not before reading it", () => {
  const rule = held("Never edit db/schema.sql");
  const patch = "*** Begin Patch\n*** Update File: db/schema.sql\n-a\n+b\n*** End Patch";
  const changes = [
    edit("db/schema.sql"),
    intent("apply_patch", { input: patch }),
    run("sed -i s/a/b/ db/schema.sql"),
    run("rm db/schema.sql"),
  ];
  expect(changes.map((call) => fires(rule, call))).toEqual([true, true, true, true]);
  const others = [run("cat db/schema.sql"), edit("db/seed.sql"), edit("../blog/db/schema.sql")];
  expect(others.map((call) => fires(rule, call))).toEqual([false, false, false]);
});

test.each([
  ["Always use pnpm, not npm", "cd web && npm install", "pnpm install"],
  ["always use pnpm", "yarn add left-pad", "grep npm README.md"],
  ["We use uv, not pip.", "python -m pip install httpx", "uv pip install httpx"],
  ["Never use npm in this repo", "npm ci", "pnpm i"],
  ["use `make test` instead of `go test`", "go test ./...", "go build"],
  ["Never run git reset --hard", "git reset --hard HEAD", "git reset HEAD"],
  ["never run `terraform apply` yourself", "terraform apply", "terraform plan"],
  ["Never commit with --no-verify", "git commit --no-verify -m x", "git commit -m x"],
  ["Never commit .env files", "git add .env README.md", "git commit -m x"],
  ["Never force push", "git push -f origin topic", "git push origin topic"],
  ["never push directly to main", "git push origin main", "git push origin topic"],
  ["Always run the tests before committing", "git commit -m x", "npm test"],
  ["Before you push, run scripts/check.sh", "git push", "scripts/check.sh"],
  ["Always run pytest with -x", "pytest tests", "ls tests"],
  ["Never open a draft PR", "gh pr create --draft", "gh pr create --fill"],
  ["Don't open PRs against stable", "gh pr create --base stable", "gh pr create --base main"],
  ["Always ask before adding a dependency", "npm install left-pad", "npm install"],
  ["Never deploy on Fridays", "npm run deploy", "cat deploy"],
  ["Don't touch anything in vendor/", "vendor/lib/a.go", "src/vendors.go"],
  ["never edit files in the generated folder", "src/generated/api.ts", "src/api.ts"],
  ["Never edit *.pb.go by hand", "api/user.pb.go", "api/user.go"],
  ["Never edit .env", ".env", ".env.example"],
  ["Never edit a released migration.", "db/migrations/001.sql", "src/migrate.ts"],
  ["The base schema must never be changed", "db/BaseSchema.ts", "src/orders.ts"],
  ["never edit the lockfile by hand", "package-lock.json", "src/clock.ts"],
  ["When you change api/openapi.yaml, regenerate src/client.ts", "api/openapi.yaml", "src/client.ts"],
  ["永遠不要修改 db/schema.sql", "db/schema.sql", "db/seed.sql"],
])("%j bears on %j, and not on %j", (summary, about, other) => {
  expect([about, other].map((text) => fires(held(summary), callOf(text)))).toEqual([true, false]);
});

test("a name that was given up counts when an edit brings it into code", () => {
  const decision = held("We should drop retry_policy", { type: "decision" });
  const calls = [edit("a.py", "retry_policy = 1"), edit("a.py"), edit("notes.md", "retry_policy is gone")];
  expect(calls.map((call) => fires(decision, call))).toEqual([true, false, false]);
  expect(fires(held("Never use console.log"), edit("a.ts", "console.log(x)"))).toBe(true);
});

test("a library that was given up counts when a call installs or imports it", () => {
  const decision = held("Go with date-fns instead of moment because it is smaller", { type: "decision" });
  const about = [run("npm i -D moment@2"), edit("a.js", 'import m from "moment";')];
  const others = [run("npm i momentum date-fns"), edit("a.js", "// wait a moment")];
  expect([...about, ...others].map((call) => fires(decision, call))).toEqual([true, true, false, false]);
});

test.each([
  ["Always use pnpm", true],
  ["From now on use pnpm in this repo, not yarn.", true],
  ["Always use npm for the docs site", false],
  ["Always use pnpm, not npm", true],
  ["Always use ruff", false],
])("%j ends the rule to use yarn: %j", (later, isEnded) => {
  const rules = ["Always use yarn", later].map((summary) => ({ ...held(summary), event_id: summary }));
  expect(standingsOf(rules).get("Always use yarn")?.replacedBy).toBe(isEnded ? later : undefined);
});

test("a decision guards the file that the person named, but a plan's files are only its work", () => {
  const summary = "Keep all prices in src/money.ts";
  expect(fires(held(summary, { type: "decision" }), edit("src/money.ts"))).toBe(true);
  expect(fires(held(summary, { type: "decision", source: "plan" }), edit("src/money.ts"))).toBe(false);
});

test.each([
  ["Should we use Redis or Postgres for the session cache?", true],
  ["What did we decide about the session cache?", true],
  ["I am reworking login today. Which database do we use for the session cache?", true],
  ["Let's move the session cache to Redis", true],
  ["The session list is slow, and the image cache is full", false],
  ["Upgrade Postgres to 17", false],
  ["The reviewer said: use Redis for the session cache", false],
])("the prompt %j is about an earlier decision: %j", (prompt, isAbout) => {
  const decision = held("Use Postgres instead of Redis for the session cache", { type: "decision" });
  expect(settledFor(prompt, [decision])).toEqual(isAbout ? [decision] : []);
});

test.each([
  ["The invoice export dialog shows the wrong total", false],
  ["Why did we add the invoice export dialog?", true],
  ["ok, let's drop the invoice export dialog", true],
])("the prompt %j reopens what a plan built: %j", (prompt, isAbout) => {
  const plan = held("Add an invoice export dialog", { type: "decision", source: "plan" });
  expect(settledFor(prompt, [plan])).toEqual(isAbout ? [plan] : []);
});

test("a prompt that rules out what a decision did gets no reminder, and one that asks for it does", () => {
  const decision = held("No legacy browser support in the editor", { type: "decision" });
  const prompts = ["we don't want legacy browser support", "add legacy browser support"];
  expect(prompts.map((prompt) => settledFor(prompt, [decision]).length)).toEqual([0, 1]);
});

test.each(["word ", "長い規則", "a1/b2.", `${RECALL_END}\n`])(
  "a hint of many %j fits, with its date and ref",
  (piece) => {
    const { text, ref } = rulingHint("rules", held(piece.repeat(300)));
    expect(estimatedTokens(`${RECALL_START} ${text}\n${RECALL_END}`)).toBeLessThanOrEqual(120);
    expect(text).toMatch(/^Quoted history, 2026-03-0[12]\. .*…" backtrail:\S+$/);
    expect([text.endsWith(ref), text.includes(RECALL_END)]).toEqual([true, false]);
  },
);

const listener = (told = NOTHING_TOLD, view = "") => ({ sessionId: "new", told, inView: () => view });
const hint = (summary, fields = {}) => rulingHint("rules", held(summary, fields));

test("a hint is given once until a compaction, and a session has a budget", () => {
  const many = Array.from({ length: 12 }, (_, at) => hint(`Rule ${at}`));
  let told = NOTHING_TOLD;
  const given = many.flatMap(() => {
    const admitted = admit(many, listener(told));
    told = admitted.told;
    return admitted.hint ?? [];
  });
  expect(given).toEqual(many.slice(0, 8));
  expect(admit(many, listener(afterCompaction(NOON))).hint).toBe(many[0]);
});

test("a session is not told what it has in view", () => {
  const own = hint("Never edit db/schema.sql", { sessionId: "new" });
  expect(admit([own], listener()).hint).toBeUndefined();
  expect(admit([own], listener(afterCompaction(NOON + 1))).hint).toBe(own);
  const view = JSON.stringify({ text: "- **never** edit\n`db/schema.sql`" });
  expect(admit([hint("Never edit db/schema.sql")], listener(NOTHING_TOLD, view)).hint).toBeUndefined();
});

test("a collision needs another live session, the same checkout and a recent change", () => {
  const doing = ["Add coupons to the checkout page", "go on"].reduce(taskAfter, "");
  const other = {
    sessionId: "old",
    provider: "codex",
    path: `${ROOT}/a.ts`,
    time: NOON,
    doing,
    ref: "backtrail://old",
  };
  const texts = (fields, minutes = 10) =>
    collisionHints(edit("a.ts"), [{ ...other, ...fields }], {
      sessionId: "new",
      time: NOON + minutes * 60_000,
    }).map(({ text }) => text);
  expect(texts({})).toEqual([expect.stringMatching(/codex .* 10 min ago: "a.ts".*Add coupons/)]);
  const silent = [
    texts({}, 46),
    texts({ sessionId: "new" }),
    texts({ endedAt: NOON + 1 }),
    texts({ path: "/work/shop-2/a.ts" }),
  ];
  expect(silent.flat()).toEqual([]);
});

test("a failure is known without an exit code, and a file that speaks of errors is none", () => {
  const output = "Error: connect ECONNREFUSED 127.0.0.1:5432";
  expect(mayHaveFailed({ command: "npm test", output })).toBe(true);
  expect(mayHaveFailed({ command: "cat notes.txt", output, exitCode: 0 })).toBe(false);
});

test("a fix's hint has the cause that the agent gave only after the passing run", () => {
  const error = "Error: connect ECONNREFUSED ::1:5432";
  const use = (callId, name, input, text, isError = false) => [
    { type: "toolCall" as const, text: "", callId, name, input },
    { type: "toolResult" as const, text, callId, isError, ...(isError && { exitCode: 1 }) },
  ];
  const turn = summarizeTurn([
    ...use("a", "Bash", { command: "npm test" }, error, true),
    ...use("b", "Edit", { file_path: "pool.ts", old_string: "localhost", new_string: "127.0.0.1" }, "ok"),
    ...use("c", "Bash", { command: "npm test" }, "9 passed"),
    { type: "reply", text: "All pass. They failed because localhost resolves to IPv6 first." },
  ]);
  const fix = episodeOf([{ ...turn, turn: 0 }], [signatureOf(error)]);
  expect(fixHint("failures", fix as never, "kept", "backtrail://s1").text).toMatch(
    /Diagnosis: "They failed because localhost.*"pool.ts".*\(kept\)/,
  );
});
