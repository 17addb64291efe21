import { readFileSync, utimesSync } from "node:fs";
import type { Memory } from "@backtrail/memory";
import { Home, temporaryHome } from "@backtrail/testing/home";
import { find, hitsOf, placesOf, portraitOf } from "@backtrail/testing/results";
import { claude, PROVIDERS } from "@backtrail/testing/transcripts";
import { afterAll, beforeAll, describe, expect, test } from "vitest";

const WORDS = ["aardvark", "bison", "cheetah", "dingo", "egret", "ferret", "gopher", "heron"];
const START = Date.UTC(2026, 0, 1);
const HOUR = 3_600_000;
const LONG_AGO = 1e9;

describe("a history of 20,000 parts that was indexed in 150 steps", () => {
  const home = new Home();
  /** Every text that was written, with all that a filter can ask of it. */
  const said = [];
  let grown: Memory;
  let fresh: Memory;

  let seed = 1;
  function below(limit: number) {
    seed = (seed * 48_271) % 0x7fffffff;
    return seed % limit;
  }
  /** A few words, and one of its own, so that no two texts are folded. */
  function say(facts, start = "") {
    const own = `q${[...String(said.length)].map((digit) => "bcdfghjklm"[digit]).join("")}q`;
    const words = Array.from({ length: 1 + below(4) }, () => WORDS[below(1 + below(WORDS.length))]);
    said.push({ ...facts, own, words, text: words.join(" ") });
    return `${start}${words.join(" ")} ${own}`;
  }
  function addTurn(session, provider: string, time: number) {
    if (provider === "claude") session.branch = below(4) === 0 ? "hotfix" : "main";
    const isFix = below(3) === 0;
    const { id, branch, cwd } = session;
    const facts = (kind, second) => ({ id, provider, branch, cwd, isFix, kind, time: time + second * 1000 });
    // Codex writes a prompt twice, and the second record counts.
    session.at(time).prompt(say(facts("prompt", Number(provider === "codex")), isFix ? "fix the bug: " : ""));
    session.at(time + 10_000).run(say(facts("toolInput", 10)), say(facts("toolResult", 11)));
    session.at(time + 20_000).thinking(say(facts("thinking", 20)));
  }

  beforeAll(async () => {
    const sessions = Array.from({ length: 12 }, (_, n) => {
      const { provider, start } = PROVIDERS[n % 3];
      return { provider, session: start(`s${n}`, { cwd: n % 2 ? "/work/shop" : "/work/blog", at: START }) };
    });
    const log = ".backtrail/events/own.jsonl";
    home.save(...sessions.map(({ session }) => session)).write(log, "");
    grown = await home.open();
    for (let step = 0, time = START; step < 150; step++) {
      const { provider, session } = sessions[below(sessions.length)];
      session.records.length = 0;
      for (let turn = 0; turn < 34; turn++) {
        time += HOUR;
        addTurn(session, provider, time);
      }
      home.append(session.path, session.records);
      if (step % 2 === 0) utimesSync(home.at(session.path), LONG_AGO + step, LONG_AGO + step);
      const summary = say({ kind: "event", cwd: "/work/shop", time: time + 60_000 });
      const timestamp = new Date(time + 60_000).toISOString();
      home.append(log, [{ event_id: `e${step}`, type: "custom_x", project: "shop", timestamp, summary }]);
      await grown.refresh();
    }
    const copy = { env: { BACKTRAIL_HOME: home.at("fresh") } };
    home.write("fresh/events/own.jsonl", readFileSync(home.at(log)));
    fresh = await home.refreshed(copy);
  });
  afterAll(() => home.dispose());

  const has = (word) => (each) => each.words.includes(word);
  const QUERIES = [
    ["aardvark", has("aardvark")],
    ["heron gopher", (each) => has("heron")(each) || has("gopher")(each)],
    ['"bison aardvark" dingo', ({ text }) => text.includes("bison aardvark")],
    ["chee* -bison", (each) => has("cheetah")(each) && !has("bison")(each)],
  ];
  const [since, before] = [START + 1001 * HOUR + 10_000, START + 4500 * HOUR + 11_000];
  const FILTERS = [
    [{}, () => true],
    [{ kind: ["event", "toolResult"] }, ({ kind }) => kind === "event" || kind === "toolResult"],
    [{ provider: "codex" }, ({ provider }) => provider === "codex"],
    [{ project: "shop" }, ({ cwd }) => cwd === "/work/shop"],
    [{ session: "s4" }, ({ id }) => id === "s4"],
    [{ excludeSession: "s4" }, ({ id }) => id !== "s4"],
    [{ branch: "hotfix" }, ({ branch }) => branch === "hotfix"],
    [{ intent: "bug-fixes" }, ({ isFix }) => isFix],
    [{ since, before }, ({ time }) => time >= since && time < before],
    [
      { branch: "main", intent: "bug-fixes", before },
      ({ branch, isFix, time }) => branch === "main" && isFix && time < before,
    ],
  ];

  test.each(FILTERS)("counts what a naive search counts, given %j", async (filter, passes) => {
    for (const [query, matches] of QUERIES) {
      const all = said.filter(matches);
      const expected = all.filter(passes).length;
      const reply = await grown.search(query, filter);
      expect(expected).toBeGreaterThan(10);
      expect([reply.totalHits, reply.coverage.hiddenByFilters], query).toEqual([
        expected,
        all.length - expected,
      ]);
      expect(reply).toEqual(await fresh.search(query, filter));
    }
  });

  test("lists the newest matches first, however many are asked for", async () => {
    const newest = said
      .filter(has("bison"))
      .map(({ time }) => time)
      .sort((a, b) => b - a);
    const reply = await grown.search("bison", { sort: "recent", limit: 700 });
    const times = hitsOf(reply).map(({ timestamp }) => Date.parse(timestamp));
    expect(times.sort((a, b) => b - a)).toEqual(newest.slice(0, 700));
  });

  test("gives every match once when the limit allows", async () => {
    const hits = await find(grown, "ferret", { limit: 100_000 });
    const expected = said.filter(has("ferret")).map(({ own }) => own);
    expect(expected.length).toBeGreaterThan(1000);
    expect(hits.map(({ snippet }) => /\bq\w+q\b/.exec(snippet)[0]).sort()).toEqual(expected.sort());
  });

  test("answers a rare word alike before and after queries that use much memory", async () => {
    const rare = said.at(-2).own;
    const first = await grown.search(rare, { explain: true });
    const long = said.filter((_, n) => n % 170 === 0).map(({ own }) => own);
    expect((await grown.search(long.join(" "))).totalHits).toBe(long.length);
    expect((await grown.search("q*")).totalHits).toBe(said.length);
    expect(await grown.search(rare, { explain: true })).toEqual(first);
  });
});

test.each(PROVIDERS)("a $provider transcript that lay dormant goes on in mid-turn", async ({ start }) => {
  const session = start("s1").turn("aardvark").prompt("bison").run("cheetah", "dingo").reply("egret");
  const records = session.compact("ferret").turn("gopher", "heron").records.splice(0);
  const home = temporaryHome(session);
  const memory = await home.open();
  for (const [n, record] of records.entries()) {
    home.append(session.path, [record]);
    utimesSync(home.at(session.path), LONG_AGO + n, LONG_AGO + n);
    await memory.refresh();
  }
  const queries = [WORDS.join(" ")];
  expect(await placesOf(memory, queries[0])).toHaveLength(WORDS.length);
  expect(await portraitOf(memory, queries)).toEqual(await portraitOf(await home.afresh(), queries));
});

test("output that is saved to a file later is filtered as its turn is", async () => {
  const session = claude("s1").turn("Go");
  const home = temporaryHome();
  const spill = `${session.folder}/tool-results/b1.txt`;
  const preview = `<persisted-output>\nOutput too large. Full output saved to: ${home.at(spill)}\n\nPreview:\nbison\n</persisted-output>`;
  session.branch = "hotfix";
  session.at("2026-03-05").prompt("fix the bug").run("make", preview);
  session.branch = "main";
  const memory = await home.save(session.at("2026-03-09").turn("Go on")).refreshed();
  home.write(spill, "bison aardvark");
  await memory.refresh();
  home.save(session.turn("Again"));
  await memory.refresh();
  const its = { branch: "hotfix", intent: "bug-fixes", since: "2026-03-04", before: "2026-03-07" };
  expect(await find(memory, "aardvark", its)).toHaveLength(1);
  for (const other of [{ branch: "main" }, { since: "2026-03-07" }, { before: "2026-03-04" }])
    expect(await find(memory, "aardvark", other)).toEqual([]);
});
