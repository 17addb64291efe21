import { expect, test } from "vitest";
import { file, HOUR, indexOf, START } from "./indexed.js";

const DAY = 24 * HOUR;

test.each([
  { query: {}, want: ["renamed", "sibling", "below", "top"] },
  { query: { limit: 1 }, want: ["renamed"] },
  { query: { directory: "/work/shop" }, want: ["below", "top"] },
  { query: { exactDirectory: "/work/shop" }, want: ["top"] },
  { query: { projects: ["Shop"] }, want: ["renamed", "below", "top"] },
  { query: { projects: ["id-shop-api"] }, want: ["sibling"] },
  { query: { providers: ["codex"] }, want: ["sibling"] },
  { query: { since: START + DAY, before: START + 3 * DAY }, want: ["sibling", "below"] },
])("lists $want for $query", ({ query, want }) => {
  const index = indexOf(
    file("top", ["one"]),
    file("below", ["two"], { cwd: "/work/shop/web", at: START + DAY }),
    file("sibling", ["three"], { project: "shop-api", provider: "codex", at: START + 2 * DAY }),
    file("renamed", ["four"], { project: "store", projectId: "id-shop", at: START + 3 * DAY }),
    file("empty", []),
  );
  const listed = index.read(({ sessions }) => sessions.list({ limit: 10, ...query }));
  expect(listed.map(({ sessionId }) => sessionId)).toEqual(want);
});

test("a whole id names one session, a prefix all that start with it, and a short id is unique", () => {
  const ids = ["0123456789ab", "0123456789abcd", "0123456789ff00", "fedcba987654"];
  indexOf(...ids.map((id) => file(id, [id]))).read(({ sessions }) => {
    const found = (prefix) => sessions.find(prefix).map(({ sessionId }) => sessionId);
    expect([found(ids[0]), found("0123"), found("9")]).toEqual([[ids[0]], ids.slice(0, 3), []]);
    expect(ids.map((id) => sessions.shortId(id))).toEqual([
      ids[0],
      "0123456789abc",
      "0123456789f",
      "fedcba98",
    ]);
  });
});

test("an id that starts with a date is not shortened", () => {
  const id = "2026-05-04T09-00-00-000Z_main";
  expect(indexOf(file(id, [id])).read(({ sessions }) => sessions.shortId(id))).toBe(id);
});

test.each([
  { name: "the user's title", facts: { customTitle: "Mine", title: "Cart rounding" }, want: "Mine" },
  { name: "the client's title", facts: { title: "Cart rounding" }, want: "Cart rounding" },
  { name: "its first prompt that says something", facts: {}, want: "Round the totals" },
])("a session is called by $name", ({ facts, want }) => {
  const index = indexOf(file("s", ["/clear", "ok", "Round the totals"], { facts }));
  expect(index.session("s").title).toBe(want);
});

test("a session's row and the counts follow its file as it grows", () => {
  const index = indexOf(file("s", [{ prompt: "Round the totals", reply: "Rounded", tokens: 10 }]));
  index.add(file("s", [{ prompt: "Now the taxes", tokens: 5 }], { firstTurn: 1 }));
  expect(index.session("s")).toMatchObject({
    turnCount: 2,
    startedAt: START,
    lastAt: START + HOUR,
    firstMessage: "Round the totals",
    lastMessage: "Now the taxes",
    tokens: { input: 15, output: 2 },
    pauses: [[START, START + HOUR]],
  });
  expect(index.read((snapshot) => snapshot.counts())).toMatchObject({
    files: 1,
    sessions: 1,
    parts: 3,
    sourceBytes: 200,
  });
});

test("a session's age is that of its last message", () => {
  const index = indexOf(file("short", ["one"]), file("long", ["two", "three", "four"]));
  expect(index.read(({ sessions }) => sessions.olderThan(START + 2 * HOUR))).toEqual([
    { provider: "claude", sessionId: "short" },
  ]);
});

test("a rollback leaves nothing of what was added", () => {
  const index = indexOf(file("kept", ["heron one"]));
  index.writer.add(file("dropped", ["heron two"]));
  index.writer.rollback();
  index.add(file("later", ["egret"]));
  expect(index.places("heron egret").sort()).toEqual(["kept/0", "later/0"]);
  expect(index.session("dropped")).toBeUndefined();
});
