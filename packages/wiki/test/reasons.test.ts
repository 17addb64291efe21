import { expect, test } from "vitest";
import { queryPages } from "../src/index.js";
import { Desk, session } from "./support.js";

/** A conversation whose turns are a prompt and any number of replies. */
function talk(id: string, turns: string[][], ...rulings: object[]) {
  const source = session(id, "2026-01-05", "Work", []);
  source.entries = turns.flatMap((texts, turn) =>
    texts.map((text, at) => ({
      ...{ ref: `backtrail://${id}/turn/${turn}/${at}`, date: source.date, label: `turn ${turn}` },
      ...{ role: at === 0 ? "prompt" : "reply", text },
    })),
  );
  const ruled = rulings.map((each, at) => ({
    ...source.entries[0],
    id: id + at,
    type: "decision",
    time: 1,
    ...each,
  }));
  return { ...source, rulings: ruled };
}

const other = talk("other", [["Go", "Done."]], { summary: "Round once per invoice" });

function built(sources, options = {}) {
  const desk = new Desk(...sources, other);
  desk.build(options);
  expect(desk.faults()).toEqual([]);
  return desk;
}
const textOf = (...sources) => JSON.stringify(built(sources).wiki.pages());

test("the reason with which an agent gives in is quoted, and what it takes back is not", () => {
  const claim =
    "The seed script repeats the coupon rows, because a fresh database would lack them otherwise.";
  const first = ["Why are the coupons in the seed script?", claim];
  const objection = [
    "but a fresh database loads the coupon fixtures too",
    "You're right — two copies of the coupon rows would drift apart as prices change. Let me revert.",
    "Reverted.",
  ];
  expect(textOf(talk("a", [first]))).toContain("repeats the coupon rows");
  const text = textOf(talk("a", [first, objection]));
  expect(text).toContain("→ Two copies of the coupon rows would drift apart as prices change. (");
  expect(text).not.toContain("repeats the coupon rows");
});

test("a project with many explanations shows on its own page what was agreed", () => {
  const parts = "cart coupon ledger mailer invoice refund basket parcel tariff voucher stock locale wallet";
  const sources = parts
    .split(" ")
    .map((part) =>
      talk(part, [["Why is it off?", `It is off because the ${part} keeps its amounts as binary floats.`]]),
    );
  const agreed =
    "I'll change the design: `weight` should stay in whole grams to match the carrier's label format.";
  const desk = built([...sources, talk("a", [["the carrier counts in grams though", agreed, "Done."]])]);
  expect(desk.read("entities/Shop.md")).toMatch(/## Also agreed\n\n- \*the carrier.* → `weight` should stay/);
});

test.each([
  "Let me look. That avoids the ledger problem, so it matters.",
  "#12 is the ledger ticket, and is stale because nobody has answered since March.",
  "I updated the ledger settings accordingly, because the older provider name was retired.",
  "The ledger failed because the nightly import was rejected with:\n\n```\nE42\n```",
  "Implemented:\n\n- Found the ledger flag in an old release, so kept its warning for existing customers.",
])("a scrap or a status is not quoted: %j", (text) => {
  expect(textOf(talk("a", [["What happened to it?", text]]))).not.toContain("ledger");
});

test("an approved plan is quoted though it makes no decision", () => {
  const source = talk("a", [["Fix it", "The cart crashes because an expired coupon has no price list."]]);
  source.entries[1].role = "plan";
  expect(textOf(source)).not.toContain("expired coupon");
  source.entries[1].isApproved = true;
  expect(textOf(source)).toContain("expired coupon");
});

test("a project's page leaves out a guessed flag, and the formatting of one file", () => {
  const [place] = other.entries;
  const fix = { ...place, files: [], commands: ["shop status"] };
  const failures = [{ ...place, error: "unknown flag: --short", sessions: 2, fix }];
  const commands = ["ruff format src/cart.py", "ruff format ."].map((command) => ({
    ...place,
    kind: "format",
    command,
  }));
  const page = built([], { practices: [{ project: "shop", failures, commands }] }).read("entities/Shop.md");
  expect(page).toContain("ruff format .");
  expect(page).not.toMatch(/cart\.py|--short/);
});

test.each([
  ["why does every feed need a checksum", "cut off"],
  ["why is the banner hidden", "partner's offer"],
  ["why are totals cached", "slow"],
  // These have no reason, or only share words with one for something else.
  ["why are guest carts deprecated", undefined],
  ["why is the supplier catalogue translated", undefined],
  ["why are coupons cached for customers", undefined],
  ["why is the fax gateway retired", undefined],
])("%j is answered with %j", (question, reason) => {
  const desk = built([
    talk(
      "a",
      [["Go", "Done."]],
      { type: "rule", summary: "Every feed needs a checksum.", rationale: "Uploads get cut off." },
      { summary: "Guest carts should be deprecated" },
      {
        summary: "Hide the banner",
        rationale: "It is a partner's offer, from the translated supplier catalogue.",
      },
    ),
    talk("b", [
      ["Why is that?", "Totals are cached per customer because summing a long order history is slow."],
    ]),
    talk("c", [
      ["is the fax gateway retired?", "The plan says that monthly statements get a schema of their own."],
    ]),
  ]);
  const [first] = queryPages(desk.wiki.pages(), question).passages;
  expect(first?.text).toEqual(reason && expect.stringContaining(reason));
});

test("a question about an identifier is not answered by a passage without it", () => {
  const markdown = `# Shop

- Prices follow \`tax_inclusive\`.
- A nested setting is named in the startup warning because a flat list would hide its parent.
`;
  const ask = (question) => queryPages([{ page: "entities/Shop.md", markdown }], question).passages[0]?.text;
  expect(ask("why is a nested setting named in the startup warning")).toContain("flat list");
  expect(ask("why is the nested setting tax_inclusive named in the startup warning")).toBeUndefined();
});
