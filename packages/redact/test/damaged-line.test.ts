import { expect, test } from "vitest";
import { createRedactor, splitDamagedLine } from "../src/index.js";

const record = (content) =>
  JSON.stringify({
    type: "user",
    message: { blocks: [{ type: "text", text: 'if (a) {"b": 1} \\' }, { content }], usage: { input: 1 } },
    timestamp: "2026-03-01T10:00:00Z",
  });
const recordsIn = (line, isEnded?) =>
  splitDamagedLine(line, isEnded).flatMap(({ text, isRecord }) => (isRecord ? text : []));
const [first, second] = [record("first"), record("second")];
const halves = Array.from(first, (_, cut) => first.slice(0, cut));

test("wherever a record is cut, the whole ones around it are found, and none of its own fields", () => {
  for (const half of halves) {
    expect(recordsIn(second + half + second), half).toEqual([second, second]);
    expect(recordsIn(half), half).toEqual([]);
    expect(
      splitDamagedLine(half + second)
        .map(({ text }) => text)
        .join(""),
    ).toBe(half + second);
  }
});

test("a field that looks like a record is none while its line may still grow", () => {
  expect(recordsIn(`{"type":"progress","message":${first}`, false)).toEqual([]);
});

test("wherever a record is cut, the secrets of the next are masked as on a line of its own", () => {
  const { redactJson } = createRedactor();
  const secret = record({ out: "ok\nDB_PASSWORD=hunter2hunter\nnext", password: "two words" });
  expect(redactJson(secret)).not.toMatch(/hunter2|two words/);
  for (const half of halves) expect(redactJson(half + secret), half).toBe(half + redactJson(secret));
});

test("a secret in the half record is masked too", () => {
  expect(createRedactor().redactJson(`{"text":"DB_PASSWORD=hunter2hunter an${second}`)).not.toContain(
    "hunter2",
  );
});
