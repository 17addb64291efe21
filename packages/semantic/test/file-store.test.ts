import { spawn } from "node:child_process";
import { once } from "node:events";
import {
  appendFileSync,
  cpSync,
  existsSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  truncateSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { cosine } from "@backtrail/testing/concepts";
import { temporaryFolder } from "@backtrail/testing/temporary";
import { build } from "tsup";
import { expect, onTestFinished, test } from "vitest";
import { openFileStore } from "../src/index.js";
import { clusteredVectors, point } from "./support/points.mjs";

const SPACE = { model: "tiny", dimensions: 3 };
const here = (path) => fileURLToPath(new URL(path, import.meta.url));

async function filled() {
  const folder = join(temporaryFolder(), "vectors");
  const store = await openFileStore({ folder, ...SPACE });
  await store.upsert([point("first", [1, 0, 0]), point("second", [0, 1, 0]), point("third", [0, 0, 1])]);
  const pathOf = (ending) =>
    join(
      folder,
      readdirSync(folder).find((name) => name.endsWith(ending)),
    );
  return { folder, store, pathOf };
}

test("writes nothing until it has a point", async () => {
  const folder = join(temporaryFolder(), "vectors");
  const store = await openFileStore({ folder, ...SPACE, reset: true });
  await Promise.all([store.query([1, 0, 0]), store.delete(["a"]), store.compact()]);
  expect(existsSync(folder)).toBe(false);
});

test.skipIf(process.platform === "win32")("keeps its files private", async () => {
  const { folder } = await filled();
  const modes = [".", ...readdirSync(folder)].map((name) => statSync(join(folder, name)).mode & 0o777);
  expect(modes).toEqual([0o700, 0o600, 0o600, 0o600, 0o600, 0o600]);
});

test("ignores, and then overwrites, a write that was never committed", async () => {
  const { store, pathOf } = await filled();
  for (const ending of [".rows", ".vectors", ".labels", ".removed"])
    appendFileSync(pathOf(ending), Buffer.alloc(333, 1));
  expect(await store.query([1, 1, 1])).toHaveLength(3);
  await store.upsert([point("fourth", [1, 1, 1])]);
  expect((await store.query([1, 1, 1]))[0].id).toBe("fourth");
  expect(await store.query([1, 1, 1])).toHaveLength(4);
});

test.each([
  ["a short file", (pathOf) => truncateSync(pathOf(".vectors"), 5)],
  ["a missing file", (pathOf) => rmSync(pathOf(".rows"))],
  ["overwritten labels", (pathOf) => writeFileSync(pathOf(".labels"), "x".repeat(1000))],
  ["a broken manifest", (pathOf) => writeFileSync(pathOf(".json"), "{")],
])("reports %s, and a reset mends it without touching other files", async (_, damage) => {
  const { folder, store, pathOf } = await filled();
  writeFileSync(join(folder, "notes.labels"), "mine");
  damage(pathOf);
  await expect(store.query([1, 0, 0])).rejects.toMatchObject({ code: "vector_store_damaged" });
  await openFileStore({ folder, ...SPACE, reset: true });
  expect(readdirSync(folder)).toEqual(["notes.labels"]);
});

test("follows a folder that is restored to an earlier state", async () => {
  const { folder, store } = await filled();
  const backup = temporaryFolder();
  cpSync(folder, backup, { recursive: true });
  await store.delete(["first"]);
  expect(await store.missing(["first"])).toEqual(["first"]);
  cpSync(backup, folder, { recursive: true });
  expect(await store.missing(["first"])).toEqual([]);
});

test("refuses a newer format", async () => {
  const { folder, pathOf } = await filled();
  writeFileSync(pathOf(".json"), '{"format":2}');
  await expect(openFileStore({ folder, ...SPACE })).rejects.toThrow(/newer release/);
});

test("names a folder that it cannot use", async () => {
  const folder = (await filled()).pathOf(".rows");
  await expect(openFileStore({ folder, ...SPACE })).rejects.toMatchObject({
    code: "vector_store_failed",
    message: expect.stringContaining(folder),
  });
});

test("compaction leaves no trace of a deleted point", async () => {
  const { folder, store, pathOf } = await filled();
  await store.delete(["second"]);
  await store.compact();
  expect(readdirSync(folder).filter((name) => readFileSync(join(folder, name)).includes("second"))).toEqual(
    [],
  );
  expect(statSync(pathOf(".vectors")).size).toBe(2 * 3 * 2);
  expect(await store.ids()).toEqual(["first", "third"]);
});

test("writes format 1 byte for byte, and reads it", async () => {
  const folder = temporaryFolder();
  cpSync(here("fixtures/format-1"), folder, { recursive: true });
  const store = await openFileStore({ folder, ...SPACE });
  expect(
    await store.query([1, 2, 0], { limit: 1, filter: { sessionIds: ["s1"], kinds: ["prompt"] } }),
  ).toMatchObject([{ id: "second" }]);
  const { pathOf } = await filled();
  for (const part of ["rows", "vectors", "labels"])
    expect(readFileSync(pathOf(part))).toEqual(readFileSync(join(folder, `gfixture00.${part}`)));
});

test("finds nearly all true neighbours, and all once they are loaded, among clustered vectors that are far from the origin", async () => {
  const vector = clusteredVectors(96, 6);
  const points = Array.from({ length: 15_000 }, (_, i) => point(`p${i}`, vector()));
  const place = { folder: temporaryFolder(), model: "tiny", dimensions: 96 };
  const [store, loaded] = [await openFileStore(place), await openFileStore({ ...place, isLongLived: true })];
  for (let at = 0; at < points.length; at += 1500) await store.upsert(points.slice(at, at + 1500));
  let found = 0;
  for (const query of Array.from({ length: 4 }, vector)) {
    const exact = points
      .map(({ id, vector }) => ({ id, score: cosine(vector, query) }))
      .sort((a, b) => b.score - a.score);
    const ids = new Set((await store.query(query, { limit: 25 })).map(({ id }) => id));
    found += exact.slice(0, 25).filter(({ id }) => ids.has(id)).length;
    // Stored vectors are rounded, so near ties may change places.
    const all = (await loaded.query(query, { limit: 30 })).map(({ id }) => id);
    expect(all).toEqual(expect.arrayContaining(exact.slice(0, 25).map(({ id }) => id)));
  }
  expect(found).toBeGreaterThanOrEqual(95);
});

test("keeps every acknowledged batch, and only whole ones, when writers are killed", async () => {
  const home = temporaryFolder();
  const folder = join(home, "vectors");
  await build({
    config: false,
    entry: { writer: here("support/endless-writer.ts") },
    outDir: home,
    format: "esm",
    outExtension: () => ({ js: ".mjs" }),
    removeNodeProtocol: false,
    silent: true,
  });
  const store = await openFileStore({ folder, ...SPACE });
  const acknowledged = [];
  for (const lifetime of [4, 8, 12]) {
    const child = spawn(process.execPath, [join(home, "writer.mjs"), folder], {
      env: { HOME: home },
      stdio: ["ignore", "ignore", "inherit", "ipc"],
    });
    onTestFinished(() => void child.kill("SIGKILL"));
    let batches = 0;
    child.on("message", async (ids) => {
      acknowledged.push(...ids);
      if (++batches === lifetime) child.kill("SIGKILL");
      expect(await store.query([1, 0, 0], { limit: 5 })).toHaveLength(5);
    });
    expect(await once(child, "exit")).toEqual([null, "SIGKILL"]);
  }
  expect(await store.missing(acknowledged)).toEqual([]);
  expect((await store.count()) % 50).toBe(0);
  await store.upsert([point("after", [1, 0, 0])]);
  expect(readdirSync(folder)).toHaveLength(5);
});

test("does every write inside the caller's lock, and none without it", async () => {
  const { folder } = await filled();
  const store = await openFileStore({ folder, ...SPACE, withLock: () => Promise.reject(new Error("Held")) });
  for (const write of [
    store.upsert([point("late", [1, 0, 0])]),
    store.delete(["first"]),
    store.compact(),
    store.clear(),
  ].map((each) => expect(each).rejects.toThrow("Held")))
    await write;
  expect(await store.ids()).toEqual(["first", "second", "third"]);
});

test("a loaded store follows what another adds, replaces, deletes and compacts", async () => {
  const { folder, store: writer } = await filled();
  const reader = await openFileStore({ folder, ...SPACE, isLongLived: true });
  const nearest = async () => (await reader.query([3, 2, 1])).map(({ id }) => id);
  expect(await nearest()).toEqual(["first", "second", "third"]);
  await writer.upsert([point("first", [-1, 0, 0]), point("fourth", [3, 2, 1])]);
  await writer.delete(["second"]);
  expect(await nearest()).toEqual(["fourth", "third", "first"]);
  await writer.compact();
  await writer.delete(["third"]);
  expect(await nearest()).toEqual(["fourth", "first"]);
});

test("a store too large to load filters and ranks as a loaded one does", async () => {
  const vector = clusteredVectors(8, 3);
  const points = Array.from({ length: 1150 }, (_, i) =>
    point(`p${i}`, vector(), {
      sessionId: i % 7 ? `s${i % 7}` : null,
      kind: i % 2 ? "prompt" : "reply",
      timestamp: i,
    }),
  );
  const place = { folder: temporaryFolder(), model: "tiny", dimensions: 8 };
  const [scanned, loaded] = [
    await openFileStore(place),
    await openFileStore({ ...place, isLongLived: true }),
  ];
  await scanned.upsert(points);
  await scanned.delete(points.slice(0, 100).map(({ id }) => id));
  const query = vector();
  for (const filter of [
    {},
    { sessionIds: ["s1", "s2"] },
    { excludeSessionIds: ["s3"], kinds: ["reply"] },
    { since: 95, before: 110 },
  ]) {
    const ids = async (store) => (await store.query(query, { filter })).map(({ id }) => id).sort();
    expect(await ids(scanned)).toHaveLength(10);
    expect(await ids(scanned)).toEqual(await ids(loaded));
  }
});
