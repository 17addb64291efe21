import { expect, test } from "vitest";
import { statementsOf } from "../src/index.js";
import { nameOfTurn } from "../src/observe/name/name.js";

const changes = [{ path: "src/cart.ts" }];
const ran = (command, ok = true) => [{ command, ok }];
const turn = (fields) => ({
  prompt: "",
  reply: "",
  reads: [],
  changes: [],
  commands: [],
  commits: [],
  ...fields,
});

test.each([
  ["Round totals once", { prompt: "its perfect", changes, commits: [{ subject: "Round totals once" }] }],
  ["Committed: Round totals once", { prompt: "commit", commands: ran('git commit -qm "Round totals once"') }],
  ["Ran git commit", { prompt: "commit", commands: ran('git commit -m "Round totals once"', false) }],
  ["Cache product pages", { prompt: "# Plan: Cache product pages\n\nSteps", reply: "All clean.", changes }],
  [
    "Moved currency rounding into the invoice total.",
    { reply: "Yes, there's an easy fix! I moved currency rounding into the invoice total.", changes },
  ],
  [
    "Changed cart.ts",
    { prompt: "continue", reply: "Now let me look at the invoice rounding helper.", changes },
  ],
  [
    "Changed cart.ts for: round invoice totals to cents",
    { prompt: "round invoice totals to cents", changes },
  ],
  [
    "Answered: when do coupons expire for guest accounts?",
    { prompt: "when do coupons expire for guest accounts?", reply: "It depends.", reads: changes },
  ],
  [
    "Found: The invoice worker crashed on a missing currency column.",
    {
      prompt: "ok why did this happen?",
      reply: "The invoice worker crashed on a missing currency column.",
      commands: ran("kill 12"),
    },
  ],
  [
    "Changed cart.ts: The coupon banner now hides for guest accounts.",
    {
      prompt: "it still shows",
      reply: "All clean. The coupon banner now hides for guest accounts.",
      changes,
    },
  ],
  [
    "Set out to restart the invoice worker on the staging port.",
    {
      prompt: "again please",
      reply: "I'll restart the invoice worker on the staging port.",
      commands: ran("kill 12"),
    },
  ],
  [
    "Created the invoice task.",
    { prompt: "ok queue a task for it", reply: "Created the invoice task.", commands: ran("tasks add") },
  ],
  ["Ran /todos:list", { prompt: "/todos:list", reply: "Pick a number.", commands: ran("ls todos") }],
  ["Pushed the branch", { prompt: "ok", reply: "Done.", commands: ran("basename $PWD && git push") }],
])("a turn is named %j", (name, fields) => {
  expect(nameOfTurn(turn(fields))).toBe(name);
});

const COMPLAINT = "the checkout page crashes for guest accounts";

test.each([
  [
    "Replaced the guest lookup with a cached query.",
    "All clean. The fix is simple: replaced the guest lookup with a cached query.",
  ],
  [
    "Added a guard for empty guest baskets.",
    "All clean.\n\nIt broke. It was null. It threw.\n\n1. **`cart.ts`** (line 9): Added a guard for empty guest baskets.",
  ],
  ["Changed cart.ts: Fixed by guarding the empty guest basket.", "Fixed by guarding the empty guest basket."],
  ["Changed cart.ts: removing the stale guest basket cache.", "I'm removing the stale guest basket cache."],
  [
    "Changed cart.ts: 新增 guardBasket 函式，過濾空的購物車",
    "## 摘要\n\n新增 `guardBasket` 函式，過濾空的購物車",
  ],
  [`Spawned a checkout worker for: ${COMPLAINT}`, "Spawned a checkout worker."],
  [`Changed cart.ts for: ${COMPLAINT}`, "The invoice and coupon tests now pass on every platform."],
])("edits that follow a complaint are named %j", (name, reply) => {
  expect(nameOfTurn(turn({ prompt: COMPLAINT, reply, changes }))).toBe(name);
});

test("an order tells more of an edit than one detail of the reply", () => {
  const prompt = "guest baskets should expire after a week";
  const reply = "Done.\n\n- The cleanup job now logs each removed basket.";
  expect(nameOfTurn(turn({ prompt, reply, changes }))).toBe(`Changed cart.ts for: ${prompt}`);
});

test.each([
  [`Wrote a plan for: ${COMPLAINT}`, "/home/ada/.claude/plans/calm-blue-otter.md"],
  [`Ran npm test for: ${COMPLAINT}`, "/tmp/run.log"],
])("a turn that wrote only a scratch file is named %j", (name, path) => {
  expect(nameOfTurn(turn({ prompt: COMPLAINT, changes: [{ path }], commands: ran("npm test") }))).toBe(name);
});

test.each([
  ["Switched to main, pulled the latest commits", ran("git checkout main && git pull")],
  ["Created the branch coupons, pushed coupons", ran("git switch -c coupons && git push -u origin coupons")],
  ["Opened pull request #12: Add coupons", ran('git push && gh pr create --title "Add coupons"')],
  ["Ran gh pr create", ran('gh pr create --title "Add coupons"', false)],
  ["Ran git push", ran("git push", false)],
  ["Ran git push", ran("git push --dry-run")],
  ["Ran git checkout", ran("git checkout -- src")],
  [
    "Ran queue status, queue drain",
    ran("git fetch && queue status mail && queue status sms && queue drain sms"),
  ],
])("an errand is named %j", (name, commands) => {
  const reply = "See https://example.com/shop/api/pull/12";
  expect(nameOfTurn(turn({ prompt: "ok", reply, commands }))).toBe(name);
});

test.each([
  [
    "Looked into api#345: The report describes a real rounding defect.",
    "thoughts on https://example.com/shop/api/issues/345",
    "Confirmed: The report describes a real rounding defect.",
  ],
  [
    "Answered: why did this happen? — Because the worker lost its lease.",
    "ok why did this happen?",
    "Because the worker lost its lease.",
  ],
  [
    "Answered: we moved coupons to redis. did that speed up checkout",
    "we moved coupons to redis. did that speed up checkout",
    "A little.",
  ],
  ["Looked into: when do guest coupons expire?", "when do guest coupons expire?", "I'm checking."],
  [
    "Set out to drop the legacy coupon table.",
    "legacy discounts are obsolete junk",
    "I'll drop the legacy coupon table.",
  ],
  ["Explored the coupon service and its cache.", "Explore the coupon service and its cache.", ""],
  ["Investigated how guest coupons expire.", "I need to understand how guest coupons expire.", ""],
  ["Ran gh issue view for: tidy the guest coupon tracker", "tidy the guest coupon tracker", ""],
])("a turn that only looked is named %j", (name, prompt, reply) => {
  const reads = [{ path: "/home/ada/.agents/skills/triage/SKILL.md" }];
  expect(nameOfTurn(turn({ prompt, reply, reads, commands: ran("gh issue view 345") }))).toBe(name);
});

test("edits that say nothing of themselves are named by the commit that took them in", () => {
  expect(nameOfTurn(turn({ prompt: "go on", changes }), "Round totals")).toBe(
    "Changed cart.ts for: Round totals",
  );
});

test("notes are named by a commit of documents, and not by one of code that swept them up", () => {
  const notes = turn({ prompt: "go on", changes: [{ path: "ideas.md" }] });
  expect(nameOfTurn(notes, "Round totals")).toBe("Changed ideas.md");
  expect(nameOfTurn(notes, "docs: list ideas")).toBe("Changed ideas.md for: docs: list ideas");
});

test("a code block holds no statement", () => {
  expect(statementsOf("```sh\nremoved the stale lock file\n```\nIt works.")).toEqual(["It works."]);
});
