import { expect, test } from "vitest";
import { decisionsIn } from "../src/index.js";

const choicesOf = (...messages) => decisionsIn(messages).map(({ choice }) => choice);
const reply = (text) => ({ role: "reply", text });
const prompt = (text, files = []) => ({ role: "prompt", text, files });

test.each([
  ["We decided to store money as cents, because floats drift.", "store money as cents"],
  ["After profiling both, we went with SQLite for the queue.", "SQLite for the queue."],
  ["- **Decision:** pin every base image", "pin every base image"],
  ["We decided to keep the jobs\nin Postgres.", "keep the jobs in Postgres."],
  ["I reverted the retry limit from 8 back to 3.", "reverted the retry limit from 8 back to 3."],
])("%j states a decision", (text, choice) => {
  expect(choicesOf(reply(text))).toEqual([choice]);
});

test.each([
  "If the load grows, we go with Redis for the cache.",
  "Have we decided to store money as cents?",
  "Decision: Postgres vs SQLite",
  "I've reverted your changes - look only at the payment form.",
  'The changelog says "yesterday, we decided to drop Redis support".',
  "```\nWe decided to store money as cents.\n```",
  "## We decided to store money as cents",
])("%j states none", (text) => {
  expect(choicesOf(reply(text))).toEqual([]);
});

test("a proposal is a decision once the next prompt agrees, with the case made for it", () => {
  const proposal = reply("I recommend webhooks for stock updates. They are free. It cuts the delay.");
  expect(choicesOf(proposal, prompt("what would that cost?"))).toEqual([]);
  expect(
    decisionsIn([reply("I recommend webhooks for stock. It cuts the delay."), prompt("ok do it")]),
  ).toMatchObject([{ position: 0, acceptedAt: 1, rationale: { text: "It cuts the delay." } }]);
});

test("a user's choice between two ways counts once a file changed, and a step of a plan never does", () => {
  const text = "Use pnpm instead of npm for installs";
  expect(choicesOf(prompt(text, ["package.json"]))).toEqual([text]);
  expect(choicesOf(prompt(text))).toEqual([]);
  expect(choicesOf(prompt(`# Plan\n\n- ${text}`, ["package.json"]))).toEqual([]);
});

test("a decision's reason may stand in an earlier reply", () => {
  const reason = "Integer cents are safer, since floats drift.";
  const [decision] = decisionsIn([reply(reason), prompt("hm"), reply("We decided to store integer cents.")]);
  expect(decision.rationale).toEqual({ position: 0, text: reason });
});
