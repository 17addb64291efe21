import { startFakeQdrant } from "@backtrail/testing/fake-qdrant";
import { temporaryServer } from "@backtrail/testing/temporary";
import { expect, onTestFinished, test, vi } from "vitest";
import { openQdrantStore } from "../src/index.js";
import { point } from "./support/points.mjs";

const SPACE = { model: "tiny", dimensions: 2 };

async function fake(options = {}) {
  const server = await startFakeQdrant(options);
  onTestFinished(server.stop);
  return server;
}

test("sends the API key to a server under a path, and prints nothing", async () => {
  const warn = vi.spyOn(console, "warn");
  const { url } = await fake({ apiKey: "right", prefix: "/qdrant" });
  const store = await openQdrantStore({ url: `${url}/`, apiKey: "right", ...SPACE });
  await store.upsert([point("a", [1, 0])]);
  expect(await store.count()).toBe(1);
  await expect(openQdrantStore({ url, apiKey: "wrong", ...SPACE })).rejects.toThrow(/401.*Check the API key/);
  expect(warn).not.toHaveBeenCalled();
});

test("never deletes another program's collection", async () => {
  const { url, collections } = await fake();
  collections.set("photos", { vectors: { size: 2, distance: "Cosine" }, indexes: {}, points: new Map() });
  await expect(openQdrantStore({ url, collection: "photos", reset: true, ...SPACE })).rejects.toThrow(
    /not made by/,
  );
  expect(collections.has("photos")).toBe(true);
});

test("lets two machines create the collection at once", async () => {
  const { url } = await fake();
  const stores = await Promise.all([1, 2].map(() => openQdrantStore({ url, ...SPACE })));
  await Promise.all(stores.map((store, i) => store.upsert([point(`p${i}`, [1, i])])));
  expect(await stores[0].count()).toBe(2);
});

test("gives up on a server that hangs or is down", async () => {
  const server = await fake();
  const store = await openQdrantStore({ url: server.url, ...SPACE });
  server.isHanging = true;
  await expect(store.query([1, 0], { signal: AbortSignal.timeout(50) })).rejects.toMatchObject({
    name: "TimeoutError",
  });
  const reopen = (timeoutMs) => openQdrantStore({ url: server.url, timeoutMs, ...SPACE });
  await expect(reopen(50)).rejects.toMatchObject({
    code: "vector_store_unavailable",
    message: expect.stringContaining("within 50 ms"),
  });
  await server.stop();
  await expect(reopen(60_000)).rejects.toMatchObject({
    code: "vector_store_unavailable",
    message: expect.stringContaining("ECONNREFUSED"),
  });
});

test("follows no redirect", async () => {
  const target = await fake();
  const { url } = await temporaryServer(({ path }) => ({
    status: 307,
    headers: { location: target.url + path },
    body: "",
  }));
  await expect(openQdrantStore({ url, ...SPACE })).rejects.toThrow(/Redirects are not followed/);
  expect(target.requests).toEqual([]);
});

test("says so when the server is not Qdrant", async () => {
  const { url } = await temporaryServer(() => ({ body: "<html>" }));
  await expect(openQdrantStore({ url, ...SPACE })).rejects.toThrow(/did not answer as Qdrant does/);
});

test.each([
  [429, {}, 0],
  [429, { "retry-after": "1" }, 990],
  [429, { "retry-after": "Wed, 21 Oct 2015 07:28:00 GMT" }, 0],
  [503, { "retry-after": "1" }, 990],
])(
  "tries again after status %i with %j, and no sooner than it was asked to",
  async (status, headers, wait) => {
    const times: number[] = [];
    const { url } = await temporaryServer(() =>
      times.push(performance.now()) === 1
        ? { status, headers, body: {} }
        : { body: { result: { exists: false } } },
    );
    await openQdrantStore({ url, ...SPACE });
    expect(times[1] - times[0]).toBeGreaterThan(wait);
  },
);

test("says that a server which keeps limiting requests is busy, not that it is down", async () => {
  const { url } = await temporaryServer(() => ({ status: 429, headers: { "retry-after": "0" }, body: {} }));
  await expect(openQdrantStore({ url, ...SPACE })).rejects.toMatchObject({
    code: "vector_store_unavailable",
    message: expect.stringMatching(/answered 429.*busy/),
  });
});
