import { memoryOf, temporaryHome } from "@backtrail/testing/home";
import { find, sessionsWith } from "@backtrail/testing/results";
import { claude } from "@backtrail/testing/transcripts";
import { describe, expect, test } from "vitest";

/** In each pair the session that should lose is the newer one, which would win a tie. */
const older = (id = "winner") => claude(id, { at: "2026-03-01T10:00:00Z" });
const newer = (id = "loser") => claude(id, { at: "2026-03-02T10:00:00Z" });
const idle = (session, turns = 3) => {
  for (let turn = 0; turn < turns; turn++) session.turn(`Next step ${turn}`);
  return session;
};
const place = ({ sessionId, location }) => `${sessionId}/${location}`;

describe("of two prompts that match alike, the first is the one", () => {
  test.each([
    {
      name: "whose reply holds the other word",
      part: "turn",
      winner: older().turn("Check the ledger", "A deadlock.").turn("Next").turn("Next").turn("Next"),
      loser: idle(newer().turn("Check the ledger"), 2).turn("Next", "A deadlock."),
    },
    {
      name: "whose neighbour holds the other word",
      part: "neighbours",
      winner: idle(older().turn("Check the ledger").turn("Next", "A deadlock.")),
      loser: idle(newer().turn("Check the ledger")).turn("Next", "A deadlock."),
    },
    {
      name: "whose session holds the other word",
      part: "session",
      winner: idle(older().turn("Check the ledger")).turn("Next", "A deadlock."),
      loser: idle(newer().turn("Check the ledger")).turn("Next", "A mistake."),
    },
    {
      name: "whose words stand together",
      part: "proximity",
      winner: older().turn("Ledger, deadlocks: a b c d e f g h i j"),
      loser: newer().turn("Ledger, a b c d e f g h i j: deadlocks"),
    },
    {
      name: "that has the words as typed",
      part: "exact",
      winner: older().turn("The ledger deadlock"),
      loser: newer().turn("The ledgers deadlocked"),
    },
    {
      name: "that is newer",
      part: "recency",
      winner: newer("winner").turn("Check the ledger"),
      loser: older("loser").turn("Check the ledger"),
    },
  ])("$name", async ({ part, winner, loser }) => {
    const memory = await memoryOf(winner, loser);
    const hits = await find(memory, "ledger deadlock", { explain: true });
    const [first, second] = hits.filter((hit) => hit.location === "turn/0/userMessage");
    expect([first.sessionId, second.sessionId]).toEqual(["winner", "loser"]);
    expect(first.explain[part]).toBeGreaterThan(second.explain[part]);
  });
});

test.each([
  {
    name: "all the words beat one of them repeated",
    query: "ledger deadlock",
    winner: "The ledger had another deadlock overnight",
    loser: "deadlock deadlock deadlock deadlock deadlock",
  },
  {
    name: "the subject beats the words that frame the question",
    query: "remember the problem with the ledger",
    winner: "The ledger was locked",
    loser: "Remember that problem",
  },
  {
    name: "a file beats its namesakes' words, whatever line the trace names",
    query: "src/format.rs:12:6",
    winner: "It panics in format.rs",
    loser: "Line 12 of src has 6 errors",
  },
])("$name", async ({ query, winner, loser }) => {
  const memory = await memoryOf(older().turn(winner), newer().turn(loser));
  expect((await find(memory, query))[0].sessionId).toBe("winner");
});

test("a match from years ago beats a poorer one of today", async () => {
  const memory = await memoryOf(
    claude("winner", { at: "2019-01-01" }).turn("The ledger deadlock is back"),
    newer().turn("The ledger is slow"),
  );
  expect((await find(memory, "ledger deadlock"))[0].sessionId).toBe("winner");
});

describe("a date in the query", () => {
  const history = () =>
    memoryOf(
      ...["2026-02-10", "2026-07-10", "2026-11-10"].map((at) => claude(at, { at }).turn("A flaky test")),
    );

  test.each([
    ["flaky test in February", "2026-12-01", "2026-02-10"],
    ["flaky test over the summer", "2026-12-01", "2026-07-10"],
    ["flaky test last week", "2026-02-18", "2026-02-10"],
    ["flaky test last week", "2026-07-15", "2026-07-10"],
    ["flaky test in 2019", "2026-12-01", "2026-11-10"],
  ])("%s, asked on %s, puts %s first and drops nothing", async (query, now, want) => {
    const hits = await find(await history(), query, { now });
    expect(hits).toHaveLength(3);
    expect(hits[0].sessionId).toBe(want);
  });

  test("is no missing word, and counts towards confidence only if the hit is from then", async () => {
    const memory = await history();
    const now = "2026-12-01";
    expect(await memory.search("flaky in February", { now })).toMatchObject({
      confidence: "strong",
      missingWords: [],
    });
    expect((await memory.search("flaky in April", { now })).confidence).not.toBe("strong");
  });
});

test("a salient event ranks above a routine one", async () => {
  const event = (event_id, salience, day) => ({
    event_id,
    salience,
    type: "custom_note",
    summary: "Rotated the signing key",
    timestamp: `2026-03-0${day}T10:00:00Z`,
  });
  const events = [event("high", 0.9, 1), event("unset", undefined, 2), event("low", 0.2, 3)];
  const memory = await temporaryHome().write(".backtrail/events/own.jsonl", events).refreshed();
  expect((await find(memory, "signing key")).map((hit) => hit.location)).toEqual([
    "event/high",
    "event/unset",
    "event/low",
  ]);
});

test("logging a few commits changes no score of what was said", async () => {
  const home = temporaryHome(
    older().turn("Mend the ledger deadlock", "The ledger takes its locks in order"),
    newer().turn("Why the deadlock at night?", "The export holds the ledger"),
  );
  const memory = await home.refreshed();
  const scores = async () =>
    (await find(memory, "ledger deadlock")).filter(({ kind }) => kind !== "event").map(({ score }) => score);
  const before = await scores();
  expect(before).toHaveLength(4);
  const summary = `ledger ${"tidy the files ".repeat(30)}`;
  const commit = (event_id) => ({ event_id, type: "git_commit", timestamp: "2020-01-01T00:00:00Z", summary });
  home.write(".backtrail/events/own.jsonl", ["a", "b", "c"].map(commit));
  await memory.refresh();
  expect((await memory.search("tidy")).totalHits).toBe(3);
  expect(await scores()).toEqual(before);
});

test("explain gives parts that add up to the score, and changes no score", async () => {
  const session = older()
    .prompt("Fix the ledger deadlock")
    .run("grep ledger", "deadlock")
    .reply("Ledger fixed");
  const memory = await memoryOf(session.turn("Another deadlock?"));
  const options = { now: "2026-03-02" };
  const explained = await find(memory, "ledger deadlock yesterday", { ...options, explain: true });
  expect(explained).toHaveLength(5);
  for (const { score, explain } of explained)
    expect(Object.values(explain).reduce((a, b) => a + b)).toBeCloseTo(score, 4);
  expect(await find(memory, "ledger deadlock yesterday", options)).toEqual(
    explained.map(({ explain: _, ...hit }) => hit),
  );
});

test("sort recent takes the newest matches, however many rank above them", async () => {
  const busy = older("busy");
  for (let turn = 0; turn < 600; turn++) busy.prompt("ledger deadlock");
  const memory = await memoryOf(busy, newer("late").turn("Was the ledger fine?", "The ledger was fine."));
  const { results } = await memory.search("ledger deadlock", { sort: "recent", limit: 3 });
  expect(results.flatMap(({ sessionId, hits }) => hits.map((hit) => place({ sessionId, ...hit })))).toEqual([
    "late/turn/0/assistantMessage",
    "late/turn/0/userMessage",
    "busy/turn/599/userMessage",
  ]);
});

describe("a word that is written as one", () => {
  test.each([
    { name: "occurs nowhere", others: [] },
    { name: "is an identifier elsewhere", others: [newer("code").turn("class AuthProvider")] },
  ])("finds its two words, when it $name", async ({ others }) => {
    const memory = await memoryOf(
      older("prose").turn("Swap the auth provider"),
      newer("apart").turn("The provider of auth"),
      ...others,
    );
    expect(await sessionsWith(memory, "authprovider")).toEqual([...others.map(({ id }) => id), "prose"]);
    expect((await memory.search("authprovider")).missingWords).toEqual([]);
  });
});

describe("near-identical hits", () => {
  const log = (pid) =>
    `worker ${pid} failed: the ledger table is locked by another writer, so this batch will be retried later`;

  test("are shown once, at the first time, and the others are named", async () => {
    const memory = await memoryOf(
      older("s1").prompt("Go").run("cat log", log(41)).turn("Again").run("cat log", log(97)),
    );
    const reply = await memory.search("ledger");
    expect([reply.totalHits, reply.returnedHits]).toEqual([2, 1]);
    expect(reply.results[0].hits).toMatchObject([
      { snippet: log(41), duplicates: [expect.stringContaining("s1/turn/1/")] },
    ]);
  });

  test.each([
    { name: "where they first appeared", query: "ledger", options: {}, want: "first" },
    {
      name: "in the session that fits the query better",
      query: "ledger refunds",
      options: {},
      want: "again",
    },
    {
      name: "at the last time, when sorted by time",
      query: "ledger",
      options: { sort: "recent" },
      want: "again",
    },
  ])("in two sessions are shown $name", async ({ query, options, want }) => {
    const memory = await memoryOf(
      older("first").prompt("Check exports").run("cat log", log(41)),
      newer("again").prompt("Check refunds").run("cat log", log(97)),
    );
    const hits = await find(memory, query, { kind: "toolResult", ...options });
    expect(hits.map((hit) => hit.sessionId)).toEqual([want]);
  });

  test("stay apart when the query asks for the number in which they differ", async () => {
    const memory = await memoryOf(
      older("s1").prompt("Go").run("cat log", log(41)).turn("Again").run("cat log", log(97)),
    );
    expect((await find(memory, "worker 97")).map((hit) => hit.snippet)).toEqual([log(97), log(41)]);
  });

  test("do not include talk that differs in a number", async () => {
    const decision = (limit) =>
      `After looking at the failures of the last week we should set the ledger limit to ${limit} for every worker that we run in production`;
    const memory = await memoryOf(older().turn(decision(3)), newer().turn(decision(5)));
    expect(await find(memory, "ledger")).toHaveLength(2);
  });

  test("count as hits, whatever the limit", async () => {
    const session = older("s1").prompt("Go").run("cat log", log(1)).turn("Again").run("cat log", log(2));
    for (let i = 0; i < 12; i++) session.turn(`ledger ${"note ".repeat(i + 1)}`);
    const memory = await memoryOf(session);
    const counts = async (limit) => {
      const { totalHits, coverage } = await memory.search("ledger table locked", { limit });
      return [totalHits, coverage.estimated];
    };
    expect(await counts(2)).toEqual([14, false]);
    expect(await counts(100)).toEqual([14, false]);
  });

  test("do not include a short remark made in two sessions", async () => {
    const memory = await memoryOf(older().turn("Check the ledger"), newer().turn("Check the ledger"));
    expect(await find(memory, "ledger")).toHaveLength(2);
  });
});

test.each([
  {
    name: "a text with a synonym beats one without",
    query: "upload folder quota",
    winner: "The upload directory quota",
    loser: "The upload spinner quota",
  },
  {
    name: "a negation beats the word alone, however often",
    query: "do not stash",
    winner: "Commit the work first, and please don't stash anything",
    loser: "Stash it, then stash the rest",
  },
  {
    name: "words as typed beat an identifier that is made of them",
    query: "auth provider",
    winner: "Which auth provider should we choose for the shop?",
    loser: "AuthProvider wraps authProvider in useAuthProvider",
  },
  {
    name: "words in one passage beat the same words far apart",
    query: "ledger night deadlock",
    winner: `ledger ${"a ".repeat(10)} night ${"a ".repeat(10)} deadlock ${"a ".repeat(80)}`,
    loser: `ledger ${"a ".repeat(50)} night ${"a ".repeat(50)} deadlock`,
  },
])("$name", async ({ query, winner, loser }) => {
  const memory = await memoryOf(older().turn(winner), newer().turn(loser));
  expect((await find(memory, query)).map(({ sessionId }) => sessionId)).toEqual(["winner", "loser"]);
});

test("the project of the current folder comes first among equals", async () => {
  const memory = await memoryOf(
    claude("winner", { at: "2026-03-01T10:00:00Z", cwd: process.cwd() }).turn("Check the ledger"),
    newer().turn("Check the ledger"),
  );
  const [first] = await find(memory, "ledger", { explain: true });
  expect(first).toMatchObject({ sessionId: "winner", explain: { project: expect.any(Number) } });
  expect(Object.values(first.explain ?? {}).reduce((sum, part) => sum + part)).toBeCloseTo(first.score, 4);
});

test("no session takes half of the first ten hits while others have some, and none is lost", async () => {
  const busy = older("busy");
  for (const name of "abcdefghijkl") busy.turn(`Ledger ledger ${name}`);
  const others = [..."uvwxyz"].map((name) => newer(name).turn(`Check the ledger of ${name}`));
  const memory = await memoryOf(busy, ...others);
  const ofBusy = async (options?) =>
    (await find(memory, "ledger", options)).filter(({ sessionId }) => sessionId === "busy").length;
  expect(await ofBusy({ limit: 10 })).toBe(4);
  expect(await ofBusy({ limit: 10, hitsPerSession: 8 })).toBe(8);
  expect(await ofBusy({ limit: 100 })).toBe(12);
});
