import { Home } from "@backtrail/testing/home";
import { claude } from "@backtrail/testing/transcripts";
import { afterAll, beforeAll, expect, test } from "vitest";
import type { Memory } from "../src/index.js";

const home = new Home().save(
  claude("ledger")
    .prompt("Why does the ledger hang at night?")
    .run("psql -f locks.sql", "ERROR: deadlock detected")
    .reply("Two transfers lock the accounts in opposite order."),
  claude("invoices", { cwd: "/work/billing" }).turn(
    "The invoice configuration needs Polish letters",
    "InvoiceRenderer now embeds a font.",
  ),
);
let memory: Memory;
beforeAll(async () => {
  memory = await home.refreshed();
});
afterAll(() => home.dispose());

test.each([
  { name: "one text holds it all", query: "deadlock detected", want: "strong" },
  { name: "one turn holds it between its parts", query: "ledger deadlock transfers", want: "strong" },
  { name: "it was pasted with its colours", query: "\x1b[31mdeadlock\x1b[0m detected", want: "strong" },
  { name: "only a vague word is lacking", query: "that ledger deadlock problem", want: "strong" },
  { name: "its words are in different sessions", query: "invoice deadlock", want: "weak" },
  { name: "its subject occurs nowhere", query: "kafka ledger deadlock", want: "weak" },
  { name: "little of it occurs anywhere", query: "kafka consumer lag at night", want: "none" },
  { name: "nothing matches", query: "kafka", want: "none" },
  { name: "it has no words", query: "?!", want: "none" },
])("confidence is $want when $name", async ({ query, want }) => {
  expect((await memory.search(query)).confidence).toBe(want);
});

test.each([
  ["dedlock", "deadlock"],
  ["ledgre", "ledger"],
  ["edadlock", "deadlock"],
  ["configuraton", "configuration"],
  ["tranfsers", "transfers"],
  ["detcetion", "detection"],
  ["InvoiceRendrer", "InvoiceRenderer"],
  ["kafka", undefined],
])("%s is named as missing, and its closest spelling is %s", async (word, want) => {
  const [missing, ...others] = (await memory.search(`night ${word}`)).missingWords;
  expect([missing.word, missing.suggestions[0], others]).toEqual([word, want, []]);
});

test("a word that a filter hides is counted as hidden, not as missing", async () => {
  expect(await memory.search("deadlock", { project: "billing" })).toMatchObject({
    confidence: "none",
    missingWords: [],
    coverage: { hiddenByFilters: 1 },
  });
});
