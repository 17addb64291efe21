import { memoryOf, memoryOfCase } from "@backtrail/testing/home";
import { claude } from "@backtrail/testing/transcripts";
import { expect, test } from "vitest";
import { PLAIN } from "../src/core/text/passage.js";

const OWN = "11111111-0000-4000-8000-000000000001";
const display = { style: PLAIN, columns: Infinity, option: String };

test("another tool's observers are listed and marked, and the person's session is not", async () => {
  const sessions = await (await memoryOfCase("observer-flood")).sessions();
  expect(sessions).toHaveLength(13);
  expect(sessions.filter(({ automated }) => !automated).map(({ sessionId }) => sessionId)).toEqual([OWN]);
});

test("the text counts automated sessions, which push none of the person's past the limit", async () => {
  const memory = await memoryOfCase("observer-flood");
  const reply = await memory.perform({ operation: "sessions", options: { limit: 2 }, asText: true });
  const text = reply.text(display);
  expect(text).toContain(OWN);
  expect(text).toContain("12 automated sessions not shown");
  expect(text).not.toContain("observer");
  expect(await memory.sessions({ limit: 2 })).toHaveLength(2);
});

test("work did not stop in a later probe", async () => {
  const memory = await memoryOf(
    claude("own").turn("Fix the cart total").turn("Now round it to whole cents"),
    claude("probe", { at: "2026-03-02T10:00:00Z" }).turn("Reply with exactly READY."),
  );
  const focus = await memory.focus("shop");
  expect(focus).toMatchObject({ stopped: { sessionId: "own" }, automatedSessions: 1 });
  expect(focus.text).toContain("1 automated session left out");
});

test("real work through an SDK is the person's own", async () => {
  const session = claude("s1")
    .prompt("You are a worker.\n<task>Fix the cart</task>\nReturn only JSON.", { entrypoint: "sdk-ts" })
    .tool("Write", { file_path: "/work/shop/cart.ts", content: "x" }, "ok");
  expect(await (await memoryOf(session)).sessions()).toMatchObject([{ automated: false }]);
});

test("a search puts the person's session above the observers that repeat its words", async () => {
  const memory = await memoryOfCase("observer-flood");
  const { results } = await memory.search("pelican exporter skipped rows", { explain: true });
  expect(results[0].sessionId).toBe(OWN);
  expect(results[1].hits[0].explain?.automated).toBeLessThan(0);
});
