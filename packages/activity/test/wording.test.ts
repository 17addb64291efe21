// How decisions and rules are worded, so that each can be understood alone.
import { expect, test } from "vitest";
import { rulingsIn } from "../src/index.js";

const prompt = (text, fields = {}) => ({
  type: "prompt" as const,
  author: "human" as const,
  text,
  ...fields,
});
const summariesOf = (part, earlier?) => rulingsIn(part, earlier).map(({ summary }) => summary);
const plan = (heading, texts) => ({
  ...{ type: "plan" as const, text: "", heading, isApproved: true },
  sections: Object.entries(texts).map(([heading, text]) => ({
    heading,
    text,
    level: /^\d/.test(heading) ? 3 : 2,
  })),
});

test.each([
  ["can we drop the XML export since nobody calls it", "Drop the XML export since nobody calls it"],
  ["i thought the convention was to name tables in the plural", "Name tables in the plural"],
  [
    "can you move the dumps to the vault, don't want our invoices to be public",
    "Don't want our invoices to be public — context: move the dumps to the vault",
  ],
  ["let's use Postgres for the job queue, then open a PR", "let's use Postgres for the job queue"],
  ["never rebase shared history, merge main in", "never rebase shared history, merge main in"],
])("%j is told as %j", (text, summary) => expect(summariesOf(prompt(text))).toEqual([summary]));

test("a reason may say what can be checked", () => {
  const reason = "This way we can see whether a feed is complete.";
  expect(rulingsIn(prompt(`Every feed needs a checksum. ${reason}`))).toMatchObject([{ rationale: reason }]);
});

test.each([
  [
    "we don't need backward compatibility",
    "I agree. Backward compatibility would double the cart's parsing code. I'll tell the cart agent to delete the compatibility reader for signed guest cookies.",
    "Delete the compatibility reader for signed guest cookies.",
    "Backward compatibility would double the cart's parsing code.",
  ],
  [
    "lets rename to stock_feed, spawn a worker",
    "Since nobody reads it yet, I'll delegate this to a worker: nightly imports write `stock_feed.csv` beside the price list.",
    "Nightly imports write `stock_feed.csv` beside the price list.",
    "Since nobody reads it yet",
  ],
  [
    "we don't need to upload bundles like you're doing",
    "Fair. I'll pull it back so the bundles are only built as a preflight test on tagged nightly releases.",
    "The bundles are only built as a preflight test on tagged nightly releases.",
    undefined,
  ],
  [
    "we don't need preview, drafts suffice",
    "I agree. Drop `shop preview`.",
    "Drop `shop preview`. — context: we don't need preview, drafts suffice",
    undefined,
  ],
  [
    "the cheap one I think",
    "Agreed — nightly stock sync for now, webhooks later. The lag is harmless since orders ship next day.",
    "Nightly stock sync for now, webhooks later.",
    "The lag is harmless since orders ship next day.",
  ],
])("%j is told in the words of the agent that agrees", (said, text, summary, rationale) => {
  expect(rulingsIn({ type: "reply", text }, prompt(said))).toEqual([
    { type: "decision", source: "reply", summary, rationale },
  ]);
});

test("a promise to reword the docs is no decision", () => {
  const text = "Good call. I'll update the upgrade note to show the variable instead of the config key.";
  expect(summariesOf({ type: "reply", text }, prompt("the variable is safer"))).toEqual([]);
});

test.each([
  [
    { Context: "Carts expire early. **Goal**: Hold every cart for thirty days." },
    " — Hold every cart for thirty days.",
  ],
  [
    { Approach: "Split the nightly job into two stages:\n\n1. **load** - Read old cart rows" },
    " — Split the nightly job into two stages",
  ],
  [
    { Approach: "One change in `cart.ts`: count expiry from the last visit." },
    " — count expiry from the last visit.",
  ],
  [{ Context: "The user wants the cart expiry rules." }, ""],
  [{ Decisions: "- Offset: the engine adds `batch * SIZE`\n- Guests: cookie, not a table" }, ""],
])("the plan %j adds %j to its title", (texts, approach) => {
  expect(summariesOf(plan("Cart expiry rules", texts))[0]).toBe(`Cart expiry rules${approach}`);
});

test("a plan's listed item is a decision only with a reason or a side", () => {
  const Decisions =
    "- Offset: the engine adds `batch * SIZE` rows\n- Guest carts: a signed cookie, not a table";
  expect(summariesOf(plan("Cart expiry rules", { Decisions })).slice(1)).toEqual([
    "Guest carts: a signed cookie, not a table — context: Cart expiry rules",
  ]);
});

test.each([
  ["Fix the cart crash", "1. Wrap coupon lookups in try/catch", 0],
  ["Fix the cart crash", "1. Skip coupon lookups, and never retry them", 1],
  ["Create `cart-notes.md`", "1. Sections", 0],
])("the plan %j with the step %j makes %i decisions", (title, step, count) => {
  expect(rulingsIn(plan(title, { Changes: "", [step]: "" }))).toHaveLength(count);
});

test.each([
  [
    "Should the nightly stock report go out as one file (simple for the buyers to open) or as one file per supplier (easier for us to forward)?",
    "Should the nightly stock report go out as one file or as one file per supplier? Both: Buyers download a merged spreadsheet with a tab for each supplier's warehouse stock.",
  ],
  ["Which approach?", "Buyers download a merged spreadsheet with a tab for each supplier's warehouse stock."],
])("the answer to %j follows what names its subject", (text, summary) => {
  const description = "Buyers download a merged spreadsheet with a tab for each supplier's warehouse stock.";
  const question = { text, options: [{ label: "Both", description, isChosen: true }] };
  expect(summariesOf(prompt("Both", { form: "answer", question }))).toEqual([summary]);
});
