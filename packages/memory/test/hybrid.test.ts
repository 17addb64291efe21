import { temporaryEmbedder } from "@backtrail/testing/embedder";
import { startFakeQdrant } from "@backtrail/testing/fake-qdrant";
import { temporaryHome } from "@backtrail/testing/home";
import { llamaServerPath, startLlamaServer } from "@backtrail/testing/llama-server";
import { find } from "@backtrail/testing/results";
import { temporaryFolder } from "@backtrail/testing/temporary";
import { writeTinyOnnxModel } from "@backtrail/testing/tiny-onnx";
import { claude } from "@backtrail/testing/transcripts";
import { describe, expect, onTestFinished, test } from "vitest";

const history = () => [
  claude("words", { at: "2026-01-01" }).prompt("Why is login slow?"),
  claude("meaning", { at: "2026-02-01" }).prompt("signin feels sluggish"),
  claude("log", { at: "2026-03-01" }).prompt("Wash the car").run("cat log", "slow login detected"),
];
const sourcesOf = (hits) => hits.map(({ sessionId, kind, source }) => `${sessionId} ${kind} ${source}`);

async function temporaryQdrant() {
  const qdrant = await startFakeQdrant();
  onTestFinished(qdrant.stop);
  return qdrant;
}

async function embedded(config, transcripts = history()) {
  const memory = await temporaryHome(...transcripts)
    .configure({ embedder: config })
    .refreshed();
  await memory.embed();
  return memory;
}

describe.each(["the local store", "Qdrant"])("with %s", (store) => {
  async function setUp(transcripts = history()) {
    const embedder = await temporaryEmbedder();
    const qdrant = store === "Qdrant" ? { url: (await temporaryQdrant()).url } : undefined;
    return { embedder, memory: await embedded({ ...embedder.config, qdrant }, transcripts) };
  }

  test("search fuses both lists by default, and marks each hit", async () => {
    const { memory } = await setUp();
    const hits = await find(memory, "slow login", { limit: 3, explain: true });
    expect(sourcesOf(hits)[0]).toBe("words prompt both");
    expect(sourcesOf(hits.slice(1)).sort()).toEqual(["log toolResult keyword", "meaning prompt semantic"]);
    for (const { score, explain } of hits)
      expect(Object.values(explain).reduce((a, b) => a + b)).toBeCloseTo(score, 6);
    const { coverage, facets } = await memory.search("slow login");
    expect(coverage).toMatchObject({ vectors: true, notices: [] });
    expect(facets.sources.map(({ name }) => name).sort()).toEqual(["both", "keyword", "semantic"]);
  });

  test("a mode picks one list, and keyword mode sends nothing", async () => {
    const { embedder, memory } = await setUp();
    embedder.takeTexts();
    expect(sourcesOf(await find(memory, "slow login", { mode: "keyword" }))).toEqual([
      "words prompt keyword",
      "log toolResult keyword",
    ]);
    expect(embedder.requests).toEqual([]);
    expect(sourcesOf(await find(memory, "automobile detected", { mode: "semantic", limit: 1 }))).toEqual([
      "log prompt semantic",
    ]);
  });

  test("a filter applies before the nearest are chosen", async () => {
    const crowd = claude("crowd", { at: "2026-03-01" });
    for (let turn = 0; turn < 150; turn++) crowd.prompt(`The car, ${turn}`);
    const far = claude("far", { at: "2026-01-01", cwd: "/work/billing", branch: "old" }).reply("A slow car");
    const { memory } = await setUp([crowd, far]);
    const filters = [
      { project: "billing" },
      { session: "far" },
      { excludeSession: "crowd" },
      { branch: "old" },
      { before: "2026-02-01" },
      { kind: "reply" },
    ];
    for (const filter of filters)
      expect(sourcesOf(await find(memory, "automobile", filter))).toEqual(["far reply semantic"]);
  });
});

test("phrases and exclusions bind what is found by meaning too", async () => {
  const embedder = await temporaryEmbedder();
  const memory = await embedded(embedder.config);
  expect((await find(memory, '"feels sluggish" login')).map((hit) => hit.sessionId)).toEqual(["meaning"]);
  embedder.takeTexts();
  expect((await find(memory, "latency -signin")).map((hit) => hit.sessionId)).toEqual(["words", "log"]);
  expect(embedder.requests[0].body.input).toEqual(["latency"]);
});

test("a hit found only by meaning is weak, and a query without words finds nothing", async () => {
  const memory = await embedded((await temporaryEmbedder()).config);
  expect((await memory.search("automobile")).confidence).toBe("weak");
  expect(await memory.search("?!")).toMatchObject({ confidence: "none", returnedHits: 0 });
});

test("an event without a session is found by meaning in its project", async () => {
  const event = { event_id: "e", type: "custom_note", project: "garage", summary: "Sold the car" };
  const home = temporaryHome(...history()).write(".backtrail/events/own.jsonl", [event]);
  const memory = await home.configure({ embedder: (await temporaryEmbedder()).config }).refreshed();
  await memory.embed();
  expect(sourcesOf(await find(memory, "automobile", { project: "garage" }))).toEqual(["null event semantic"]);
});

test("machines that share Qdrant keep each other's vectors, and each finds its own history", async () => {
  const config = { ...(await temporaryEmbedder()).config, qdrant: { url: (await temporaryQdrant()).url } };
  const crowd = claude("crowd");
  for (let turn = 0; turn < 150; turn++) crowd.prompt(`The car, ${turn}`);
  const shared = claude("shared").prompt("A slow car");
  await embedded(config, [crowd, shared]);
  const laptop = await temporaryHome(shared).configure({ embedder: config }).refreshed();
  expect(await laptop.embed()).toMatchObject({ embedded: 0, removed: 0, total: 151 });
  expect(sourcesOf(await find(laptop, "automobile"))).toEqual(["shared prompt semantic"]);
});

test.each([
  { name: "the embedder is down", says: /127\.0\.0\.1/, fail: (embedder) => embedder.stop() },
  {
    name: "the embedder hangs",
    says: /took over/,
    fail: (embedder) => Object.assign(embedder, { failure: "hang" }),
  },
  {
    name: "the embedder answers with a web page",
    says: /127\.0\.0\.1/,
    fail: (embedder) => Object.assign(embedder, { failure: { body: "<html>" } }),
  },
  { name: "Qdrant is down", says: /Qdrant/, fail: (_, qdrant) => qdrant.stop() },
  {
    name: "Qdrant hangs",
    says: /took over/,
    fail: (_, qdrant) => Object.assign(qdrant, { isHanging: true }),
  },
  { name: "nothing is embedded", says: /backtrail embed/, fail: (_, qdrant) => qdrant.collections.clear() },
])("when $name, search answers by keyword and says so", async ({ fail, says }) => {
  const [embedder, qdrant] = [await temporaryEmbedder(), await temporaryQdrant()];
  const memory = await embedded({ ...embedder.config, qdrant: { url: qdrant.url } });
  const { results } = await memory.search("slow login", { mode: "keyword" });
  await fail(embedder, qdrant);
  for (const mode of ["hybrid", "semantic"] as const) {
    const reply = await memory.search("slow login", { mode });
    expect(reply.results).toEqual(results);
    expect(reply.coverage).toMatchObject({ vectors: false, notices: [expect.stringMatching(says)] });
    expect(reply.coverage.notices[0]).toContain("by keyword");
  }
});

test.skipIf(!llamaServerPath)("finds by meaning through the real llama-server", async () => {
  const { url, model, stop } = await startLlamaServer();
  onTestFinished(stop);
  const memory = await embedded({ url, model });
  expect(sourcesOf(await find(memory, "automobile"))[0]).toBe("log prompt semantic");
});

const installDir = process.env.BACKTRAIL_TEST_TRANSFORMERS;
test.skipIf(!installDir)("finds by meaning through Transformers.js", async () => {
  const model = temporaryFolder();
  writeTinyOnnxModel(model);
  const memory = await embedded({ type: "transformers", model, installDir });
  expect(sourcesOf(await find(memory, "automobile"))[0]).toBe("log prompt semantic");
});

test("rewordings reach the embedder, in one request", async () => {
  const embedder = await temporaryEmbedder();
  const memory = await embedded(embedder.config);
  embedder.takeTexts();
  await memory.search("slow login", { also: ["sluggish signin"], mode: "semantic" });
  expect(embedder.requests.map(({ body }) => body.input)).toEqual([["slow login\nsluggish signin"]]);
});
