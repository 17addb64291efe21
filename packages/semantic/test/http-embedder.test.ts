import { cosine } from "@backtrail/testing/concepts";
import { llamaServerPath, startLlamaServer } from "@backtrail/testing/llama-server";
import { temporaryServer } from "@backtrail/testing/temporary";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { createHttpEmbedder } from "../src/index.js";

describe.skipIf(!llamaServerPath)("against llama-server", () => {
  let llama: Awaited<ReturnType<typeof startLlamaServer>>;
  beforeAll(async () => {
    llama = await startLlamaServer({ contextLength: 256, apiKey: "right" });
  });
  afterAll(() => llama?.stop());
  const embedder = (options = {}) =>
    createHttpEmbedder({ url: llama.url, model: "tiny", apiKey: "right", ...options });

  test("puts synonyms together, across batches", async () => {
    const query = await embedder().embedQuery("Which automobile?");
    const documents = await embedder({ batchSize: 2 }).embedDocuments([
      "a bug",
      "too slow",
      "the car",
      "",
      "\ud83d",
    ]);
    expect(query).toHaveLength(llama.dimensions);
    expect(documents.map((vector) => cosine(query, vector).toFixed(1))).toEqual([
      "0.5",
      "0.5",
      "1.0",
      "0.7",
      "0.7",
    ]);
  });

  test("gives queries and documents their own prefixes", async () => {
    const prefixed = embedder({ queryPrefix: "query: ", documentPrefix: "passage: " });
    const [query, passage] = await embedder().embedDocuments(["query car", "passage car"]);
    expect(cosine(await prefixed.embedQuery("car"), query)).toBeCloseTo(1);
    expect(cosine((await prefixed.embedDocuments(["car"]))[0], passage)).toBeCloseTo(1);
  });

  test.each([300, 3000])("embeds the start of a text of %i words, and its neighbour whole", async (count) => {
    const [long, short] = await embedder({ maxChars: 99_999 }).embedDocuments([
      `${"car ".repeat(count)}${"bug ".repeat(20)}`,
      `${"x ".repeat(200)}bug`,
    ]);
    const [cars, bug] = await embedder().embedDocuments(["car ".repeat(200), "bug"]);
    expect(cosine(long, cars)).toBeCloseTo(1, 3);
    expect(cosine(short, bug)).toBeCloseTo(1, 3);
  });

  test("reports a wrong key", async () => {
    await expect(embedder({ apiKey: "wrong" }).embedQuery("car")).rejects.toThrow(/401.*Check the API key/);
  });
});

/** Answers in reverse order, with each text's length as its vector. */
const lengths = ({ body }) => ({
  body: { data: body.input.map((text, index) => ({ index, embedding: [text.length, 1] })).reverse() },
});

async function against(handle, options = {}) {
  const server = await temporaryServer(handle);
  return { ...server, embedder: createHttpEmbedder({ url: server.url, model: "m", ...options }) };
}

test.each([
  ["", "/v1/embeddings"],
  ["/api/v1/", "/api/v1/embeddings"],
  ["/v1/embeddings?version=2", "/v1/embeddings?version=2"],
])("completes the path %j", async (path, want) => {
  const { url, requests } = await temporaryServer(lengths);
  await createHttpEmbedder({ url: url + path, model: "m" }).embedQuery("x");
  expect(requests).toMatchObject([{ path: want, body: { model: "m", input: ["x"] } }]);
});

test("batches, cuts between characters, and orders by index", async () => {
  const { embedder, requests } = await against(lengths, { batchSize: 2, maxChars: 4 });
  expect((await embedder.embedDocuments(["a", "bb", "ccc😀"])).map(([length]) => length)).toEqual([1, 2, 3]);
  expect(requests.map(({ body }) => body.input)).toEqual([["a", "bb"], ["ccc"]]);
});

test("has an id that changes with the model and prefixes, but not the address", () => {
  const idOf = (options) => createHttpEmbedder({ url: "http://localhost/v1", model: "m", ...options }).id;
  expect(
    [{}, { url: "https://localhost" }, { queryPrefix: "q: " }, { documentPrefix: "q: " }].map(idOf),
  ).toEqual(["m", "m", 'm query="q: "', 'm document="q: "']);
});

test("retries a dropped connection and a busy server", async () => {
  const { embedder } = await against(
    (request, nth) => ["drop", { status: 429, body: "" }][nth - 1] ?? lengths(request),
  );
  expect([...(await embedder.embedQuery("abc"))]).toEqual([3, 1]);
});

test.each([
  {
    name: "a lasting overload",
    reply: { status: 503, body: { error: "loading" } },
    code: "embedder_unavailable",
    says: /503 \(loading\)/,
    tries: 2,
  },
  {
    name: "an unknown model",
    reply: { status: 404, body: { error: { message: "no \u001b[2Jmodel" } } },
    says: /\(no \[2Jmodel\).*model's name/,
  },
  { name: "an echoed key", reply: { status: 401, body: "bad key s3cret" }, says: /bad key \[API key\]/ },
  {
    name: "a redirect",
    reply: { status: 307, headers: { location: "/elsewhere" }, body: "" },
    says: /elsewhere.*not followed/,
  },
  { name: "a web page", reply: { body: "<html>" }, says: /OpenAI-compatible/ },
  {
    name: "a vector of nulls",
    reply: { body: { data: [{ embedding: [null] }] } },
    says: /one vector for each/,
  },
  { name: "a zero vector", reply: { body: { data: [{ embedding: [0, 0] }] } }, says: /embedding model/ },
  { name: "a server that calls everything too long", reply: { status: 413, body: "" }, says: /413/ },
])("explains $name", async ({ reply, code = "embedder_failed", says, tries = 1 }) => {
  const { embedder, requests } = await against(() => reply, { retries: 1, apiKey: "s3cret" });
  await expect(embedder.embedQuery("x")).rejects.toMatchObject({
    code,
    message: expect.stringMatching(says),
  });
  expect(requests).toHaveLength(tries);
});

test("times out, and reports a server that is down", async () => {
  const { embedder, url, stop } = await against(() => "hang", { timeoutMs: 30, retries: 0 });
  await expect(embedder.embedQuery("x")).rejects.toMatchObject({
    code: "embedder_unavailable",
    message: expect.stringContaining("within 30 ms"),
  });
  await stop();
  await expect(createHttpEmbedder({ url, model: "m" }).embedQuery("x")).rejects.toThrow(
    /ECONNREFUSED.*running/,
  );
});

test.each(["hang", { status: 429, headers: { "retry-after": "30" }, body: "" }])(
  "stops when aborted during %j",
  async (reply) => {
    const { embedder } = await against(() => reply);
    const signal = AbortSignal.timeout(200);
    expect(await embedder.embedQuery("x", { signal }).catch((error) => error)).toBe(signal.reason);
  },
);

test.each([
  [{ url: "localhost:8080" }, /http or https/],
  [{ model: "" }, /model/],
  [{ batchSize: 0 }, /batchSize/],
  [{ apiKey: "a\nb" }, /API key/],
])("refuses the option %j", (options, says) =>
  expect(() => createHttpEmbedder({ url: "http://localhost", model: "m", ...options })).toThrow(says),
);
