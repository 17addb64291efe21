import { temporaryEmbedder } from "@backtrail/testing/embedder";
import { cases } from "@backtrail/testing/fuzz";
import { Home, memoryOf } from "@backtrail/testing/home";
import { hitsOf } from "@backtrail/testing/results";
import { claude, codex, copilot } from "@backtrail/testing/transcripts";
import fc from "fast-check";
import { expect, onTestFinished, test } from "vitest";
// The built library, since a scan may run on worker threads, which cannot run from source.
import { openMemory } from "../dist/index.js";

const LOG = "ledger check failed while the nightly export read every row of the table again at step";
const FILTER_OF_FACET = {
  projects: "project",
  providers: "provider",
  kinds: "kind",
  types: "type",
  shapes: "shape",
  intents: "intent",
};

/** Much of this repeats, within a session and across them. */
const STEPS = {
  ask: (session, n) => session.turn(`Fix the ledger bug ${n}`, `The Ledger is mended ${n % 2}`),
  plan: (session, n) => session.turn(`Write the docs of the journal ${n}`, `${LOG} and so on and on`),
  log: (session, n) => session.run("cat ledger.log", `${LOG} ${n}`),
  commit: (session, n) =>
    session.run(
      "git commit -m ledger && git push",
      `[main abc12${n}0f] ledger\n 1 file changed, 1 insertion(+)`,
    ),
  stray: (session, n) => session.raw({ type: "hologram", label: `ledger ${n % 2}` }),
  compact: (session) => session.compact("All about the ledger"),
};
const history = fc.array(
  fc.record({ name: fc.constantFrom(...Object.keys(STEPS)), pick: fc.nat(3), n: fc.nat(9) }),
  { minLength: 8, maxLength: 30, size: "max" },
);

function homeOf(steps) {
  const sessions = [
    claude("one", { cwd: "/work/shop" }),
    claude("two", { cwd: "/work/bank" }),
    codex("three", { cwd: "/work/shop" }),
    copilot("four", { cwd: "/work/bank" }),
  ].map((session) => session.prompt("Go"));
  for (const [at, { name, pick, n }] of steps.entries())
    STEPS[name](sessions[pick].at(Date.UTC(2026, 2, 29, at * 5)), n);
  const note = { timestamp: "2026-03-30T10:00:00Z", summary: "ledger shipped" };
  return new Home().save(...sessions).write(".backtrail/events/own.jsonl", [
    { ...note, event_id: "e1", type: "custom_deploy", project: "Shop" },
    { ...note, event_id: "e2", type: "custom_deploy_undone", session_id: "two" },
  ]);
}

test("a wiki passage that cites nothing counts as no client's", async () => {
  const home = homeOf([]).write(".backtrail/wiki/topics/glaze.md", "# Pots\n\nThe glaze is green.\n");
  onTestFinished(() => home.dispose());
  const memory = await home.refreshed();
  for (const provider of [undefined, "none"])
    expect((await memory.search("green", { provider })).facets.withoutProvider).toBe(1);
  expect((await memory.search("green", { provider: "claude" })).totalHits).toBe(0);
});

async function pagesOf(search, options) {
  const refs = [];
  for (let offset = 0; offset !== null; ) {
    const page = await search({ ...options, offset });
    refs.push(...hitsOf(page).map(({ ref }) => ref));
    offset = page.nextOffset;
  }
  return refs;
}

test.each([
  { way: "keyword", options: {} },
  { way: "keyword, newest first", options: { sort: "recent" } },
  { way: "keyword, by case", options: { caseSensitive: true } },
  { way: "keyword, with a rewording", options: { also: ["journal"] } },
  { way: "regex", options: { regex: true }, query: "ledge?r" },
  { way: "exact", options: { exact: true } },
  { way: "hybrid", options: { mode: "hybrid" } },
])("by $way, totals, facets and pages agree", async ({ options, query = "ledger" }) => {
  const embedder = options.mode && (await temporaryEmbedder());
  const property = fc.asyncProperty(history, fc.integer({ min: 5, max: 12 }), async (steps, limit) => {
    const home = homeOf(steps).configure(embedder ? { embedder: embedder.config } : {});
    const memory = await openMemory({ env: { ...home.env, TZ: "UTC" } });
    try {
      await memory.refresh();
      if (embedder) await memory.embed();
      const search = (more) => memory.search(query, { ...options, ...more });
      const totalOf = async (filter) => (await search({ ...filter, limit: 1 })).totalHits;
      const all = await search({ limit: Infinity, offset: 0 });
      const { totalHits, facets } = all;
      expect(await search({ limit })).toMatchObject({ totalHits, facets });
      expect(new Set(hitsOf(all).map(({ ref }) => ref)).size).toBe(totalHits);
      expect((await pagesOf(search, { limit })).sort()).toEqual(
        hitsOf(all)
          .map(({ ref }) => ref)
          .sort(),
      );

      const { withoutProvider = 0 } = facets;
      expect(await totalOf({ provider: "none" })).toBe(withoutProvider);
      for (const facet of [facets.kinds, [...facets.providers, { count: withoutProvider }]])
        expect(facet.reduce((sum, { count }) => sum + count, 0)).toBe(totalHits);
      const filters =
        options.exact || options.regex ? FILTER_OF_FACET : { ...FILTER_OF_FACET, sources: "source" };
      for (const [facet, filter] of Object.entries(filters)) {
        for (const { name, count } of facets[facet])
          expect(await totalOf({ [filter]: name }), `${filter} ${name}`).toBe(count);
      }
      for (const { name, count } of facets.time.days.slice(0, 2))
        expect(await totalOf({ since: name, before: Date.parse(name) + 86_400_000 }), name).toBe(count);
      for (const { sessionId: session, totalHits: own } of (await search({ hitsPerSession: 1 })).results)
        if (session) expect(await totalOf({ session }), session).toBe(own);
    } finally {
      await memory.close();
      await home.dispose();
    }
  });
  // Shrinking indexes hundreds of histories, so a failure would show only as a timeout.
  await fc.assert(property, { ...cases(4), endOnFailure: true });
});

test("pages go on past the best 500, with or without a limit for each session", async () => {
  const sessions = [claude("one"), codex("two"), copilot("three")];
  for (let n = 0; n < 390; n++)
    sessions[n % 3].prompt(`ledger ${"word ".repeat(n % 7)}`).run("ls", `${LOG} ${n % 50}`);
  const memory = await memoryOf(...sessions);
  const search = (options) => memory.search("ledger", options);
  expect((await search({ limit: 1 })).facets.providers.map(({ count }) => count)).toEqual([260, 260, 260]);
  const refs = await pagesOf(search, { limit: 170 });
  expect([refs.length, new Set(refs).size]).toEqual([780, 780]);
  const capped = await pagesOf(search, { limit: 7, hitsPerSession: 9 });
  expect([capped.length, new Set(capped).size]).toEqual([27, 27]);
});

test("repeats count as hits, and are listed only for one who pages", async () => {
  const memory = await memoryOf(claude("one").prompt("Go").run("ls", `${LOG} 1`).run("ls", `${LOG} 2`));
  expect(await memory.search("ledger")).toMatchObject({
    totalHits: 2,
    nextOffset: 1,
    results: [{ totalHits: 2, hits: [{ duplicateCount: 1 }] }],
  });
  expect(await memory.search("ledger", { offset: 1 })).toMatchObject({ returnedHits: 1, nextOffset: null });
});
