import { expect, test } from "vitest";
import { rulingsIn, rulingsOfCall, standingsOf } from "../src/index.js";

const prompt = (text, fields = {}) => ({
  type: "prompt" as const,
  author: "human" as const,
  text,
  ...fields,
});
const reply = (text) => ({ type: "reply" as const, text });
const typesOf = (text) => rulingsIn(prompt(text)).map(({ type }) => type);

test.each([
  "Never commit the lockfile by hand.",
  "ok, and always run the linter first",
  "From now on write dates in UTC.",
  "Every endpoint must have a rate limit.",
  "Don’t edit generated files directly.",
  "don't use mocks in integration tests",
  "Make sure the linter runs before every commit.",
  "Remember to bump the cache version.",
  "以後註解一律用英文",
])("%s is a rule", (text) => expect(typesOf(text)).toEqual(["rule"]));

test.each([
  "Let's use Postgres for the job queue.",
  "Store the avatar on disk instead of in the database.",
  "We don't need a separate admin service.",
  "Drop the XML export, since no customer calls it.",
  "use pnpm, not npm",
  "No, keep the webhook retry limit at three.",
  "The invoice number should be optional.",
  "快取改用 Redis 儲存 session",
])("%s is a decision", (text) => expect(typesOf(text)).toEqual(["decision"]));

test.each([
  "fix the tests",
  "The spinner never stops.",
  "it always fails on Mondays",
  "you should not have deleted the config file",
  "Each row should have a delete button.",
  "這個按鈕永遠是灰色的",
  "never mind the warning",
  "Should we use Postgres for the job queue?",
  "Maybe we should drop the XML export.",
  "Let's use that instead.",
  "Don't push to main yet.",
  "Let's keep the feature branch until the PR merges.",
  'The banner reads "Never share your password".',
  "```\nNever run this as root.\n```",
  "> Always use tabs for indentation.",
  "npm fails\nerror: lockfile mismatch\nNever edit the lockfile by hand.",
  "The reviewer said:\nAlways validate the payload.",
  "# Skill\nAlways use the helper script.",
  "You are a reviewer. Never approve failing builds.",
])("%j is neither", (text) => expect(typesOf(text)).toEqual([]));

const answer = (text, label, description) =>
  prompt(label, { form: "answer", question: { text, options: [{ label, description, isChosen: true }] } });

test("an answer is told with its question, and the option's merits are its reason", () => {
  const chosen = answer(
    "Where do sessions live?",
    "Cookies (Recommended)",
    "Signed by the server. No store to run.",
  );
  expect(rulingsIn(chosen)).toMatchObject([
    { summary: "Where do sessions live? Cookies: Signed by the server.", rationale: "No store to run." },
  ]);
});

test("an answer on how to go on, or one that leaves it to the agent, is no decision", () => {
  expect(rulingsIn(answer("How would you like to proceed?", "Start now", "Begin with the parser"))).toEqual(
    [],
  );
  expect(rulingsIn(answer("Where do sessions live?", "You decide", "Whatever fits the code"))).toEqual([]);
});

test("a number picks among alternatives, and not among chores", () => {
  const list = "\n1. Poll the warehouse every minute\n2. Receive stock changes by webhook";
  expect(rulingsIn(prompt("2 please"), reply(`The options:${list}`))).toMatchObject([
    { summary: "Receive stock changes by webhook" },
  ]);
  expect(rulingsIn(prompt("2 please"), reply(`Still to do:${list}`))).toEqual([]);
  expect(rulingsIn(prompt("2 seems too risky"), reply(`The options:${list}`))).toEqual([]);
});

test("a recommendation is a decision only once it is accepted", () => {
  const advice = reply("I recommend webhooks for stock changes. It cuts the delay.");
  expect(rulingsIn(advice)).toEqual([]);
  expect(rulingsIn(prompt("why?"), advice)).toEqual([]);
  expect(rulingsIn(prompt("ok do it"), advice)).toMatchObject([
    { summary: "Webhooks for stock changes.", rationale: "It cuts the delay." },
  ]);
});

test("a plan gives its heading and approach, and the decisions that it lists", () => {
  const sections = Object.entries({
    Context: "Polling lags by a minute.",
    Approach: "Receive signed webhooks from the warehouse.",
    "Key decisions": "- **Retry three times**, because the warehouse drops calls",
  }).map(([heading, text]) => ({ heading, text, level: 2 }));
  const plan = { type: "plan" as const, text: "", heading: "Plan: Stock sync", sections, isApproved: true };
  expect(rulingsIn(plan)).toMatchObject([
    {
      summary: "Stock sync — Receive signed webhooks from the warehouse.",
      rationale: "Polling lags by a minute.",
    },
    { rationale: "because the warehouse drops calls" },
  ]);
  expect(rulingsIn({ ...plan, isApproved: false })).toEqual([]);
});

test("a commit is a decision when it names the alternative and the reason", () => {
  const of = (body) => {
    const input = { command: `git commit -m "Queue mail" -m "${body}"` };
    const call = { type: "toolCall" as const, callId: "c", name: "Bash", text: "", input };
    const result = { type: "toolResult" as const, callId: "c", text: "", isError: false };
    return rulingsOfCall(call, result, [{ type: "git_commit", title: "Queue mail" }]);
  };
  const rationale = "Send from a worker instead of the request, because the relay is slow.";
  expect(of(rationale)).toMatchObject([{ summary: "Queue mail", rationale }]);
  expect(of("Add a worker.\n## Why\nThe relay is slow.")).toMatchObject([
    { rationale: "The relay is slow." },
  ]);
  expect(of("Add a worker and its tests.")).toEqual([]);
});

test.each([
  ["Never push to main", "Always push to main"],
  ["Never push to main", "Never push to staging"],
  ["Always wrap lines at 80 columns", "Always wrap lines at 100 columns"],
])("%s and %s are not folded", (...summaries) => {
  const standings = standingsOf(
    summaries.map((summary, at) => ({ event_id: `${at}`, type: "rule", summary })),
  );
  expect(standings.get("1").sayings).toEqual(["1"]);
});

test("giving something up for one purpose does not replace its use for another", () => {
  const summaries = ["Use Redis for the job queue", "Use cookies instead of Redis for sessions"];
  const standings = standingsOf(
    summaries.map((summary, at) => ({ event_id: `${at}`, type: "decision", summary })),
  );
  expect(standings.get("0").replacedBy).toBeUndefined();
});
