// Measures the file store on made-up vectors: the time of a query in a cold process, and recall against exact search.
// Usage, after a build: node packages/semantic/bench/file-store.mjs [dimensions] [points] [clusters]
import { execFileSync } from "node:child_process";
import { mkdtempSync, readdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { clusteredVectors, point } from "../test/support/points.mjs";

const entry = new URL("../dist/index.js", import.meta.url).href;
const { openFileStore } = await import(entry);
const [dimensions = 384, count = 100_000, clusters = 100] = process.argv.slice(2).map(Number);
const LIMIT = 100;

function dot(a, b) {
  let sum = 0;
  for (let i = 0; i < a.length; i++) sum += a[i] * b[i];
  return sum;
}

async function fill(store, vectors) {
  const started = process.cpuUsage();
  for (let at = 0; at < count; at += 1000) {
    const session = (i) => `session-${Math.floor((at + i) / 50)}`;
    await store.upsert(
      vectors.slice(at, at + 1000).map((vector, i) => point(`${at + i}`, vector, { sessionId: session(i) })),
    );
  }
  const { user, system } = process.cpuUsage(started);
  return (user + system) / 1e6;
}

async function recall(store, vectors, queries) {
  const lengths = vectors.map((vector) => Math.sqrt(dot(vector, vector)));
  const found = { 10: 0, [LIMIT]: 0 };
  for (const query of queries) {
    const exact = vectors.map((vector, i) => ({ id: `${i}`, score: dot(vector, query) / lengths[i] }));
    exact.sort((a, b) => b.score - a.score);
    const ids = new Set((await store.query(query, { limit: LIMIT })).map(({ id }) => id));
    for (const k of [10, LIMIT]) found[k] += exact.slice(0, k).filter(({ id }) => ids.has(id)).length;
  }
  return {
    recallOfTop10: found[10] / 10 / queries.length,
    recallOfTop100: found[LIMIT] / LIMIT / queries.length,
  };
}

/** The median milliseconds that a module takes in a new process, start and exit included. */
function coldTime(home, source) {
  const script = join(home, "cold.mjs");
  writeFileSync(script, source);
  const times = Array.from({ length: 15 }, () => {
    const started = performance.now();
    execFileSync(process.execPath, [script], { env: { HOME: home } });
    return performance.now() - started;
  });
  return Math.round(times.sort((a, b) => a - b)[7]);
}

const home = mkdtempSync(join(tmpdir(), "backtrail-bench-"));
try {
  const options = { folder: join(home, "vectors"), model: "made-up", dimensions };
  const next = clusteredVectors(dimensions, clusters);
  const vectors = Array.from({ length: count }, next);
  const store = await openFileStore(options);
  const fillCpuSeconds = await fill(store, vectors);
  const bytes = readdirSync(options.folder).reduce(
    (sum, name) => sum + statSync(join(options.folder, name)).size,
    0,
  );
  const quality = await recall(store, vectors, Array.from({ length: 20 }, next));
  const query = (filter) => `const { openFileStore } = await import(${JSON.stringify(entry)});
    const store = await openFileStore(${JSON.stringify(options)});
    await store.query([${next()}], ${JSON.stringify({ limit: LIMIT, filter })});`;
  console.log({
    dimensions,
    count,
    clusters,
    megabytes: Math.round(bytes / 1e6),
    fillCpuSeconds,
    ...quality,
    bareNodeMs: coldTime(home, ""),
    coldQueryMs: coldTime(home, query({})),
    coldFilteredQueryMs: coldTime(
      home,
      query({ excludeSessionIds: ["session-7"], kinds: ["prompt"], since: 0 }),
    ),
  });
} finally {
  rmSync(home, { recursive: true, force: true });
}
