import { parseArgs } from "node:util";
import { openFileStore, type VectorStore } from "@backtrail/semantic";
import { count } from "../command/flags.js";
import { withFolder } from "../command/folders.js";
import { runCommand } from "../command/run.js";
import { markdownTable } from "../command/table.js";
import { Random, times } from "../history/random.js";
import { bytesOf, filesUnder } from "../speed/files.js";
import { megabytes } from "../speed/rows.js";
import { clusteredVectors } from "./clustered.js";

const USAGE = `Usage: npm run bench:vectors -- [options]

Measures the local vector store's size, its recall against exact search and its CPU time, on made-up vectors.

  --dimensions N  (default: 384)
  --points N      (default: 100000)
  --clusters N    Fewer are harder (default: 100)
  --long-lived    Open the store as a server does`;

const QUERIES = 20;
const LIMIT = 100;
const BATCH = 1000;
const PAYLOAD = { sessionId: "s", provider: "claude", projectId: "p", kind: "prompt", timestamp: 0 };

function cosine(a: Float32Array, b: Float32Array): number {
  let [product, squaresA, squaresB] = [0, 0, 0];
  for (let i = 0; i < a.length; i++) {
    const x = a[i] ?? 0;
    const y = b[i] ?? 0;
    product += x * y;
    squaresA += x * x;
    squaresB += y * y;
  }
  return product / Math.sqrt(squaresA * squaresB);
}

/** For each of the truly nearest points, nearest first, whether the store returns it. */
async function isReturned(
  store: VectorStore,
  vectors: Float32Array[],
  query: Float32Array,
): Promise<boolean[]> {
  const returned = new Set((await store.query(query, { limit: LIMIT })).map(({ id }) => id));
  return vectors
    .map((vector, i) => ({ id: `${i}`, score: cosine(vector, query) }))
    .sort((a, b) => b.score - a.score)
    .slice(0, LIMIT)
    .map(({ id }) => returned.has(id));
}

async function cpuTimeOf(store: VectorStore, query: Float32Array): Promise<string> {
  const before = process.cpuUsage();
  await store.query(query, { limit: LIMIT });
  const { user, system } = process.cpuUsage(before);
  return `${Math.round((user + system) / 1000)} ms of CPU`;
}

await runCommand(USAGE, async () => {
  const { values } = parseArgs({
    options: {
      dimensions: { type: "string", default: "384" },
      points: { type: "string", default: "100000" },
      clusters: { type: "string", default: "100" },
      "long-lived": { type: "boolean" },
    },
  });
  const dimensions = count("--dimensions", values.dimensions);
  const clusters = count("--clusters", values.clusters);
  const next = clusteredVectors(new Random(1), dimensions, clusters);
  const vectors = times(count("--points", values.points), next);

  await withFolder(undefined, async (folder) => {
    const store = await openFileStore({
      folder,
      model: "made-up",
      dimensions,
      isLongLived: values["long-lived"],
    });
    const points = vectors.map((vector, i) => ({ id: `${i}`, vector, payload: PAYLOAD }));
    for (let at = 0; at < points.length; at += BATCH) await store.upsert(points.slice(at, at + BATCH));
    const cpu = [await cpuTimeOf(store, next()), await cpuTimeOf(store, next())];
    const outcomes: boolean[][] = [];
    for (const query of times(QUERIES, next)) outcomes.push(await isReturned(store, vectors, query));
    const recall = (top: number) => {
      const wanted = outcomes.flatMap((outcome) => outcome.slice(0, top));
      return `${((100 * wanted.filter(Boolean).length) / wanted.length).toFixed(1)}%`;
    };
    const size = megabytes(bytesOf(filesUnder(folder)));
    const header = [
      "Dimensions",
      "Clusters",
      "Size",
      "Recall of top 10",
      `Of top ${LIMIT}`,
      "First query",
      "Second",
    ];
    console.log(
      markdownTable(header, [[`${dimensions}`, `${clusters}`, size, recall(10), recall(LIMIT), ...cpu]]),
    );
  });
});
