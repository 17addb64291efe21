import { truncateSync } from "node:fs";
import { brotliCompressSync, constants } from "node:zlib";
import { fileIn } from "@backtrail/testing/data-folder";
import { memoryOf, temporaryHome } from "@backtrail/testing/home";
import { runApart } from "@backtrail/testing/processes";
import { placesOf } from "@backtrail/testing/results";
import { claude, jsonl, PROVIDERS } from "@backtrail/testing/transcripts";
import { describe, expect, test } from "vitest";
import { encodeFrame } from "../../archive/src/frames/format.js";

const MIB = 2 ** 20;
const words = (count, spell) =>
  Array.from({ length: count }, (_, n) => spell(`zo${n.toString(26)}x`)).join(" ");

describe("a query", () => {
  const search = async (query) => (await memoryOf(claude("s1").turn("Feed the wombat"))).search(query);

  test.each([
    {
      name: "500 exclusions",
      query: `wombat ${words(500, (w) => `-${w}`)}`,
      kept: 127,
      says: /first 127 exclusions/,
    },
    { name: "500 words", query: `wombat ${words(500, String)} -staging`, kept: 1, says: /first 127 words/ },
    { name: "50 MB", query: `wombat ${"a ".repeat(25e6)}`, kept: 0, says: /query is long/ },
    { name: "short prefixes", query: "w* b* c* g* e* -fg* wombat", kept: 0, says: /first 4 prefixes/ },
    { name: "a very long path", query: `wombat ${"a/".repeat(500)}`, kept: 0, says: /first 128 words/ },
  ])("of $name is cut, with a notice", async ({ query, kept, says }) => {
    const { totalHits, excluded, coverage } = await search(query);
    expect([totalHits, excluded.length, coverage.notices]).toEqual([1, kept, [expect.stringMatching(says)]]);
  });

  test("may hold many single Chinese characters, which are prefixes too", async () => {
    expect((await search("wombat 缓 存 错 误 修 复")).coverage.notices).toEqual([]);
  });
});

test.each(PROVIDERS)(
  "nesting of 100,000 levels in $provider and in an event breaks no method",
  async ({ start }) => {
    const deep = `${'{"a":['.repeat(50_000)}1${"]}".repeat(50_000)}`;
    const session = start("s1").turn("wombat one").prompt("go").run("DEEP", "printed").turn("wombat two");
    const home = temporaryHome()
      .write(
        session.path,
        jsonl(session.records).replace(/(?<=\\?"command\\?":)(\\?)"DEEP\\?"/, (_, escaped) =>
          escaped ? JSON.stringify(deep).slice(1, -1) : deep,
        ),
      )
      .write(
        ".backtrail/events/own.jsonl",
        ['"event_id":"e1",', ""]
          .map((id) => `{${id}"type":"custom_note","summary":"wombat three","more":${deep}}\n`)
          .join(""),
      );
    const memory = await home.refreshed();
    expect(await placesOf(memory, "wombat")).toEqual(expect.arrayContaining(["s1/turn/2/userMessage"]));
    expect((await memory.indexStats()).skipped).toMatchObject({ "invalid-event": 1 });
    const replies = [await memory.events(), await memory.graphSearch("wombat"), await memory.handoff("s1")];
    for (const format of ["md", "html", "json"]) replies.push(await memory.export("s1", { format }));
    expect(JSON.stringify(replies)).toContain("wombat two");
    await memory.forget({ text: "printed" });
    expect(await placesOf(memory, "printed")).toEqual([]);
  },
);

test("an archive frame that unpacks to over 512 MiB is reported, and the rest is readable", async () => {
  const home = temporaryHome(claude("s1").turn("wombat one"), claude("s2").turn("wombat two"));
  await (await home.refreshed()).close();
  const payload = brotliCompressSync(Buffer.alloc(1024 * MIB), {
    params: { [constants.BROTLI_PARAM_QUALITY]: 1 },
  });
  const place = { generation: 0, line: 2, sourceBytes: 100, cursor: { offset: 9999, line: 3, check: "" } };
  const frame = encodeFrame(
    { type: "data", codec: "brotli", modifiedAt: 0, redaction: "1", ...place },
    payload,
  );
  home.remove(".claude").append(fileIn(home.at(".backtrail/archive"), ".bta").slice(home.path.length), frame);
  const { results, peakBytes } = runApart(home, [["indexRebuild"], ["search", "wombat"]]);
  expect(results).toMatchObject([
    { status: "rebuilt" },
    { totalHits: 2, coverage: { skipped: { "damaged-frame": 1 } } },
  ]);
  expect(peakBytes).toBeLessThan(800 * MIB);
});

test.each([
  {
    name: "a backup",
    start: '{"backtrail_backup":1}\n{"name":"a","size":3000000000}\n',
    call: (path) => ["backup", path, { restore: true }],
    says: "is damaged",
  },
  {
    name: "a file that is no backup",
    start: "",
    call: (path) => ["backup", path, { restore: true }],
    says: "is no backup",
  },
  { name: "a file that is no export", start: "", call: (path) => ["importSession", path], says: "export" },
])("$name of 1.5 GB is refused without being held in memory", ({ start, call, says }) => {
  const home = temporaryHome().write("large", start);
  truncateSync(home.at("large"), 1500 * MIB);
  const { results, peakBytes } = runApart(home, [call(home.at("large"))]);
  expect(results[0].message).toContain(says);
  expect(peakBytes).toBeLessThan(300 * MIB);
});
