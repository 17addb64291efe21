import { expect, test } from "vitest";
import { statementsOf } from "../src/index.js";
import { nameOfTurn } from "../src/observe/name.js";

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
    "The coupon banner now hides for guest accounts.",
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
  ["Ran git push", { prompt: "ok", reply: "Done.", commands: ran("basename $PWD && git push") }],
])("a turn is named %j", (name, fields) => {
  expect(nameOfTurn(turn(fields))).toBe(name);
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
