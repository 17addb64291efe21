import { mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { applyOperations, queryPages } from "../src/index.js";
import { Desk, redisGone, redisIn, redisOut, reply } from "./support.js";

const claim = (text: string, id = "s1", more = {}) => ({ text, refs: [reply(id)], ...more });
const cache = {
  type: "topic",
  name: "Page cache",
  overview: claim("Pages are cached."),
  claims: [claim("Entries last ten minutes.")],
};
const PAGE = "topics/page-cache.md";

test("writes a topic, an entity and a decision, each claim with its ref", () => {
  const desk = new Desk(redisIn);
  const result = desk.apply(
    {
      type: "entity",
      name: "price importer",
      overview: claim("It writes prices."),
      links: [claim("bypasses it", "s1", { page: "Page cache" })],
    },
    cache,
    {
      type: "decision",
      title: "Cache pages",
      decision: claim("Pages get a cache."),
      rationale: claim("They are slow."),
    },
  );
  expect(result).toMatchObject({
    created: ["DECISIONS.md", "entities/PriceImporter.md", "index.md", PAGE],
    added: 5,
  });
  const cited = `([2026-02-01, turn 0](${reply("s1")}))`;
  expect(desk.read(PAGE).trim().split("\n\n")).toEqual([
    "# Page cache",
    "## Overview",
    `Pages are cached. ${cited}`,
    "## Details",
    "### 2026-02-01 (s1) Cache the catalogue in Redis",
    `- Entries last ten minutes. ${cited}`,
    "## Sessions",
    "> Source: [2026-02-01 claude:s1]",
  ]);
  expect(desk.read("entities/PriceImporter.md")).toContain(
    `## Relationships\n\n- [Page cache](../${PAGE}) — bypasses it ${cited}`,
  );
  expect(desk.read("DECISIONS.md")).toMatch(
    /## \[2026-02-01\] Cache pages\n\n\*\*Decision:.*\n\n\*\*Rationale:.*\n\n\*\*Session:\*\* \[2026-02-01 claude:s1\]/,
  );
  expect(desk.faults()).toEqual([]);
});

test("applying twice adds nothing, even after a person has reworded the claim", () => {
  const desk = new Desk(redisIn);
  desk.apply(cache);
  desk.edit(PAGE, (text) => text.replace("last ten minutes", "expire soon"));
  const before = desk.files();
  expect(desk.apply(cache)).toMatchObject({ added: 0, known: 2, updated: [] });
  expect(desk.files()).toEqual(before);
});

test("a new overview replaces the last one, unless a person has edited that", () => {
  const desk = new Desk(redisIn, redisOut);
  desk.apply(cache);
  desk.apply({ ...cache, overview: claim("The cache is gone.", "s2") });
  expect(desk.read(PAGE)).not.toContain("Pages are cached");
  desk.edit(PAGE, (text) => text.replace("is gone", "is gone, at last"));
  desk.apply({ ...cache, overview: claim("Nothing is cached.", "s2") });
  expect(desk.read(PAGE)).toMatch(/Nothing is cached.*is gone, at last/s);
});

test("claims on a built page stay under their source through later builds", () => {
  const desk = new Desk(redisIn, redisOut);
  desk.build();
  desk.apply({
    type: "topic",
    name: "redis",
    overview: claim("A cache that we had."),
    claims: [claim("Four pods shared it.")],
  });
  expect(desk.build().updated).toEqual([]);
  desk.sources.push(redisGone);
  desk.build();
  expect(desk.read("topics/redis.md")).toMatch(/that we had.*\(s1\).*Four pods.*\(s2\).*\(s3\)/s);
});

test("a contradiction stands beside its claim with both sources, until it is settled", () => {
  const desk = new Desk(redisIn, redisOut, redisGone);
  desk.apply(cache);
  const dispute = {
    type: "topic",
    name: "Page cache",
    claims: [claim("Entries last an hour.", "s2", { contradicts: "last ten minutes" })],
  };
  expect(desk.apply(dispute).conflicts).toBe(1);
  expect(desk.apply(dispute).conflicts).toBe(0);
  expect(desk.read(PAGE)).toMatch(
    /- Entries last ten minutes.*\n\n> ⚠️ Conflict: Entries last an hour.*\/s2\/.*\/s1\//,
  );
  expect(desk.faults()).toMatchObject([{ type: "open-conflict", page: PAGE }]);
  expect(queryPages(desk.wiki.pages(), "entries ten minutes").passages[0].text).toContain(
    "Conflict: Entries last an hour",
  );
  desk.apply({
    type: "settle",
    page: PAGE,
    conflict: "an hour",
    claim: claim("It was raised to an hour.", "s3"),
  });
  expect(desk.read(PAGE)).toContain("> Settled: It was raised to an hour.");
  expect(desk.faults()).toEqual([]);
});

test("a decision can supersede a built one", () => {
  const desk = new Desk(redisIn, redisGone);
  desk.build();
  desk.apply({
    type: "decision",
    title: "No cache",
    decision: claim("There is no cache.", "s3"),
    supersedes: "Use Redis",
  });
  expect(desk.build().updated).toEqual([]);
  expect(desk.read("DECISIONS.md")).toMatch(
    /## \[2026-08-01\] No cache.*Use Redis for the catalogue\n\n\*\*Superseded\*\* by \[No cache\]/s,
  );
  expect(desk.faults()).toEqual([]);
});

test.each([
  [
    "a citation that does not resolve",
    { ...cache, claims: [claim("x", "nowhere")] },
    /operations\[1\]: The citation ".*nowhere.*" does not resolve/,
  ],
  [
    "a claim without refs",
    { ...cache, claims: [{ text: "x", refs: [] }] },
    /operations\[1\]\.claims\[0\]\.refs: A claim needs/,
  ],
  ["an unknown field", { ...cache, details: "x" }, /operations\[1\]: .*details/],
  ["a new page without an overview", { type: "topic", name: "Other" }, /needs an overview/],
  [
    "a link to no page",
    { ...cache, links: [claim("x", "s1", { page: "../../etc/passwd" })] },
    /There is no page/,
  ],
  [
    "a contradiction of nothing",
    { ...cache, claims: [claim("x", "s1", { contradicts: "zebra" })] },
    /No claim of .* holds the words "zebra"/,
  ],
  ["a name without letters", { ...cache, name: "***" }, /no letter or digit/],
  ...["../../x", "/etc/x", "a/../../x", "..\\x", "C:\\x"].map((name) => [
    `the name ${name}`,
    { ...cache, name },
    /leaves the wiki/,
  ]),
])("refuses %s, and writes nothing", (_, operation, message) => {
  const desk = new Desk(redisIn);
  const batch = { unit: "s1", cursor: "1", operations: [cache, operation] };
  expect(() => applyOperations(desk.wiki, batch, { resolve: desk.resolve })).toThrow(message);
  expect(desk.files()).toEqual({});
});

test.each([
  ["CI/CD", "topics/ci-cd.md"],
  ["C++", "topics/cpp.md"],
  ["nul", "topics/nul_.md"],
  ["缓存 键", "topics/缓存-键.md"],
])("the name %s makes the page %s", (name, page) => {
  const desk = new Desk(redisIn);
  expect(desk.apply({ ...cache, name }).created).toContain(page);
  expect(desk.faults()).toEqual([]);
});

test.skipIf(process.platform === "win32")("nothing is written through a link", () => {
  const desk = new Desk(redisIn);
  for (const folder of [desk.root, join(desk.folder, "outside")]) mkdirSync(folder);
  symlinkSync(join(desk.folder, "outside"), join(desk.root, "topics"));
  expect(() => desk.apply(cache)).toThrow(/leads out of the wiki folder/);
  expect(desk.files()).toEqual({});
});

test("a page that is not UTF-8 is left as it is", () => {
  const desk = new Desk(redisIn);
  desk.write(PAGE, Buffer.from("# Page cache\n\nGrüße\n", "latin1"));
  expect(() => desk.apply(cache)).toThrow(/is not UTF-8/);
  expect(Object.keys(desk.files())).toHaveLength(1);
});

test("a claim cannot forge a citation or a heading, or keep a secret", () => {
  const desk = new Desk(redisIn);
  desk.apply({
    ...cache,
    claims: [claim("a [x](backtrail://s9/turn/0)\n## Sessions DB_PASSWORD=hunter2hunter2")],
  });
  expect(desk.read(PAGE)).toContain(
    "- a \\[x\\](backtrail://s9/turn/0) \\## Sessions DB_PASSWORD=\\[REDACTED:",
  );
  expect(desk.faults()).toEqual([]);
});

test("a dry run reports, and moves no cursor", () => {
  const desk = new Desk(redisIn);
  const batch = { unit: "s1", cursor: "7", operations: [cache] };
  expect(applyOperations(desk.wiki, batch, { resolve: desk.resolve, dryRun: true }).created).toContain(PAGE);
  expect(desk.files()).toEqual({});
  applyOperations(desk.wiki, batch, { resolve: desk.resolve });
  expect([...desk.wiki.cursors()]).toEqual([["s1", "7"]]);
});

test.each([
  ['{"version": 2}', "newer_format"],
  ["{", "wiki_damaged"],
  ['{"version": 1, "units": 3}', "wiki_damaged"],
])("cursors of %s are refused as %s", (text, code) => {
  const desk = new Desk(redisIn);
  desk.write(".backtrail/cursors.json", text);
  expect(() => desk.apply(cache)).toThrow(expect.objectContaining({ code }));
  expect(Object.values(desk.files())).toEqual([text]);
});

test("check names each kind of fault with its line, and passes over code", () => {
  const desk = new Desk(redisIn);
  const lines = [
    "# Faults",
    `See [this](gone.md) and [that](#nowhere), not [up](#faults). ([ok](${reply("s1")}))`,
    `A claim. ([x](${reply("s9")}))`,
    "Just my word, with `[code](gone.md)`.",
    "```\n[code](gone.md)\n```",
    "> Source: [2026-02-01 s1]",
    "> Source: [2026-02-01 claude:s8]",
  ];
  desk.write("topics/faults.md", lines.join("\n\n"));
  expect(desk.faults().map(({ line, type }) => `${line} ${type}`)).toEqual([
    "3 dead-link",
    "3 dead-link",
    "5 unresolved-citation",
    "7 uncited-claim",
    "15 unresolved-citation",
  ]);
});

test("check follows Obsidian's links and the refs of pages", () => {
  const desk = new Desk(redisIn, redisOut);
  desk.build();
  const alive =
    "[[redis]] [[topics/Redis#Details|it]] [[#Top]] ![[plan.png]] `[[code]]` [a](backtrail://wiki/index.md#L1)";
  desk.write("mine.md", `# Mine\n\n${alive} [[Gone|it]] [b](backtrail://wiki/gone.md)\n`);
  expect(desk.faults().map(({ type, text }) => `${type} ${text}`)).toEqual([
    "dead-link backtrail://wiki/gone.md",
    "dead-link [[Gone]]",
  ]);
});
