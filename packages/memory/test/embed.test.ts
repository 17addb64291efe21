import { join } from "node:path";
import { tryLock } from "@backtrail/store";
import { temporaryEmbedder } from "@backtrail/testing/embedder";
import { memoryOf, temporaryHome } from "@backtrail/testing/home";
import { claude } from "@backtrail/testing/transcripts";
import { expect, onTestFinished, test } from "vitest";

async function setUp(...transcripts) {
  const embedder = await temporaryEmbedder();
  const home = temporaryHome(...transcripts).configure({ embedder: embedder.config });
  return { embedder, home, memory: await home.refreshed() };
}

test("sends prompts, each turn's last reply and summaries, each once, and nothing before it is asked to", async () => {
  const session = claude("s1")
    .prompt("Ask")
    .reply("Looking")
    .thinking("Hmm")
    .run("ls", "src")
    .reply("Answer");
  const { embedder, home, memory } = await setUp(session, session.fork("fork").compact("Summary"));
  expect(embedder.requests).toEqual([]);
  expect(await memory.embed()).toEqual({
    model: "synonyms",
    dimensions: 7,
    embedded: 3,
    removed: 0,
    total: 3,
  });
  expect(embedder.takeTexts().sort()).toEqual(["Answer", "Ask", "Summary"]);

  home.save(session.reply("Better answer").prompt("More"));
  await memory.indexRebuild();
  expect(await memory.embed()).toMatchObject({ embedded: 2, removed: 1, total: 4 });
  expect(embedder.takeTexts().sort()).toEqual(["Better answer", "More"]);
});

test("upkeep embeds what is new, and only warns while the embedder is away", async () => {
  const { embedder, home, memory } = await setUp(claude("s1").prompt("The car"));
  expect((await memory.upkeep()).warnings).toEqual([]);
  expect(embedder.takeTexts()).toEqual(["The car"]);

  home.save(claude("s2").prompt("Login is slow"));
  embedder.failure = { status: 503, body: { error: { message: "Loading model" } } };
  expect(await memory.upkeep()).toMatchObject({
    status: "updated",
    warnings: [expect.stringMatching(/not embedded.*Loading model/)],
  });
  embedder.failure = undefined;
  embedder.takeTexts();
  await memory.upkeep();
  expect(embedder.takeTexts()).toEqual(["Login is slow"]);
});

test("upkeep leaves the work to a process that is embedding", async () => {
  const { embedder, home, memory } = await setUp(claude("s1").prompt("The car"));
  onTestFinished(tryLock(join(home.data, "state", "embed.lock")));
  expect((await memory.upkeep()).warnings).toEqual([]);
  expect(embedder.requests).toEqual([]);
});

test("waits for another writer of vectors, while searches and refreshes go on", async () => {
  const { home, memory } = await setUp(claude("s1").prompt("The car"));
  await memory.embed();
  onTestFinished(tryLock(join(home.data, "state", "vectors.lock")));
  home.save(claude("s2").prompt("Login is slow"));
  expect((await memory.refresh()).status).toBe("updated");
  await expect(memory.embed({ signal: AbortSignal.timeout(500) })).rejects.toMatchObject({
    name: "TimeoutError",
  });
  expect((await memory.search("automobile", { mode: "semantic" })).returnedHits).toBe(1);
});

test("`since` leaves older history out, in upkeep too, until an embed without it", async () => {
  const at = (day) => claude(day, { at: day }).prompt(`Asked on ${day}`);
  const { embedder, home, memory } = await setUp(at("2026-01-01"), at("2026-03-01"));
  await memory.embed({ since: "2026-02-01" });
  expect(embedder.takeTexts()).toEqual(["Asked on 2026-03-01"]);
  home.save(at("2026-04-01"));
  await memory.upkeep();
  expect(embedder.takeTexts()).toEqual(["Asked on 2026-04-01"]);
  await memory.embed();
  expect(embedder.takeTexts()).toEqual(["Asked on 2026-01-01"]);
  expect(await memory.embed({ since: "2026-02-01" })).toMatchObject({ removed: 0, total: 3 });
  await expect(memory.embed({ since: "whenever" })).rejects.toThrow("since must be a time");
});

test("`project` leaves other projects out, in upkeep too, and a mistyped name changes nothing", async () => {
  const inFolder = (name, n) => claude(`${name}${n}`, { cwd: `/work/${name}` }).prompt(`${name} ${n}`);
  const { embedder, home, memory } = await setUp(inFolder("shop", 1), inFolder("bank", 1));
  await memory.embed({ project: "shop" });
  expect(embedder.takeTexts()).toEqual(["shop 1"]);
  await expect(memory.embed({ project: "shpo" })).rejects.toThrow("No session is of the project shpo");
  home.save(inFolder("shop", 2), inFolder("bank", 2));
  await memory.upkeep();
  expect(embedder.takeTexts()).toEqual(["shop 2"]);
  expect(await memory.embed({ project: "bank" })).toMatchObject({ embedded: 2, removed: 0, total: 4 });
});

test("a long-lived memory finds what another has embedded since its last search", async () => {
  const { home, memory } = await setUp(claude("s1").prompt("The car"));
  const server = await home.open({ longLived: true });
  const found = async () => (await server.search("automobile", { mode: "semantic" })).returnedHits;
  await memory.upkeep();
  expect(await found()).toBe(1);
  home.save(claude("s2").prompt("Another car"));
  await memory.upkeep();
  expect(await found()).toBe(2);
});

test("resumes after an interruption, newest sessions first", async () => {
  const sessions = ["2026-01-01", "2026-02-01"].map((at) => {
    const session = claude(at, { at });
    for (let turn = 0; turn < 80; turn++) session.prompt(`${at} step ${turn}`);
    return session;
  });
  const { embedder, memory } = await setUp(...sessions);
  const controller = new AbortController();
  await expect(
    memory.embed({ signal: controller.signal, onProgress: () => controller.abort() }),
  ).rejects.toThrow();
  const first = embedder.takeTexts();
  expect(new Set(first.map((text) => text.slice(0, 10)))).toEqual(new Set(["2026-02-01"]));

  const reports = [];
  expect(await memory.embed({ onProgress: (report) => reports.push(report) })).toMatchObject({ total: 160 });
  const all = [...first, ...embedder.takeTexts()];
  expect([all.length, new Set(all).size]).toEqual([160, 160]);
  const left = 160 - first.length;
  expect(reports.at(-1)).toEqual({ phase: "embedding", done: left, total: left });
});

test("sends no secret, in history or in a query, even one whose rule is newer than the archive", async () => {
  const token = `ghp_${"a1B2".repeat(9)}`;
  const { embedder, home } = await setUp(claude("s1").prompt(`Push with ${token} as ACME-123456`));
  home.configure({ embedder: embedder.config, redaction: { patterns: ["ACME-\\d+"] } });
  const memory = await home.open();
  await memory.embed();
  await memory.search(`Where is ${token}`);
  const sent = JSON.stringify(embedder.requests);
  expect(sent).toMatch(/Push with.*Where is/);
  expect(sent).not.toMatch(/a1B2|123456/);
});

test("uses the prefixes, and the key from the variable that config.json names", async () => {
  const { embedder, home } = await setUp(claude("s1").prompt("Hello"));
  home.configure({
    embedder: { ...embedder.config, queryPrefix: "q: ", documentPrefix: "d: ", apiKeyEnv: "KEY" },
  });
  const memory = await home.open({ env: { KEY: "sesame" } });
  await memory.embed();
  await memory.search("Hi");
  expect(embedder.requests[0].headers.authorization).toBe("Bearer sesame");
  expect(embedder.takeTexts()).toEqual(["d: Hello", "q: Hi"]);
  const keyless = await home.open();
  await expect(keyless.embed()).rejects.toThrow(/KEY.*not set/);
  expect((await keyless.search("Hello")).coverage.notices).toEqual([expect.stringMatching(/keyword.*KEY/)]);
});

test.each([
  { name: "model", model: "another", padding: 0 },
  { name: "dimension", model: "synonyms", padding: 3 },
])("a changed $name is noticed before history is sent, and reset mends it", async ({ model, padding }) => {
  const { embedder, home, memory: before } = await setUp(claude("s1").prompt("The car"));
  await before.embed();
  embedder.takeTexts();
  embedder.padding = padding;
  const memory = await home.configure({ embedder: { ...embedder.config, model } }).open();
  await expect(memory.embed()).rejects.toMatchObject({
    code: "vector_store_mismatch",
    message: expect.stringContaining("embed --reset"),
  });
  expect(embedder.takeTexts()).toEqual([]);
  expect(await memory.search("car")).toMatchObject({
    returnedHits: 1,
    coverage: { vectors: false, notices: [expect.stringContaining("embed --reset")] },
  });
  expect(await memory.embed({ reset: true })).toMatchObject({ model, dimensions: 7 + padding, total: 1 });
  expect((await memory.search("automobile")).returnedHits).toBe(1);
});

test("a reset with the endpoint down loses no vector", async () => {
  const { embedder, memory } = await setUp(claude("s1").prompt("The car"));
  await memory.embed();
  embedder.failure = { status: 503, body: { error: { message: "Loading model" } } };
  await expect(memory.embed({ reset: true })).rejects.toThrow(/Loading model/);
  embedder.failure = undefined;
  expect(await memory.embed()).toMatchObject({ embedded: 0, total: 1 });
});

test("without an embedder, embed and semantic mode say how to set one", async () => {
  const memory = await memoryOf(claude("s1").prompt("The car"));
  const refusal = { code: "no_embedder", message: expect.stringContaining("config.json") };
  await expect(memory.embed()).rejects.toMatchObject(refusal);
  await expect(memory.search("car", { mode: "semantic" })).rejects.toMatchObject(refusal);
});

test.each([
  [{ model: "m" }, /embedder\.url is missing/],
  [{ url: "localhost", model: "m" }, /localhost/],
  [{ url: "http://127.0.0.1:1", model: "m", apiKey: "k" }, /unknown key "apiKey"/],
])("the embedder %j is refused, naming the file and the fault", async (embedder, message) => {
  const memory = await temporaryHome().configure({ embedder }).open();
  const error = await memory.embed().catch((thrown) => thrown);
  expect(error).toMatchObject({ code: "invalid_config", message: expect.stringContaining("config.json") });
  expect(error.message).toMatch(message);
});
