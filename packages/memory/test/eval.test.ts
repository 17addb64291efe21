import { Home } from "@backtrail/testing/home";
import { claude } from "@backtrail/testing/transcripts";
import { afterAll, beforeAll, expect, test } from "vitest";
import type { Memory } from "../src/index.js";

const home = new Home()
  .save(
    claude("aaaa1111", { at: "2026-01-10" }).turn(
      "The ledger deadlock is back",
      "The ledger deadlock is fixed.",
    ),
    claude("bbbb2222", { at: "2026-03-10", cwd: "/work/billing" })
      .turn("Export the ledger")
      .turn("Send the invoices"),
  )
  .write(".backtrail/events/own.jsonl", [
    { event_id: "evt-1", type: "custom_deploy", summary: "Shipped 1.2" },
  ]);
let memory: Memory;
beforeAll(async () => {
  memory = await home.refreshed();
});
afterAll(() => home.dispose());

const evaluate = (content, options = {}) => memory.eval(home.write("labels", content).at("labels"), options);
const second = { text: "ledger deadlock", relevant: ["backtrail://bbbb2222/turn/0"] };

test("scores by hit and by session, and counts confidence", async () => {
  const queries = [
    { id: "first", text: "invoices", relevant: ["backtrail://bbbb2222/turn/1"] },
    { id: "behind", ...second },
    { id: "absent", text: "kafka", relevant: [] },
  ];
  const mean = (a, b) => Number(((a + b) / 2).toFixed(4));
  expect(await evaluate(queries, { k: [1, 5] })).toEqual({
    queries: 3,
    byHit: {
      queries: 2,
      precision: { 1: 0.5, 5: 0.2 },
      recall: { 1: 0.5, 5: 1 },
      ndcg: 0.75,
      mrr: mean(1, 1 / 3),
    },
    bySession: {
      queries: 2,
      precision: { 1: 0.5, 5: 0.2 },
      recall: { 1: 0.5, 5: 1 },
      ndcg: mean(1, 1 / Math.log2(3)),
      mrr: 0.75,
    },
    answerable: { queries: 2, markedStrong: 2 },
    unanswerable: { queries: 1, markedWeakOrNone: 1 },
    perQuery: [
      { id: "first", confidence: "strong", firstRelevantHit: 1 },
      { id: "behind", confidence: "strong", firstRelevantHit: 3 },
      { id: "absent", confidence: "none", firstRelevantHit: null },
    ],
    warnings: [],
  });
});

test.each([
  { name: "the start of a session's id", query: { text: "deadlock", relevant: ["aaaa"] } },
  { name: "an event", query: { text: "shipped", relevant: ["backtrail://event/evt-1"] } },
  { name: "a project", query: { ...second, project: "billing" } },
  { name: "the time of asking", query: { text: "ledger last week", time: "2026-01-15", relevant: ["aaaa"] } },
])("a query can name $name", async ({ query }) => {
  expect((await evaluate([query])).byHit.precision[1]).toBe(1);
});

test("grades are gains, and two hits under one label count once", async () => {
  const relevant = [
    { ref: "aaaa1111", grade: 1 },
    { ref: "bbbb2222", grade: 3 },
  ];
  const { byHit } = await evaluate([{ text: "ledger deadlock", relevant }]);
  expect(byHit.ndcg).toBeCloseTo((1 + 3 / Math.log2(3)) / (3 + 1 / Math.log2(3)), 3);
});

test("labels of sessions alone are scored by session", async () => {
  const result = await evaluate([{ text: "ledger deadlock", relevantSessions: ["bbbb2222"] }]);
  expect([result.byHit.queries, result.bySession.mrr]).toEqual([0, 0.5]);
});

test("a folder of truth files is judged by the labels' words, then by session", async () => {
  home.write("truth/q1.json", {
    query_id: "q1",
    query: "ledger deadlock",
    sessions: {
      aaaa1111: { relevant: true, role: "primary" },
      bbbb2222: { relevant: false, role: "context" },
    },
    events: [{ rank: 1, summary: "back, it is back", relevant: false, grade: 0, noise: "single_word_match" }],
  });
  home.write("truth/q2.json", {
    query_id: "q2",
    query: "invoices",
    sessions: {},
    events: [{ rank: 1, summary: "Send invoices to customers", relevant: true, grade: 2, noise: null }],
  });
  const { perQuery, byHit, bySession } = await memory.eval(home.write("truth/notes.md", "-").at("truth"));
  expect(perQuery.map(({ id, firstRelevantHit }) => [id, firstRelevantHit])).toEqual([
    ["q1", 2],
    ["q2", 1],
  ]);
  expect([byHit.precision[5], bySession.queries, bySession.recall[5]]).toEqual([0.2, 1, 1]);
});

test.each([
  ["a JSON array", JSON.stringify([second], null, 2)],
  ["a byte-order mark, CRLF and blank lines", `\ufeff\r\n${JSON.stringify(second)}\r\n\r\n`],
  ["UTF-16", Buffer.from(`\ufeff${JSON.stringify(second)}`, "utf16le")],
])("reads %s", async (_, content) => {
  expect((await evaluate(content)).perQuery).toMatchObject([{ id: "1", firstRelevantHit: 3 }]);
});

test.each([
  ["backtrail://cccc3333/turn/0", /cccc3333.* not indexed/],
  ["backtrail://event/evt-2", /evt-2.* not indexed/],
])("warns of the label %s, and counts it as missed", async (ref, warning) => {
  expect(await evaluate([{ text: "ledger", relevant: [ref] }])).toMatchObject({
    byHit: { queries: 1, mrr: 0 },
    warnings: [expect.stringMatching(warning)],
  });
});

test.each([
  ["nothing", "\n", /no labelled queries/],
  ["a torn line", `${JSON.stringify(second)}\n{"text": "le`, /line 2 is not JSON/],
  ["a slip in an indented array", '[\n  {"text": "a", "relevant": []},\n]\n', /labels is not JSON/],
  ["no text", [{ relevant: [] }], /text is missing/],
  ["no labels", [second, { text: "ledger" }], /line 2: relevant/],
  ["a grade in words", [{ text: "a", relevant: [{ ref: "aaaa", grade: "high" }] }], /relevant\.0\.grade/],
  ["an impossible time", [{ ...second, id: "q7", time: "soonish" }], /Query q7.*soonish/],
  ["a malformed ref", [{ id: "q7", text: "a", relevant: ["backtrail://aaaa/turn/x"] }], /Query q7/],
  ["bytes that are no text", Buffer.from([0x7b, 0xe9, 0x7d]), /not UTF-8/],
])("a file with %s is refused, with the place and the cause", async (_, content, message) => {
  await expect(evaluate(content)).rejects.toMatchObject({
    code: "invalid_labels",
    message: expect.stringMatching(message),
  });
});

test("a missing file is named", async () => {
  await expect(memory.eval(home.at("nowhere.jsonl"))).rejects.toThrow(/Cannot read .*nowhere\.jsonl/);
});
