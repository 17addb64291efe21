import { readFileSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { appendEvent } from "@backtrail/schema/log";
import { fileIn, filesWith, idsOf, MASK, twoMachines } from "@backtrail/testing/data-folder";
import { temporaryHome } from "@backtrail/testing/home";
import { promptsOf, sessionsWith } from "@backtrail/testing/results";
import { claude, codex, PROVIDERS } from "@backtrail/testing/transcripts";
import { describe, expect, onTestFinished, test, vi } from "vitest";

const OLD = "plumquartz";
const DAY = 86_400_000;
const REQUESTS = [{ before: "2026-04-01" }, { project: "shop" }];
const note = (home, summary: string, fields = {}) =>
  appendEvent({ type: "custom_note", summary, cwd: "/work/shop", ...fields }, { env: home.env });
const notesOf = async (memory) =>
  (await memory.events({ type: "custom_note" })).map(({ summary }) => summary);

async function withFastClock(work: () => Promise<unknown>) {
  onTestFinished(() => void vi.useRealTimers());
  vi.useFakeTimers({ toFake: ["Date"], now: Date.now() + DAY, shouldAdvanceTime: true });
  await work();
  vi.useRealTimers();
}

describe.each(REQUESTS)("after forgetting %j", (request) => {
  test.each(PROVIDERS)("a resumed $provider session keeps only its later turns", async ({ start }) => {
    const session = start("s1").turn(OLD, OLD).run(`echo ${OLD}`, OLD).turn("go on");
    const home = temporaryHome(session);
    const memory = await home.open();
    expect(await memory.forget(request)).toMatchObject({ sessions: [{ sessionId: "s1" }], remaining: [] });
    await memory.indexRebuild();
    expect(await idsOf(memory)).toEqual([]);

    home.save(session.at(Date.now()).turn("walrus"));
    await memory.refresh();
    home.save(session.turn("go on"));
    await memory.refresh();
    expect(await promptsOf(memory, "s1")).toEqual([MASK, MASK, "walrus", "go on"]);
    expect(await sessionsWith(memory, "walrus")).toEqual(["s1"]);
    expect(filesWith(home.data, OLD)).toEqual([]);

    const alone = await temporaryHome(start("s2").turn("walrus").turn("go on")).refreshed();
    const [[resumed], [fresh]] = [await memory.sessions(), await alone.sessions()];
    expect(resumed.tokens.output).toBe(fresh.tokens.output);
  });

  test("what another machine added meanwhile stays, and an old backup brings nothing back", async () => {
    const session = claude("s1").turn(OLD).title(`About ${OLD}`);
    const agent = session.agent("a1").turn(OLD);
    const { a, b, homeA, homeB, shared, syncAll } = await twoMachines([session, agent], [session, agent]);
    for (const home of [homeA, homeB]) home.write(`${session.folder}/tool-results/old.txt`, OLD);
    await syncAll();
    await a.backup(homeA.at("old.backup"));
    homeB.save(session.at(Date.now()).turn("walrus").title(`About ${OLD}`));
    await b.refresh();
    await note(homeB, "today", { session_id: "s1" });
    await a.forget(request);
    await syncAll();
    await a.backup(homeA.at("old.backup"), { restore: true });
    homeB.save(session.turn("heron"));
    await syncAll();

    for (const memory of [a, b]) {
      expect(await promptsOf(memory, "s1")).toEqual([MASK, "walrus", "heron"]);
      expect(await notesOf(memory)).toEqual(["today"]);
      expect(await memory.sync(shared)).toMatchObject({ sent: 0, received: 0, removed: 0 });
    }
    expect([homeA.data, homeB.data, shared].flatMap((folder) => filesWith(folder, OLD))).toEqual([]);
  });

  test.each([claude, codex])("a tombstone of version 1 holds, and lets later turns in", async (start) => {
    const session = start("s1").turn(OLD, OLD);
    const home = temporaryHome(session);
    const memory = await home.open();
    await memory.forget(request);
    const rewrite = (name: string, change) => {
      const file = fileIn(join(home.data, "events"), name);
      writeFileSync(file, `${JSON.stringify(change(JSON.parse(readFileSync(file, "utf8"))))}\n`);
    };
    rewrite("traces.jsonl", ({ held, turnCount, ...trace }) => trace);
    rewrite("tombstones.jsonl", ({ spans, until, events, ...rest }) => ({
      ...rest,
      tombstone_version: 1,
      sessions: ["s1"],
    }));
    await memory.indexRebuild();
    expect(await idsOf(memory)).toEqual([]);
    home.save(session.at(Date.now() + 1000).turn("walrus"));
    await memory.refresh();
    expect(await promptsOf(memory, "s1")).toEqual([MASK, "walrus"]);
    expect(filesWith(home.data, OLD)).toEqual([]);
  });
});

test.each([claude, codex])(
  "a clock that is a day fast takes all that was held, and nothing later",
  async (start) => {
    const session = start("s1", { at: Date.now() + DAY - 60_000 }).turn(OLD);
    const { a, b, homeA, homeB, shared, syncAll } = await twoMachines([session]);
    await withFastClock(async () => {
      await note(homeA, OLD);
      await a.sync(shared);
      await a.forget({ project: "shop" });
      await a.sync(shared);
    });
    homeA.save(session.at(Date.now()).turn("walrus"));
    await note(homeB.save(start("s2", { at: Date.now() }).turn("heron")), "later");
    expect((await b.sync(shared)).warnings).toEqual([expect.stringMatching(/^Kept 1 session.*: s2\./)]);
    await syncAll();
    await b.sync(shared);
    for (const memory of [a, b]) {
      expect([await idsOf(memory), await notesOf(memory)]).toEqual([["s1", "s2"], ["later"]]);
      expect(await promptsOf(memory, "s1")).toEqual([MASK, "walrus"]);
    }
    expect([homeA.data, homeB.data, shared].flatMap((folder) => filesWith(folder, OLD))).toEqual([]);
  },
);

test("a project's session that only another machine holds loses its old turns and no others", async () => {
  const unseen = claude("s2").turn(OLD).at(Date.now()).turn("walrus");
  const { a, b, homeB, syncAll } = await twoMachines([claude("s1").turn(OLD)], [unseen]);
  await b.refresh();
  await a.forget({ project: "shop" });
  await syncAll();
  for (const memory of [a, b]) expect(await promptsOf(memory, "s2")).toEqual([MASK, "walrus"]);
  expect(filesWith(homeB.data, OLD)).toEqual([]);
});

test("a forgotten command is neither the title of a resumed session nor a hit", async () => {
  const session = claude("s1").turn(
    `<command-name>/deploy</command-name><command-args>${OLD}</command-args>`,
  );
  const home = temporaryHome(session);
  const memory = await home.open();
  await memory.forget({ project: "shop" });
  home.save(session.at(Date.now()).turn("walrus"));
  await memory.refresh();
  expect(await memory.sessions()).toMatchObject([{ title: "walrus" }]);
  expect(await sessionsWith(memory, "forgotten")).toEqual([]);
});

test("a second forget takes the later turns, and naming the session takes its future", async () => {
  const session = claude("s1").turn(OLD);
  const home = temporaryHome(session);
  const memory = await home.open();
  await memory.forget({ project: "shop" });
  home.save(session.at(Date.now()).turn("walrus"));
  await memory.forget({ project: "shop" });
  expect(await idsOf(memory)).toEqual([]);
  await memory.forget({ session: "s1" });
  home.save(session.turn("heron"));
  await memory.refresh();
  expect(await idsOf(memory)).toEqual([]);
});

test("a person's claim about a later turn outlives the next forget", async () => {
  const session = claude("session-1").turn(OLD);
  const home = temporaryHome(session, claude("s2", { cwd: "/work/blog" }).turn("other"));
  const memory = await home.open();
  await memory.forget({ project: "shop" });
  home.save(session.at(Date.now()).turn("walrus"));
  await memory.refresh();
  await memory.wikiBuild();
  const claim = (text: string, turn: number) =>
    `- ${text} ([source](backtrail://session-1/turn/${turn}/userMessage))\n`;
  home.write(".backtrail/wiki/topics/mine.md", `# Mine\n\n${claim(OLD, 0)}${claim("Herons stay", 1)}`);
  await memory.forget({ session: "s2" });
  expect(filesWith(home.data, "Herons stay")).toContain(join("wiki", "topics", "mine.md"));
  expect(filesWith(home.data, OLD)).toEqual([]);
});

test("a session that the age limit removed comes back whole when it is resumed", async () => {
  const session = claude("s1", { at: Date.now() - 40 * DAY }).turn("early");
  const home = temporaryHome(session).configure({ archive: { maxAgeDays: 30 } });
  utimesSync(home.at(session.path), 1e9, 1e9);
  const memory = await home.refreshed();
  expect(await idsOf(memory)).toEqual([]);
  home.save(session.at(Date.now()).turn("late"));
  await memory.refresh();
  expect(await promptsOf(memory, "s1")).toEqual(["early", "late"]);
});

test("what is added to a session that was forgotten by name is counted as left out", async () => {
  const session = claude("s1").turn("wombat");
  const home = temporaryHome(session);
  const memory = await home.refreshed();
  await memory.forget({ session: "s1" });
  expect((await memory.search("wombat")).coverage.skipped).toEqual({});
  home.save(session.turn("numbat"));
  await memory.refresh();
  expect(await memory.search("numbat")).toMatchObject({
    totalHits: 0,
    coverage: { skipped: { "forgotten-session": 1 } },
  });
});
