import { randomUUID } from "node:crypto";
import { cosine } from "@backtrail/testing/concepts";
import { startFakeQdrant } from "@backtrail/testing/fake-qdrant";
import { temporaryFolder } from "@backtrail/testing/temporary";
import { describe, expect, onTestFinished, test } from "vitest";
import { openFileStore, openMemoryStore, openQdrantStore } from "../src/index.js";
import { gaussian, point } from "./support/points.mjs";

const SPACE = { model: "tiny", dimensions: 3 };
const liveQdrant = process.env.BACKTRAIL_TEST_QDRANT_URL;

/** Each gives a function that opens a store in one fresh place. */
const STORES = [
  { name: "memory", lasts: false, place: async () => openMemoryStore },
  {
    name: "file",
    lasts: true,
    async place() {
      const folder = temporaryFolder();
      return (options) => openFileStore({ folder, ...options });
    },
  },
  {
    name: liveQdrant ? "live Qdrant" : "fake Qdrant",
    lasts: true,
    async place() {
      const fake = liveQdrant ? undefined : await startFakeQdrant();
      const where = { url: liveQdrant || fake.url, collection: `backtrail-test-${randomUUID()}` };
      onTestFinished(async () => {
        await openQdrantStore({ ...where, ...SPACE, reset: true });
        await fake?.stop();
      });
      return (options) => openQdrantStore({ ...where, ...options });
    },
  },
];

const POINTS = [
  point("a", [2, 0, 0], { timestamp: 1_700_000_000_001 }),
  point("b", [1, 1, 0], { sessionId: "s2", kind: "reply", timestamp: 1_700_000_000_002 }),
  point("c", [0, 1, 0], {
    sessionId: null,
    provider: null,
    projectId: null,
    kind: "event",
    timestamp: 1_700_000_000_003,
  }),
  point("d", [-1, 0, 0], { sessionId: "s2", timestamp: 1_700_000_000_004 }),
];
const EAST = [1, 0, 0];
const nearestIds = async (store, options = {}) => (await store.query(EAST, options)).map(({ id }) => id);

describe.each(STORES)("the $name store", ({ place, lasts }) => {
  async function filled() {
    const open = await place();
    const store = await open(SPACE);
    await store.upsert(POINTS);
    return { open, store };
  }

  test("starts empty", async () => {
    const store = await (await place())(SPACE);
    await store.delete(["a"]);
    await store.upsert([]);
    await store.clear();
    expect([
      await store.count(),
      await store.ids(),
      await store.missing(["a"]),
      await store.query(EAST),
    ]).toEqual([0, [], ["a"], []]);
  });

  test("ranks by cosine, and returns payloads", async () => {
    const { store } = await filled();
    expect(await store.query(new Float32Array([9, 0, 0]))).toEqual(
      POINTS.map(({ id, vector, payload }) => ({
        id,
        payload,
        score: expect.closeTo(cosine(vector, EAST), 3),
      })),
    );
  });

  test.each([
    [{ limit: 2 }, "ab"],
    [{ limit: 0 }, ""],
    [{ limit: 1, filter: { sessionIds: ["s2"] } }, "b"],
    [{ filter: { sessionIds: [] } }, ""],
    [{ filter: { sessionIds: ["unknown"] } }, ""],
    [{ filter: { excludeSessionIds: ["s2"] } }, "ac"],
    [{ filter: { excludeSessionIds: [], kinds: undefined } }, "abcd"],
    [{ filter: { kinds: ["reply", "event"] } }, "bc"],
    [{ filter: { kinds: [] } }, ""],
    [{ filter: { since: 1_700_000_000_002, before: 1_700_000_000_004 } }, "bc"],
    [{ filter: { before: 0 } }, ""],
    [{ filter: { sessionIds: ["s1", "s2"], excludeSessionIds: ["s1"], kinds: ["prompt"] } }, "d"],
  ])("answers %j", async (options, want) => {
    expect(await nearestIds((await filled()).store, options)).toEqual([...want]);
  });

  test("replaces a point's vector and payload, and the last of a batch wins", async () => {
    const { store } = await filled();
    await store.upsert([point("a", [1, 0, 0]), point("a", [-1, 1, 0], { kind: "summary" })]);
    expect([await store.count(), await nearestIds(store)]).toEqual([4, ["b", "c", "a", "d"]]);
    expect(await nearestIds(store, { filter: { kinds: ["prompt"] } })).toEqual(["d"]);
  });

  test("deletes, clears, and is usable afterwards", async () => {
    const { store } = await filled();
    await store.delete(["a", "a", "unknown"]);
    expect([await store.count(), await store.missing(["x", "b", "a"]), await nearestIds(store)]).toEqual([
      3,
      ["x", "a"],
      ["b", "c", "d"],
    ]);
    await store.clear();
    await store.upsert([POINTS[0]]);
    expect(await store.ids()).toEqual(["a"]);
  });

  test("keeps any id as it is", async () => {
    const ids = [
      `backtrail://s/agent/${"x".repeat(300)}#1`,
      'line\nbreak "缓存" 😀\u2028',
      "__proto__",
      "1",
      "01",
      "A",
      "a",
    ];
    const store = await (await place())(SPACE);
    await store.upsert(ids.map((id, i) => point(id, [1, i, 0])));
    expect(await nearestIds(store)).toEqual(ids);
    expect(await store.missing(ids)).toEqual([]);
  });

  test.each([
    ["vector_store_mismatch", point("x", [1, 0])],
    ["invalid_point", point("x", [0, 0, 0])],
    ["invalid_point", point("x", [1, Number.NaN, 0])],
    ["invalid_point", point("", EAST)],
    ["invalid_point", point("x", EAST, { timestamp: "2026-01-01" })],
  ])("refuses a whole batch with %s (case %#)", async (code, bad) => {
    const { store } = await filled();
    await expect(store.upsert([point("good", EAST), bad])).rejects.toMatchObject({ code });
    expect(await store.count()).toBe(4);
  });

  test("refuses a query of another size, and an aborted one", async () => {
    const { store } = await filled();
    await expect(store.query([1, 0])).rejects.toMatchObject({ code: "vector_store_mismatch" });
    await expect(store.query(EAST, { signal: AbortSignal.abort("enough") })).rejects.toBe("enough");
  });

  test("agrees with a plain map through many writes", async () => {
    const store = await (await place())(SPACE);
    const next = gaussian(7);
    const below = (limit) => Math.floor(Math.abs(next()) * 1e6) % limit;
    const model = new Map();
    for (let round = 0; round < 12; round++) {
      const points = Array.from({ length: 300 }, () =>
        point(`p${below(2500)}`, [next(), next(), next()], {
          sessionId: `s${below(5)}`,
          timestamp: below(400),
        }),
      );
      const dropped = Array.from({ length: 100 }, () => `p${below(2500)}`);
      await store.upsert(points);
      await store.delete(dropped);
      for (const added of points) model.set(added.id, added);
      for (const id of dropped) model.delete(id);

      const filter = { excludeSessionIds: ["s0"], since: below(200), before: 200 + below(200) };
      const want = [...model.values()].filter(
        ({ payload }) =>
          payload.sessionId !== "s0" &&
          payload.timestamp >= filter.since &&
          payload.timestamp < filter.before,
      );
      const found = await store.query(EAST, { limit: 2500, filter });
      expect(found.map(({ id }) => id).sort()).toEqual(want.map(({ id }) => id).sort());
      for (const { id, score } of found) expect(score).toBeCloseTo(cosine(model.get(id).vector, EAST), 3);
    }
    expect((await store.ids()).sort()).toEqual([...model.keys()].sort());
    expect(await store.count()).toBe(model.size);
  });

  if (!lasts) return;

  test("shares its points with another opening", async () => {
    const { open, store } = await filled();
    const other = await open(SPACE);
    await other.delete(["a"]);
    await store.upsert([point("e", [1, 0.1, 0])]);
    expect([await nearestIds(other, { limit: 2 }), await store.missing(["a", "e"])]).toEqual([
      ["e", "b"],
      ["a"],
    ]);
  });

  test.each([{ model: "other" }, { dimensions: 4 }])(
    "notices %j, and loses nothing until it is reset",
    async (change) => {
      const { open, store } = await filled();
      await expect(open({ ...SPACE, ...change })).rejects.toMatchObject({
        code: "vector_store_mismatch",
        message: expect.stringContaining("tiny"),
      });
      expect(await store.count()).toBe(4);

      const space = { ...SPACE, ...change };
      const fresh = await open({ ...space, reset: true });
      await fresh.upsert([point("z", [1, 2, 3, 4].slice(0, space.dimensions))]);
      await expect(store.upsert(POINTS)).rejects.toMatchObject({ code: "vector_store_mismatch" });
      await expect(store.query(EAST)).rejects.toMatchObject({ code: "vector_store_mismatch" });
      expect(await fresh.ids()).toEqual(["z"]);
    },
  );
});
