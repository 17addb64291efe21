import { describe, expect, test } from "vitest";
import { file, HOUR, indexOf, START } from "./indexed.js";

const shared = [
  { prompt: "aardvark", tokens: 100 },
  { prompt: "bison", tokens: 20 },
];
const parent = () => file("parent", [...shared, "cheetah"]);
const fork = () => file("fork", [...shared, { prompt: "dingo", tokens: 3 }], { at: START + HOUR });

describe.each([
  { order: "after its parent", files: () => [parent(), fork()] },
  { order: "before its parent", files: () => [fork(), parent()] },
])("a fork that copies turns, and arrives $order", ({ files }) => {
  test("has its parent, and the last turn that they share", () => {
    const index = indexOf(...files());
    expect(index.session("fork")).toMatchObject({ parentSessionId: "parent", forkTurn: 1, turnCount: 3 });
    expect(index.session("parent")).toMatchObject({ parentSessionId: null, forkTurn: null });
    expect(index.turns("fork").map(({ inherited }) => inherited)).toEqual([true, true, false]);
  });

  test("makes no second hit, and no second token count", () => {
    const index = indexOf(...files());
    expect(index.places("aardvark")).toEqual(["parent/0"]);
    expect(index.places("dingo")).toEqual(["fork/2"]);
    expect(["parent", "fork"].map((id) => index.session(id).tokens.input)).toEqual([120, 3]);
  });

  test("reaches what it inherited, and nothing that its parent said later", () => {
    const places = indexOf(...files()).places("bison cheetah dingo", { sessionId: "fork" });
    expect(places.sort()).toEqual(["fork/2", "parent/1"]);
  });

  test("owns its copies once its parent is removed", () => {
    const index = indexOf(...files());
    index.remove("parent");
    expect(index.places("aardvark cheetah")).toEqual(["fork/0"]);
    expect(index.session("fork")).toMatchObject({ parentSessionId: null, tokens: { input: 123 } });
  });
});

test("a parent that a transcript names owns the shared turns, though its own file is the younger", () => {
  const named = file("fork", shared, { at: START - HOUR, facts: { forkedFrom: "parent" } });
  const index = indexOf(named, parent());
  expect(index.places("bison")).toEqual(["parent/1"]);
  expect(index.read(({ lineage }) => lineage.descent("claude").forksOf("parent"))).toEqual([
    { sessionId: "fork", parent: "parent", turn: 1, isNamed: true },
  ]);
});

test("a fork that copies nothing borrows its parent's turns up to the fork, and numbers its own after them", () => {
  const turns = ["aardvark", "bison", "cheetah"].map((prompt, n) => ({ prompt, position: n * 10 }));
  const facts = { continues: { sessionId: "parent", position: 20 } };
  const index = indexOf(file("fork", ["dingo"], { facts, at: START + 5 * HOUR }), file("parent", turns));
  expect(index.turns("fork")).toMatchObject([
    { prompt: "aardvark", inherited: true },
    { prompt: "bison", inherited: true },
    { prompt: "dingo", inherited: false },
  ]);
  expect(index.places("dingo")).toEqual(["fork/2"]);
});

test("of two sessions that name each other as parent, one has none", () => {
  const naming = (id, forkedFrom) => file(id, [id], { facts: { forkedFrom } });
  const index = indexOf(naming("a", "b"), naming("b", "a"));
  expect(["a", "b"].filter((id) => index.session(id).parentSessionId === null)).toHaveLength(1);
});

test("a turn that a rewritten file lacks is abandoned, and keeps its number", () => {
  const index = indexOf(
    file("s", ["aardvark", "bison"]),
    file("s", ["aardvark", "egret"], { generation: 1 }),
  );
  expect(index.turns("s")).toMatchObject([
    { prompt: "aardvark", abandoned: false },
    { prompt: "bison", abandoned: true },
    { prompt: "egret", abandoned: false },
  ]);
  expect(index.places("aardvark")).toEqual(["s/0"]);
  expect(index.search("bison").hits).toMatchObject([{ place: "s/1", abandoned: true }]);
});

test("a sub-agent's turns are numbered apart, and its tokens are its session's", () => {
  const index = indexOf(parent(), file("parent", [{ prompt: "ferret", tokens: 7 }], { agent: "helper" }));
  expect(index.turns("parent", "helper")).toMatchObject([{ number: 0 }]);
  expect(index.session("parent")).toMatchObject({ turnCount: 3, tokens: { input: 127 } });
  expect(index.read(({ sessions }) => sessions.findByAgent("helper").sessionId)).toBe("parent");
});
