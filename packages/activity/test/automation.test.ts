import { expect, test } from "vitest";
import { automationScore, isAutomated } from "../src/index.js";

const judge = (prompts, traits) =>
  isAutomated({
    promptScores: [prompts].flat().map(automationScore),
    isHeadless: false,
    usedTools: false,
    madeChanges: false,
    ...traits,
  });
const headless = { isHeadless: true };
const working = { isHeadless: true, usedTools: true, madeChanges: true };

test.each([
  ["a framework's fields", "[[ ## question ## ]]\n\nSort this list.", working],
  ["a probe", "Reply with exactly READY.", {}],
  ["a warm-up", "Warmup", {}],
  ["a title generator", "Generate a short title for the following conversation:\n\nUser: hi", {}],
  ["a commit message hook", "Write a commit message for this diff:\n+ a", headless],
  [
    "a judge",
    "You are a strict grader.\n<answer>4</answer>\nReturn only JSON.",
    { ...headless, usedTools: true },
  ],
  ["an observer", ["You are a note taker.\n<seen>edit</seen>", "<seen>test</seen>"], headless],
  ["an observer with no role", "<observed_in_main_session>edit</observed_in_main_session>", headless],
])("%s is automated", (_, prompts, traits) => {
  expect(judge(prompts, traits)).toBe(true);
});

test.each([
  ["a headless question", "why does the export drop rows?", headless],
  ["a headless question with a role", "You are a Postgres expert. Which index suits this query?", headless],
  [
    "headless work from a template",
    "You are a worker.\n<task>Fix the cart</task>\nReturn only JSON.",
    working,
  ],
  [
    "a probe that a person followed up",
    ["Reply with exactly OK", "good, now why is the build slow?"],
    headless,
  ],
  [
    "a typed question with a role and a form",
    "You are a poet. Name this library. Reply with only the name.",
    {},
  ],
  ["a typed request for a commit message", "write a commit message for what is staged", { usedTools: true }],
  ["a typed request for a title", "suggest a title for my talk on caching", {}],
  ["a session with no prompt", [], headless],
])("%s is the person's own", (_, prompts, traits) => {
  expect(judge(prompts, traits)).toBe(false);
});
