import { withoutRecall } from "@backtrail/schema";
import { readEvents } from "@backtrail/schema/log";
import { memoryOf, temporaryHome } from "@backtrail/testing/home";
import { claude, codex } from "@backtrail/testing/transcripts";
import { describe, expect, test } from "vitest";
import {
  focusSchema,
  investigateResultSchema,
  sessionStartSchema,
  wrapupResultSchema,
} from "../src/schemas.js";

const HYPOTHESIS = {
  cause: "Each line is rounded",
  mechanism: "The errors add up",
  disproof: "A single line is off too",
};
const cwd = "/work/shop";

function worked(id = "s1", setting = {}) {
  return claude(id, { branch: "cents", ...setting })
    .prompt("Round the cart total once")
    .tool("WebFetch", { url: "https://docs.example.com/money" }, "About money")
    .tool("Edit", { file_path: "/work/shop/cart.js" }, "ok")
    .run("git commit -am x", "[cents abc1234] Round once")
    .reply("Rounded once. Refunds are next.");
}

test("a wrap-up or a hypothesis in an excluded project is refused, and leaves nothing", async () => {
  const home = temporaryHome().configure({ exclude: { projects: ["shop"] } });
  const memory = await home.refreshed();
  const refusal = { code: "excluded", message: expect.stringContaining("shop") };
  await expect(memory.wrapup({ cwd, summary: "A private plan" })).rejects.toMatchObject(refusal);
  await expect(memory.investigate("A private bug", { ...HYPOTHESIS, cwd })).rejects.toMatchObject(refusal);
  for await (const event of readEvents({ env: home.env })) expect.unreachable(event.summary);
});

test("a session is not told of commands that only tidied up another", async () => {
  const memory = await memoryOf(worked().turn("/rename Work on the totals").turn("/review the rounding"));
  const { text } = await memory.sessionStart({ cwd, all: true });
  expect(text).toContain("/review the rounding");
  expect(text).not.toContain("/rename");
});

describe("focus", () => {
  test("tells where work stopped, with commits, research, open threads and open investigations", async () => {
    const memory = await memoryOf(
      worked(),
      codex("s2", { cwd: "/work/blog", at: "2026-05-01" }).turn("Something else entirely"),
    );
    await memory.wrapup({ session: "s1", summary: "Totals are right", unresolved: ["Refunds still drift"] });
    await memory.investigate("Refunds are off by a cent", { ...HYPOTHESIS, session: "s1" });
    const focus = focusSchema.parse(await memory.focus("shop"));
    for (const said of [
      "branch cents",
      "Refunds are next",
      "abc1234 Round once",
      "docs.example.com/money",
      "Refunds still drift",
      "off by a cent",
    ]) {
      expect(focus.text).toContain(said);
    }
    expect(focus.text).not.toContain("Something else");
    expect(withoutRecall(focus.text)).toBe("");
    expect(await memory.focus(undefined, { cwd })).toEqual(focus);
    expect(await memory.context(focus.stopped.ref)).toMatchObject({ sessionId: "s1" });
  });

  test("covers the sessions of a folder whichever id their project had", async () => {
    const later = codex("s2", { cwd, at: "2026-05-01" }).turn("Now the refunds, please");
    later.records[0].payload.git = { repository_url: "https://example.com/acme/shop.git" };
    const git = { repository_url: "https://example.com/old/shop.git" };
    const memory = await memoryOf(worked(), later, codex("s3", { cwd }, { git }).turn("Set it up"));
    expect(new Set((await memory.sessions()).map(({ projectId }) => projectId)).size).toBe(3);
    for (const { text } of [
      await memory.focus(undefined, { cwd }),
      await memory.sessionStart({ cwd, all: true }),
    ])
      expect(text).toMatch(/Now the refunds.*abc1234/s);
  });

  test("stays short however much there is", async () => {
    const long = "many words ".repeat(200);
    const session = claude("s1").prompt(long);
    for (let n = 0; n < 9; n++)
      session.run("git commit", `[main abc123${n}] ${long}`).tool("WebSearch", { query: n + long }, "");
    const memory = await memoryOf(session.reply(long));
    await memory.wrapup({
      session: "s1",
      summary: long,
      unresolved: [1, 2, 3, 4, 5, 6].map((n) => n + long),
    });
    expect((await memory.focus("shop")).text.length).toBeLessThan(1750);
  });

  test("can look back to a day, and says when a project has no history", async () => {
    const memory = await memoryOf(worked(), claude("s2", { at: "2026-03-09" }).turn("A later piece of work"));
    expect((await memory.focus("shop", { before: "2026-03-07" })).stopped.sessionId).toBe("s1");
    expect((await memory.focus("nothing")).text).toContain("No history for nothing");
  });
});

describe("wrapup", () => {
  test("shows the calling session's digest, and records only with a summary", async () => {
    const memory = await temporaryHome(worked()).refreshed({
      env: { CLAUDE_CODE_SESSION_ID: "s1", BACKTRAIL_PLAYBOOK_ID: "release" },
    });
    expect(wrapupResultSchema.parse(await memory.wrapup())).toMatchObject({
      digest: { sessionId: "s1", files: ["cart.js"], commits: [{ text: "abc1234 Round once" }] },
      recorded: null,
    });
    await expect(memory.wrapup({ decision: "Use cents" })).rejects.toThrow("summary must be given");
    const { recorded } = await memory.wrapup({
      summary: "Totals are right",
      decision: "Keep integer pangolins",
    });
    expect((await memory.context(recorded)).event).toMatchObject({
      project: "shop",
      salience: 0.9,
      playbook_id: "release",
    });
    expect((await memory.search("pangolins")).results[0].hits[0].ref).toBe(recorded);
  });

  test("a session's later wrap-up replaces its open threads", async () => {
    const memory = await memoryOf(worked());
    await memory.wrapup({ cwd, summary: "Half way", unresolved: ["Refunds", "Taxes"] });
    await memory.wrapup({ cwd, summary: "Nearly there", unresolved: "Taxes" });
    expect((await memory.focus("shop")).openThreads).toMatchObject([{ text: "Taxes" }]);
  });
});

describe("investigate", () => {
  test.each([
    ["cause", undefined],
    ["mechanism", " "],
    ["disproof", "n/a"],
  ])("refuses a hypothesis whose %s is %j", async (field, value) => {
    const memory = await memoryOf(worked());
    await expect(memory.investigate("Totals are off", { ...HYPOTHESIS, [field]: value })).rejects.toThrow(
      `lacks a ${field}`,
    );
    expect(await memory.events({ type: "investigation" })).toEqual([]);
  });

  test("recalls a similar diagnosis with its outcome, and no unrelated one", async () => {
    const memory = await memoryOf(worked());
    const { recorded } = await memory.investigate("Invoice totals are off by a cent", { ...HYPOTHESIS, cwd });
    await memory.investigate("The login page is blank", {
      cause: "旧缓存",
      mechanism: "A stale chunk",
      disproof: "It is blank in a new profile",
      cwd,
    });
    await memory.investigate("", {
      resolve: recorded.id.slice(0, 12),
      outcome: "confirmed",
      evidence: "Rounding once mends it",
    });
    expect(
      investigateResultSchema.parse(await memory.investigate('refund "totals" off by one cent')).similar,
    ).toMatchObject([{ id: recorded.id, outcome: "confirmed", evidence: "Rounding once mends it" }]);
    expect((await memory.investigate()).similar).toMatchObject([{ symptom: "The login page is blank" }]);
    expect((await memory.events({ thread: recorded.id })).map(({ type }) => type)).toEqual([
      "investigation_outcome",
      "investigation",
    ]);
    await expect(memory.investigate("", { resolve: "evt-none", outcome: "refuted" })).rejects.toMatchObject({
      code: "event_not_found",
    });
  });
});

describe("session start", () => {
  const enabled = (sessionStart, ...sessions) => temporaryHome(...sessions).configure({ sessionStart });

  test("is silent until enabled, and in the home directory", async () => {
    const home = temporaryHome(worked());
    const memory = await home.refreshed();
    expect(sessionStartSchema.parse(await memory.sessionStart({ cwd }))).toMatchObject({
      text: "",
      reason: expect.stringContaining("sessionStart.focus"),
    });
    expect((await memory.sessionStart({ cwd, all: true })).parts).toEqual(["focus", "recent"]);
    home.save(worked("s2", { cwd: home.path }));
    await memory.refresh();
    expect((await memory.sessionStart({ cwd: home.path, all: true })).text).toBe("");
  });

  test("gives the last day's items, or else the latest ever, and none that was rewound", async () => {
    const home = enabled({ recent: true, recentItems: 2 }, worked());
    const memory = await home.refreshed();
    expect((await memory.sessionStart({ cwd })).text.match(/^- /gm)).toHaveLength(2);
    const today = claude("s2", { at: Date.now() - 60_000 }).turn("Start on the gift cards");
    const { head } = today;
    today.turn("A wrong turn that was undone").head = head;
    home.save(today.turn("ok"));
    await memory.refresh();
    expect((await memory.sessionStart({ cwd, source: "clear" })).text.match(/^- .*/gm)).toEqual([
      expect.stringContaining("gift cards"),
    ]);
  });

  test("gives the project's rules and latest decisions, each once", async () => {
    const ruled = claude("s1").turn("From now on, never edit the generated client by hand.");
    const home = enabled(
      { rules: true },
      ruled,
      claude("s2", { cwd: "/work/blog" }).turn("Always use pnpm."),
    );
    const memory = await home.refreshed();
    await memory.wrapup({ session: "s1", summary: "Done", decision: "Keep cents, since floats drift" });
    for (const source of ["startup", "compact"]) {
      const { text, parts } = await memory.sessionStart({ cwd, source });
      expect(parts).toEqual(["rules"]);
      expect(text).toMatch(/rules.*2026-03-01 .*generated client.*decisions.*Keep cents/s);
      expect(text).not.toContain("pnpm");
    }
    expect((await memory.sessionStart({ cwd, all: true })).parts).toEqual(["focus", "recent"]);
  });

  test("gives the focus once a day for each project, which a preview does not use up", async () => {
    const memory = await enabled(
      { focus: true },
      worked(),
      claude("s2", { cwd: "/work/blog" }).turn("Write a post on it"),
    ).refreshed();
    const partsAt = async (options) => (await memory.sessionStart(options)).parts;
    expect(await partsAt({ cwd })).toEqual(["focus"]);
    expect(await partsAt({ cwd, deliver: true })).toEqual(["focus"]);
    expect(await partsAt({ cwd, deliver: true })).toEqual([]);
    expect(await partsAt({ cwd: "/work/blog", deliver: true })).toEqual(["focus"]);
  });

  test("after a compaction repeats the user's own words, rules first when they do not all fit", async () => {
    const session = claude("s1")
      .turn("Begin")
      .turn(
        `Some background. ${"More of it. ".repeat(80)}Never touch the migrations. ${"And so on. ".repeat(80)}`,
        "An answer",
      );
    for (let n = 0; n < 60; n++) session.turn(`Step ${n}: ${"carry on with it ".repeat(20)}`);
    const memory = await enabled(
      { instructions: true, recent: true },
      session.compact("A summary"),
    ).refreshed();
    const { text, parts } = await memory.sessionStart({ cwd, source: "compact", session: "s1" });
    expect(parts).toEqual(["instructions"]);
    expect(text).toMatch(/Never touch the migrations[\s\S]*Step 59/);
    expect(text).not.toMatch(/An answer|A summary/);
    expect(text.length).toBeLessThanOrEqual(6000);
    expect(withoutRecall(text)).toBe("");
  });
});

test("focus gives the last answer and what it answers, and no health check as research", async () => {
  const session = worked()
    .turn("ship", "Shipped as **1.2**.")
    .prompt("Now round the refunds too")
    .reply("Checking the server first.")
    .run("curl -s https://shop.example.com/health", "ok");
  const memory = await memoryOf(session);
  const { stopped, research } = await memory.focus("shop");
  expect(stopped).toMatchObject({
    prompt: "Now round the refunds too",
    reply: "Shipped as 1.2.",
    replyTo: "ship",
  });
  expect(research.map(({ text }) => text)).toEqual(["Fetched: https://docs.example.com/money"]);
  expect((await memory.handoff("s1")).sessions[0].lastAnswer.text).toBe("Shipped as **1.2**.");
});

test("looking back, focus does not choose a session for being taken up again later", async () => {
  const memory = await memoryOf(
    claude("early", { at: "2026-03-01T10:00:00Z" })
      .turn("Round the cart total")
      .at("2026-03-09T10:00:00Z")
      .turn("Round the refunds too"),
    claude("late", { at: "2026-03-03T10:00:00Z" }).turn("Speed up the search"),
  );
  expect((await memory.focus("shop", { before: "2026-03-05" })).stopped.sessionId).toBe("late");
});
