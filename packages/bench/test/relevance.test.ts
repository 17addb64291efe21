import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { temporaryFolder } from "@backtrail/testing/temporary";
import { expect, test } from "vitest";
import { answerSet } from "../src/relevance/public-set.js";
import { scoreAnswers } from "../src/relevance/score.js";

test("a set is asked through memory, each query within its scope and at its own time", async () => {
  const folder = temporaryFolder();
  const write = (name, rows) =>
    writeFileSync(join(folder, name), rows.map((row) => JSON.stringify(row)).join("\n"));
  const turn = (scope, session, day, role, text) => ({
    id: `${session}#0`,
    scope,
    session,
    time: `2024-${day}T10:00:00Z`,
    role,
    text,
  });
  write("corpus.jsonl", [
    turn("one", "march", "03-05", "Ada", "I baked bread"),
    turn("one", "june", "06-05", "Bo", "I baked bread"),
    turn("two", "other", "03-05", "assistant", "Bread needs time"),
  ]);
  const query = (text, time?) => ({
    id: text,
    scope: "one",
    text,
    time,
    category: "any",
    relevant: ["march#0"],
  });
  write("queries.jsonl", [
    query("bread"),
    query("Ada's bread"),
    query("bread last week", "2024-03-12T10:00:00Z"),
  ]);
  const answers = await answerSet(folder, join(folder, "homes"), "all");
  expect(answers.map(({ ranked }) => ranked)).toEqual([
    ["june#0", "march#0"],
    ["march#0", "june#0"],
    ["march#0", "june#0"],
  ]);
});

test("recall is the share of relevant turns, and a session ranks where its best turn does", () => {
  const query = { category: "any", relevant: ["b#1", "b#9"] };
  const { document, session } = scoreAnswers([{ query, ranked: ["a#0", "a#1", "b#1"] }]);
  expect(document).toMatchObject({ recall: 0.5, ndcg: expect.closeTo(0.5 / (1 + 1 / Math.log2(3)), 9) });
  expect(session).toMatchObject({ recall: 1, ndcg: expect.closeTo(1 / Math.log2(3), 9) });
});

test("the demo's tuning half stays above the floors", () => {
  const program = fileURLToPath(new URL("../dist/relevance.js", import.meta.url));
  const flags = ["--set", "demo", "--half", "tuning", "--json", "--keep", temporaryFolder()];
  const printed = execFileSync(process.execPath, [program, ...flags], {
    env: { HOME: temporaryFolder() },
    stdio: "pipe",
  });
  const figures = Object.fromEntries(
    JSON.parse(String(printed)).rows.map(({ measure, value }) => [measure, value]),
  );
  expect(figures["P@1"]).toBeGreaterThanOrEqual(80);
  expect(figures["unanswerable marked weak or none"]).toBeGreaterThanOrEqual(85);
  expect(figures["answerable marked strong"]).toBeGreaterThanOrEqual(70);
});
