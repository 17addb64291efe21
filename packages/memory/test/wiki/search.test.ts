import { readdirSync, readFileSync } from "node:fs";
import { temporaryHome, untilFresh } from "@backtrail/testing/home";
import { claude } from "@backtrail/testing/transcripts";
import { expect, test } from "vitest";

const PAGE = ".backtrail/wiki/notes/birds.md";
const TOKEN = `ghp_${"a1B2c3D4e5".repeat(3)}a1B2c3`;

async function withPage(markdown) {
  const home = temporaryHome(
    claude("old-session", { cwd: "/work/zoo", at: "2026-01-05T10:00:00Z" }).turn(
      "Feed the heron?",
      "At noon.",
    ),
    claude("new-session", { cwd: "/work/farm", at: "2026-06-05T20:00:00Z" }).turn(
      "And the hens?",
      "At dawn.",
    ),
  ).write(PAGE, markdown);
  const memory = await home.refreshed();
  const found = async (query, options = {}) =>
    (await memory.search(query, options)).results.flatMap(({ hits }) =>
      hits.flatMap(({ kind, ref }) => (kind === "wiki" ? ref : [])),
    );
  const indexBytes = () =>
    readdirSync(home.at(".backtrail/index"))
      .map((name) => readFileSync(home.at(`.backtrail/index/${name}`), "latin1"))
      .join();
  return { home, memory, found, indexBytes };
}

test("a refresh notices a page that is edited, added or deleted by hand", async () => {
  const { home, memory, found } = await withPage("# Birds\n\nStorks nest high.\n");
  expect((await memory.search("storks")).results).toMatchObject([
    { sessionId: null, title: "Birds", hits: [{ kind: "wiki", location: "wiki/notes/birds.md" }] },
  ]);
  await untilFresh(memory);
  home.write(PAGE, "# Birds\n\nEgrets nest high.\n").write(".backtrail/wiki/more.md", "Egrets wade.\n");
  await memory.refresh();
  expect(await found("storks")).toEqual([]);
  expect((await found("egrets")).sort()).toEqual([
    "backtrail://wiki/more.md#L1",
    "backtrail://wiki/notes/birds.md#L3",
  ]);
  home.remove(".backtrail/wiki");
  await memory.refresh();
  expect(await memory.search("egrets")).toMatchObject({ totalHits: 0, missingWords: [{ word: "egrets" }] });
});

test("a passage passes a filter when any one thing that it cites does", async () => {
  const cites = "([2026-01-05](backtrail://old-session/turn/0); [2026-06-05](backtrail://new-sess/turn/0))";
  const { found } = await withPage(`Storks eat twice ${cites}\n`);
  for (const filter of [{ project: "zoo" }, { project: "farm" }, { since: "2026-06-05T19:00:00Z" }])
    expect(await found("storks", filter)).toHaveLength(1);
  expect(await found("storks", { project: "zoo", since: "2026-06-01" })).toEqual([]);
});

test("a search that leaves passages out does not count them either", async () => {
  const { memory } = await withPage("The heron is grey.\n");
  expect(await memory.search("heron", { sort: "recent" })).toMatchObject({
    totalHits: 1,
    coverage: { hiddenByFilters: 0 },
  });
});

test("words that two pages quote are one hit", async () => {
  const { home, memory, found } = await withPage("Storks nest high.\n");
  home.write(".backtrail/wiki/copy.md", "Storks nest high.\n");
  await memory.refresh();
  expect(await found("storks")).toHaveLength(1);
  expect(await found("storks", { kind: "wiki" })).toHaveLength(1);
});

test("the index keeps no secret of a page, nor text that was forgotten or deleted before a redact", async () => {
  const { home, memory, indexBytes } = await withPage(`Key ${TOKEN}\n\nAsk quokkaxq.\n\nOr wombatxq.\n`);
  expect(indexBytes()).toMatch(/quokkaxq/);
  expect(indexBytes()).not.toContain(TOKEN);
  expect((await memory.forget({ text: "quokkaxq" })).remaining).toEqual([]);
  expect(indexBytes()).not.toMatch(/quokkaxq/);
  await memory.redact();
  expect(indexBytes()).toMatch(/wombatxq/);
  home.write(PAGE, "Nobody.\n").configure({ redaction: { patterns: ["wombat\\w+"] } });
  await memory.redact();
  expect(indexBytes()).not.toMatch(/wombatxq/);
});

test("passages change neither the scores of history nor, by the limit, the total", async () => {
  const claims = Array.from({ length: 12 }, (_, n) => `- Heron ${n}, heron`).join("\n");
  const [bare, built] = [await withPage("# Fish\n"), await withPage(`# Herons\n\n${claims}\n`)];
  const scoresIn = async ({ memory }) =>
    (await memory.search("heron hens")).results.flatMap(({ sessionId, score }) => (sessionId ? score : []));
  expect(await scoresIn(built)).toEqual(await scoresIn(bare));
  const { totalHits, returnedHits } = await built.memory.search("heron", { limit: 50, offset: 0 });
  expect([totalHits, returnedHits, (await built.memory.search("heron", { limit: 2 })).totalHits]).toEqual([
    13, 13, 13,
  ]);
});
