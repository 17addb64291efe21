import { Home } from "@backtrail/testing/home";
import { textsIn } from "@backtrail/testing/temporary";
import { claude } from "@backtrail/testing/transcripts";
import { afterAll, beforeAll, expect, test } from "vitest";
import { renderDemo } from "../../../cli/demo/render.mjs";
import type { Memory, SearchResult } from "../../src/index.js";
import { contextPassage } from "../../src/read/context/text.js";
import * as schemas from "../../src/schemas.js";
import { HELD_OUT, MORE_TUNING, TUNING } from "./questions.js";

const home = new Home();
const pages = () => textsIn(home.at(".backtrail/wiki"));
const hitsOf = ({ results }) => results.flatMap(({ hits }) => hits);
let memory: Memory;
let withoutWiki: SearchResult;

beforeAll(async () => {
  await renderDemo(home.path);
  memory = await home.refreshed();
  withoutWiki = await memory.search("drop redis");
  schemas.wikiBuildResultSchema.parse(await memory.wikiBuild());
}, 60_000);
afterAll(() => home.dispose());

test("the demo's wiki has few pages, no fault, and changes no byte when it is built again", async () => {
  const before = pages();
  const { pages: listed } = schemas.wikiPagesSchema.parse(await memory.wikiPages());
  expect(listed.map(({ title }) => title)).toEqual(
    expect.arrayContaining(["Retry", "Redis", "shop-api", "billing/retry.py"]),
  );
  expect(listed.length).toBeLessThan(30);
  expect(schemas.wikiCheckResultSchema.parse(await memory.wikiCheck()).faults).toEqual([]);
  expect(await memory.wikiBuild()).toMatchObject({ read: 0 });
  home.remove(".backtrail/state/wiki/notes.db");
  expect(await memory.wikiBuild()).toMatchObject({ read: 53 });
  expect(pages()).toEqual(before);
});

test("exactly the decisions whose events were replaced are marked", async () => {
  const { markdown } = await memory.wikiShow("decisions");
  const events = await memory.events({ type: "decision", limit: 1000 });
  const replaced = events.filter((event) => event.replaced_by).map(({ timestamp }) => timestamp.slice(0, 10));
  expect(replaced).toEqual(["2026-09-09", "2026-05-06", "2026-04-09", "2026-02-03"]);
  expect(markdown.match(/(?<=^## \[)[\d-]+(?=\] .*\n\n\*\*Superseded)/gm)).toEqual(replaced);
});

test("the demo has rules to list, and a failure that came back with its fix", async () => {
  expect(await memory.events({ type: "rule" })).toMatchObject([
    { summary: "Never deploy without `--atomic` again." },
    { summary: "Always build indexes concurrently in migrations." },
  ]);
  expect(Object.values(pages()).join()).toMatch(
    /Required plugins are not installed.*Once fixed by .*envs\/prod init/,
  );
});

test("a quotation's ref opens the turn that says it", async () => {
  const {
    passages: [{ refs }],
  } = await memory.wikiQuery("harbor feed byte order mark");
  expect(JSON.stringify((await memory.context(refs[0])).contentBlocks)).toContain("UTF-8 byte order mark");
});

test.each([
  ["tuning", TUNING],
  ["further tuning", MORE_TUNING],
  ["held-out", HELD_OUT],
])("the %s questions are answered or refused", async (_, { answerable, unanswerable }) => {
  const texts = pages();
  const [missed, answered] = [[], []];
  for (const [question, words] of answerable) {
    const { passages } = schemas.wikiAnswerSchema.parse(await memory.wikiQuery(question, { limit: 3 }));
    if (!passages.some(({ page }) => texts[page]?.includes(words))) missed.push(question);
  }
  for (const question of unanswerable)
    if ((await memory.wikiQuery(question)).answerable) answered.push(question);
  expect(missed.length, missed.join("\n")).toBeLessThanOrEqual(answerable.length / 5);
  expect(answered.length, answered.join("\n")).toBeLessThanOrEqual(1);
});

test("search shows a page below the turn that it cites, and context opens it", async () => {
  const hits = hitsOf(await memory.search("drop redis"));
  const wiki = hits.filter(({ kind }) => kind === "wiki");
  expect(hits).toHaveLength(10);
  expect(wiki.map(({ location }) => location).sort()).toEqual(["wiki/DECISIONS.md"]);
  expect(hits[0].ref).toBe(hitsOf(withoutWiki)[0].ref);
  // As an event, so that a program which knows no wiki can open every hit.
  const opened = schemas.eventContextSchema.parse(await memory.context(wiki[0].ref));
  expect(contextPassage(opened, {}, false).heading).toMatch(/^Wiki page \S+\.md$/);
  const { markdown, line } = opened.event;
  expect(markdown.split("\n")[line - 1]).toMatch(/drop redis/i);
  const shorter = hitsOf(await memory.search("drop redis", { limit: 4 }));
  expect(hits.map(({ ref }) => ref)).toEqual(expect.arrayContaining(shorter.map(({ ref }) => ref)));
});

test.each([
  [{ project: "infra" }, true],
  [{ project: "logslice" }, false],
  [{ provider: "codex" }, false],
  [{ since: "2026-08-01" }, false],
  [{ kind: "reply" }, false],
  [{ branch: "nowhere" }, false],
])("a wiki hit passes the filter %j: %s", async (filter, isFound) => {
  const hits = hitsOf(await memory.search("redis cluster saves", filter));
  expect(hits.some(({ kind }) => kind === "wiki")).toBe(isFound);
});

test("the kind wiki gives only passages", async () => {
  const kinds = hitsOf(await memory.search("retry limit", { kind: "wiki", limit: 6 })).map(
    ({ kind }) => kind,
  );
  expect(kinds).toEqual(Array(6).fill("wiki"));
});

test("after one new session, an update reads only that one", async () => {
  home.save(
    claude("new-session", { cwd: "/home/dev/shop-api", at: "2026-12-20T10:00:00Z" }).turn(
      "Queue?",
      "We decided to keep jobs in Postgres.",
    ),
  );
  await memory.refresh();
  // With the other archives gone, reading one of them would lose its quotations.
  const before = pages();
  home.remove(
    ...Object.keys(textsIn(home.at(".backtrail/archive")))
      .filter((path) => !path.includes("new-session"))
      .map((path) => `.backtrail/archive/${path}`),
  );
  expect(await memory.wikiBuild()).toMatchObject({ read: 1, sources: 54 });
  expect(pages()["DECISIONS.md"]).toContain("## [2026-12-20] Keep jobs in Postgres");
  expect(pages()["DECISIONS.md"].endsWith(before["DECISIONS.md"].replace("# Decisions\n", ""))).toBe(true);
});
