import { Home, memoryOf, temporaryHome } from "@backtrail/testing/home";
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

test("the likeliest spelling is searched, in whichever order the sessions were indexed", async () => {
  const saying = (id, ...texts) => texts.reduce((session, text) => session.prompt(text), claude(id));
  const sessions = [
    saying("short", ...Array(20).fill("migrate"), "see migrations"),
    saying("long", "the migration failed", "run the migration again", "is the old migrator still used"),
  ];
  const answers = [];
  for (const order of [sessions, sessions.toReversed()]) {
    const growing = temporaryHome();
    const opened = await growing.open();
    for (const session of order) {
      growing.save(session);
      await opened.refresh();
    }
    answers.push((await opened.search("failed migraton")).missingWords);
  }
  expect(answers[0]).toMatchObject([{ searched: "migration" }]);
  expect(answers[1]).toEqual(answers[0]);
});

test("a word that a filter hides is counted as hidden, not as missing", async () => {
  expect(await memory.search("deadlock", { project: "billing" })).toMatchObject({
    confidence: "none",
    missingWords: [],
    coverage: { hiddenByFilters: 1 },
  });
});

test("a misspelt word of a question is searched as it was meant, and the reply says so", async () => {
  const found = await memory.search("night dedlock");
  expect(found).toMatchObject({
    confidence: "weak",
    missingWords: [{ word: "dedlock", searched: "deadlock" }],
  });
  expect(found.results[0].hits.map(({ snippet }) => snippet)).toContain("ERROR: deadlock detected");
});

test.each(["dedlock", '"dedlock" night', "kafka deadl0ck", "kafka deadlockmq"])(
  "%s is not respelled",
  async (query) => {
    expect((await memory.search(query)).totalHits).toBe(0);
  },
);

test("words that are scattered through a long text are no strong match", async () => {
  const padding = "lorem ipsum ".repeat(80);
  const long = await memoryOf(
    claude("log").prompt("Go").run("cat log", `vault ${padding} import ${padding} dropbox quota exceeded`),
  );
  expect((await long.search("vault import dropbox")).confidence).toBe("weak");
  expect((await long.search("exceeded dropbox quota")).confidence).toBe("strong");
});

test.each([
  [["deadlock detected"], "strong"],
  [["deadlock detected", "kafka lag", "queue backlog"], "weak"],
  [["deadlock detected", "ledger hang", "queue backlog"], "strong"],
])("with the rewordings %j, a question in other words is %s", async (also, want) => {
  expect((await memory.search("bookkeeping stalls", { also })).confidence).toBe(want);
});

test("most of a query is a strong match in talk, but not in output that nobody spoke of", async () => {
  const text = "quota exceeded for bucket uploads";
  const other = claude("other").turn("Check the region");
  const confidenceIn = async (session) =>
    (await (await memoryOf(session, other)).search(`${text} region`)).confidence;
  expect(await confidenceIn(claude("said").turn("Go", text))).toBe("strong");
  expect(await confidenceIn(claude("printed").prompt("Go").run("cat log", text))).toBe("weak");
});
