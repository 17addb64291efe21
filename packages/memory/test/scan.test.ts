import { Home, temporaryHome } from "@backtrail/testing/home";
import { find, placesOf } from "@backtrail/testing/results";
import { claude, codex, copilot } from "@backtrail/testing/transcripts";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
// The built library, since a scan runs on worker threads, which cannot run from source.
import { type Memory, openMemory } from "../dist/index.js";
import { searchResultSchema } from "../src/schemas.js";

async function opened(home, options = {}) {
  const memory = await openMemory({ env: home.env, ...options });
  await memory.refresh();
  return memory;
}

async function memoryOf(home, options = {}) {
  const memory = await opened(home, options);
  onTestFinished(() => memory.close());
  return memory;
}

describe("a scan of three providers and an event", () => {
  const parent = claude("a", { at: "2026-01-01" })
    .turn('Why is "C:\\temp" => naïve?', "Because of ERR_DISK_FULL.")
    .run("grep --color nect log", "recon\x1b[31mnect\x1b[0ming")
    .raw({ type: "hologram", sessionId: "a", beam: { label: "projected quokka" } });
  const home = new Home()
    .save(
      parent,
      parent.fork("fork").turn("Go on"),
      codex("b", { at: "2026-02-01", cwd: "/work/billing" }).turn("It says ERR_TIMED_OUT"),
      copilot("c", { at: "2026-03-01" })
        .prompt("Go")
        .run("make", "first line\nerr_lower_case")
        .reply("Done."),
    )
    .write(".backtrail/events/own.jsonl", [
      { event_id: "e", type: "custom_note", summary: "ERR_NOTED", timestamp: "2026-04-01T00:00:00Z" },
    ]);
  let memory: Memory;
  beforeAll(async () => {
    memory = await opened(home);
  });
  afterAll(async () => {
    await memory.close();
    await home.dispose();
  });
  const owners = async (query, options) => (await find(memory, query, options)).map((hit) => hit.sessionId);

  test.each([
    { name: "the inside of a word", query: "ISK_FU", want: ["a"] },
    { name: "punctuation that JSON escapes", query: '"C:\\temp" =>', want: ["a"] },
    { name: "a letter with its accent", query: "ï", want: ["a"] },
    { name: "a word that a colour code splits", query: "reconnecting", want: ["a"] },
    { name: "a field as it stands in the file", query: '"type":"hologram"', want: ["a"] },
    { name: "nothing for a pattern", query: "ERR_.*", want: [] },
  ])("exact finds $name", async ({ query, want }) => {
    expect(await owners(query, { exact: true })).toEqual(want);
  });

  test.each([
    { name: "each text once, the newest first", query: "ERR_[A-Z_]+", want: [null, "c", "b", "a"] },
    { name: "by case", query: "err_\\w+", options: { caseSensitive: true }, want: ["c"] },
    { name: "any alternative", query: "TIMED|DISK", want: ["b", "a"] },
    { name: "the start of a line", query: "^err_l", want: ["c"] },
    { name: "across lines", query: "line\\nerr", want: ["c"] },
    { name: "after a leading wildcard", query: ".*DISK_FULLY?", want: ["a"] },
    { name: "by Unicode property", query: "na\\p{L}ve", want: ["a"] },
    { name: "in a project", query: "ERR_", options: { project: "billing" }, want: ["b"] },
    { name: "in a kind", query: "ERR_", options: { kind: "toolResult" }, want: ["c"] },
    {
      name: "in a period",
      query: "ERR_",
      options: { since: "2026-01-15", before: "2026-02-15" },
      want: ["b"],
    },
    { name: "what a fork inherited", query: "ERR_", options: { session: "fork" }, want: ["a"] },
    { name: "no more than the limit", query: "ERR_", options: { limit: 2 }, want: [null, "c"] },
  ])("regex finds $name", async ({ query, options, want }) => {
    expect(await owners(query, { regex: true, ...options })).toEqual(want);
  });

  test("finds a record of a type that no adapter knows, once, and its ref opens", async () => {
    expect(await placesOf(memory, "quokka")).toEqual([]);
    const reply = searchResultSchema.parse(await memory.search("quokka", { exact: true }));
    expect(reply.results).toMatchObject([
      { sessionId: "a", hits: [{ kind: "record", snippet: "projected quokka", source: "scan" }] },
    ]);
    expect(JSON.stringify(await memory.context(reply.results[0].hits[0].ref))).toContain("ERR_DISK_FULL");
  });

  test("reports progress up to the whole", async () => {
    const reports = [];
    await memory.search("quokka", { exact: true, onProgress: (report) => reports.push(report) });
    expect(reports.map(({ phase }) => phase)).toEqual(Array(4).fill("scanning"));
    expect(reports[0].done).toBeLessThan(reports[0].total);
    expect(reports.at(-1).done).toBe(reports[0].total);
  });

  test.each([
    { query: "ERR_(", options: { regex: true }, says: /Unterminated group.*exact/ },
    { query: "", options: { exact: true }, says: /not empty/ },
    { query: "a", options: { exact: true, regex: true }, says: /not both/ },
    { query: "a", options: { exact: true, fresh: true }, says: /fresh/ },
    { query: "a", options: { exact: true, mode: "semantic" }, says: /no vectors/ },
  ])("refuses $query with $options", async ({ query, options, says }) => {
    await expect(memory.search(query, options)).rejects.toMatchObject({
      code: "invalid_argument",
      message: expect.stringMatching(says),
    });
  });
});

test("of very many matching records, the newest that pass the filter are shown, and all are counted", async () => {
  const [old, busy] = [claude("old", { at: "2026-01-01" }).turn("Go"), claude("busy").turn("Go")];
  old.raw({ type: "hologram", label: "quokka of old" });
  for (let n = 0; n < 300; n++) busy.raw({ type: "hologram", label: `quokka ${n}` });
  const memory = await memoryOf(temporaryHome(old, busy));
  expect(await memory.search("quokka", { exact: true, limit: 1 })).toMatchObject({
    totalHits: 301,
    results: [{ hits: [{ snippet: "quokka 299" }] }],
    coverage: { estimated: false },
  });
  expect(await memory.search("quokka", { exact: true, before: "2026-02-01" })).toMatchObject({
    totalHits: 1,
    results: [{ sessionId: "old" }],
    coverage: { estimated: false },
  });
});

test.each([{ ephemeral: false }, { ephemeral: true }])("a scan sees no secret (%o)", async (options) => {
  const token = `ghp_${"a1B2".repeat(9)}`;
  const memory = await memoryOf(temporaryHome(claude("s1").turn(`Use ${token} to push`)), options);
  expect(await find(memory, token.slice(4, 20), { exact: true })).toEqual([]);
  expect(await find(memory, "to pus", { exact: true })).toHaveLength(1);
});

describe("a pattern that backtracks without end", () => {
  const history = () => memoryOf(temporaryHome(claude("s1").turn(`${"a".repeat(60)}!`)));

  test("fails with advice", async () => {
    await expect((await history()).search("(a+)+$", { regex: true })).rejects.toMatchObject({
      code: "pattern_too_slow",
    });
  });

  test("can be aborted", async () => {
    const signal = AbortSignal.timeout(500);
    await expect((await history()).search("(a+)+$", { regex: true, signal })).rejects.toMatchObject({
      name: "TimeoutError",
    });
  });
});

test("a record on a damaged line is found as the part that it is", async () => {
  const memory = await memoryOf(temporaryHome().copyCase("torn-line"));
  expect(await find(memory, "pelican table", { exact: true })).toMatchObject([{ kind: "prompt" }]);
});
