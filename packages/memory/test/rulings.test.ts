import { filesWith } from "@backtrail/testing/data-folder";
import { memoryOf, memoryOfCase, temporaryHome } from "@backtrail/testing/home";
import { file, NEW, OLD, repository } from "@backtrail/testing/repository";
import { claude, codex, PROVIDERS } from "@backtrail/testing/transcripts";
import { expect, test } from "vitest";

const RULE = "Never edit a released migration.";
const DECISION = "We should store prices as integer cents, because floats drift.";
const OPTIONS = "Two options:\n\n1. Poll the warehouse every minute\n2. Receive stock changes by webhook";
const BOTH = { type: "decision,rule" };
const said = async (memory, options = {}) =>
  (await memory.events({ ...BOTH, ...options })).map(({ summary }) => summary);
const hits = async (memory, query, options = {}) =>
  (await memory.search(query, options)).results.flatMap((result) => result.hits);

test.each(PROVIDERS)(
  "$provider: a decision has its reason, its session and a ref that opens it",
  async ({ start }) => {
    const memory = await memoryOf(start("s1").turn("Fix the tests").turn(DECISION));
    const [event, ...others] = await memory.events(BOTH);
    expect(others).toEqual([]);
    expect(event).toMatchObject({
      type: "decision",
      rationale: "because floats drift.",
      session_id: "s1",
      project: "shop",
    });
    expect(event.ref).toContain("/turn/1/userMessage");
    expect(JSON.stringify(await memory.context(event.ref))).toContain(DECISION);
    expect(await memory.context(`backtrail://event/${event.event_id}`)).toMatchObject({
      event: { summary: DECISION },
    });
  },
);

test("a search by type finds the part, and a plain search finds it once", async () => {
  const memory = await memoryOf(
    claude("s1").turn(RULE, "The migration is as it was.").turn("Run the migration"),
  );
  expect(await hits(memory, "migration", { type: "rule" })).toMatchObject([
    { kind: "prompt", eventType: "rule" },
  ]);
  expect(await hits(memory, "migration", { type: "decision" })).toEqual([]);
  expect(await hits(memory, "released")).toHaveLength(1);
  expect(JSON.stringify((await memory.search("migration")).facets)).toMatch(/"rule"\D+1\b/);
});

test("a rule's repeats are folded and counted within its project", async () => {
  const memory = await memoryOf(
    claude("s1").turn(RULE),
    codex("s2", { at: "2026-03-02T10:00:00Z" }).turn("again, never ever edit released migrations!!"),
    claude("s3", { cwd: "/work/blog" }).turn(RULE),
  );
  expect(await memory.events({ type: "rule", project: "shop" })).toMatchObject([
    { session_id: "s2", count: 2 },
  ]);
  expect(await memory.events({ type: "rule", project: "blog" })).toMatchObject([{ count: 1 }]);
  expect(await said(memory, { session: "s1" })).toEqual([RULE]);
});

test("a proposal and the reply that restates it are listed once, with the reason, and both open", async () => {
  const memory = await memoryOf(
    claude("s1")
      .turn(
        "Links leak",
        "I recommend signing download links with a key for each tenant. That limits a leak.",
      )
      .turn("ok do it", "We decided to sign download links per tenant."),
  );
  const events = await memory.events(BOTH);
  expect(events).toMatchObject([{ source: "choice", rationale: "That limits a leak.", count: 2 }]);
  expect(await memory.context(`backtrail://event/${events[0].related_ids[0]}`)).toMatchObject({
    event: { summary: "Sign download links per tenant." },
  });
});

test("a choice that arrives in a later refresh gives what a fresh index gives", async () => {
  const session = claude("s1").turn("How do we sync stock?", OPTIONS);
  const home = temporaryHome(session);
  const memory = await home.refreshed();
  home.save(session.turn("let's try 2"));
  await memory.refresh();
  const events = await memory.events(BOTH);
  expect(events).toMatchObject([{ summary: "Receive stock changes by webhook", source: "choice" }]);
  expect(events[0].ref).toContain("turn/0/assistantMessage");
  expect(events[0].accepted_ref).toContain("turn/1/userMessage");
  expect(await (await home.afresh()).events(BOTH)).toEqual(events);
});

test("a fork repeats none, and keeps its own choice among inherited options", async () => {
  const parent = claude("s1").turn(RULE).turn("How do we sync stock?", OPTIONS);
  const memory = await memoryOf(parent, parent.fork("s2").turn("option 1"));
  expect(await memory.events(BOTH)).toMatchObject([
    { session_id: "s2", summary: "Poll the warehouse every minute" },
    { session_id: "s1", summary: RULE, count: 1 },
  ]);
});

test("nothing comes from a rewound turn, a sub-agent's task, tool output or a skill's text", async () => {
  const session = claude("s1").turn("Look at the schema");
  const { head } = session;
  session.turn(RULE);
  session.head = head;
  session.prompt("Read the notes").run("cat NOTES", DECISION).prompt(RULE, { isMeta: true }).reply("Read.");
  const memory = await memoryOf(session, session.agent("a1").turn(RULE));
  expect(await said(memory)).toEqual([]);
  expect(await hits(memory, "migration", BOTH)).toEqual([]);
});

test("nothing comes from an automated session", async () => {
  const memory = await memoryOf(claude("probe").turn("Reply with exactly READY. Never add any markdown."));
  expect(await memory.sessions()).toMatchObject([{ automated: true }]);
  expect(await said(memory)).toEqual([]);
});

test("a plan is one decision once it is approved, and none when it is rejected", async () => {
  const plan = (heading) => ({ plan: `# ${heading}\n\n## Context\n\nPolling is too slow.` });
  const session = claude("s1")
    .prompt("Plan the stock sync")
    .tool(
      "ExitPlanMode",
      plan("Poll the warehouse every second"),
      "The user doesn't want to proceed with this tool use.",
      { isError: true },
    )
    .tool("ExitPlanMode", plan("Receive stock by webhook"), "User has approved your plan.", {
      toolUseResult: plan("Receive stock by webhook"),
    });
  const memory = await memoryOf(session);
  expect(await memory.events(BOTH)).toMatchObject([
    { summary: "Receive stock by webhook", rationale: "Polling is too slow.", count: 1 },
  ]);
  expect(await hits(memory, "webhook", BOTH)).toHaveLength(1);
  const handedOver = await (await memoryOfCase("plan-handoff")).events({ type: "decision" });
  expect(handedOver.filter(({ source }) => source === "plan")).toMatchObject([{ count: 1 }]);
});

test("a strike takes a rule's repeats with it, and outlives a rebuild", async () => {
  const home = temporaryHome(
    claude("s1").turn(RULE),
    claude("s2", { at: "2026-03-02" }).turn(RULE).turn(DECISION),
  );
  const memory = await home.refreshed();
  const [{ event_id: strike }] = await memory.events({ type: "rule" });
  await memory.log({ strike });
  await memory.log({ type: "rule", summary: "Deploy only on weekdays", project: "shop" });
  await memory.close();
  home.remove(".backtrail/index");
  const rebuilt = await home.refreshed();
  expect(await said(rebuilt, { project: "shop" })).toEqual(["Deploy only on weekdays", DECISION]);
  expect(await hits(rebuilt, "migration", BOTH)).toEqual([]);
  await expect(rebuilt.log({ strike })).rejects.toThrow("struck already");
});

test("a logged rule that was struck is in no list and no search", async () => {
  const memory = await memoryOf();
  const { events } = await memory.log({ type: "rule", summary: "Deploy only on weekdays", project: "shop" });
  await memory.log({ strike: events[0].event_id });
  await memory.refresh();
  expect(await memory.events()).toMatchObject([{ type: "strike" }]);
  expect(await hits(memory, "weekdays")).toEqual([]);
});

test("a decision names what replaced it, whether that was said or logged", async () => {
  const memory = await memoryOf(
    claude("s1")
      .turn("Let's use Redis for the session cache.")
      .turn("Let's use Postgres instead of Redis for the session cache."),
  );
  const [second, first] = await memory.events(BOTH);
  expect(first.replaced_by).toBe(second.event_id);
  const logged = await memory.log({
    replaces: second.event_id,
    summary: "Sessions live in cookies",
    rationale: "No store to run",
  });
  await memory.refresh();
  expect(await memory.events({ ...BOTH, project: "shop" })).toMatchObject([
    { type: "decision", source: "logged", rationale: "No store to run" },
    { replaced_by: logged.events[0].event_id },
    first,
  ]);
});

test("each decision of a wrap-up is an event that can be struck alone", async () => {
  const memory = await memoryOf(claude("s1").turn("Fix the cart"));
  await memory.wrapup({ session: "s1", summary: "Fixed", decision: ["Round half up", "Tax is per line"] });
  const events = await memory.events(BOTH);
  expect(events).toMatchObject([{ summary: "Tax is per line", source: "wrapup" }, { session_id: "s1" }]);
  expect(await hits(memory, "tax", BOTH)).toHaveLength(1);
  await memory.log({ strike: events[0].event_id });
  await memory.refresh();
  expect(await said(memory)).toEqual(["Round half up"]);
});

test("forgetting a session or a text leaves none of its words", async () => {
  const home = temporaryHome(
    claude("s1").turn("Never mention Zanzibar in the logs."),
    claude("s2").turn("Always sign with the Quagga key."),
  );
  const memory = await home.refreshed();
  expect(await said(memory)).toHaveLength(2);
  await memory.forget({ session: "s1", yes: true });
  await memory.forget({ text: "Quagga", yes: true });
  expect((await said(memory)).join()).not.toMatch(/Zanzibar|Quagga/);
  for (const word of ["Zanzibar", "Quagga"]) expect(filesWith(home.data, word)).toEqual([]);
});

test("focus, handoff and the context after a compaction lead with what is in force", async () => {
  const memory = await memoryOf(
    claude("s1").turn(RULE),
    claude("s2", { at: "2026-03-02" })
      .turn("Let's use Redis for the session cache.")
      .turn("Let's use Postgres instead of Redis for the session cache.")
      .compact("Worked on the cache."),
  );
  const compacted = await memory.sessionStart({
    source: "compact",
    session: "s2",
    cwd: "/work/shop",
    all: true,
  });
  for (const [{ text }, rest] of [
    [await memory.focus("shop"), "Stopped"],
    [await memory.handoff("s2"), "First request"],
    [compacted, "What the user wrote"],
  ]) {
    const lead = text.slice(0, text.indexOf(rest));
    expect(lead).toMatch(/released migration.*\n- .*Postgres instead/s);
    expect(lead).not.toMatch(/^- .*use Redis/m);
  }
});

test("a decision has the files of its work, and knows that git undid it", async () => {
  const { home, root, git, commit } = repository();
  const hash = commit(file(NEW), "Use the address");
  git("revert", "--no-edit", "HEAD");
  home.save(
    claude("s1", { cwd: root, at: Date.now() - 10_000 })
      .prompt("Use the loopback address instead of the host name.")
      .tool("Edit", { file_path: `${root}/pool.conf`, old_string: OLD, new_string: NEW }, "ok")
      .run('git commit -am "Use the address"', `[main ${hash.slice(0, 7)}] Use the address`),
  );
  const memory = await home.refreshed({ env: { PATH: process.env.PATH } });
  expect(await memory.events(BOTH)).toMatchObject([
    { files: ["pool.conf"], outcome: { status: "reverted" } },
  ]);
});

test("a decision's work goes on through a go-ahead, and ends at the next request", async () => {
  const { home, root } = repository();
  const edit = (name) => ({ file_path: `${root}/${name}`, old_string: OLD, new_string: NEW });
  home.save(
    claude("s1", { cwd: root })
      .prompt("hm the host name is slow to resolve")
      .reply("Good point. I'll use the loopback address instead of the host name.")
      .prompt("ok go ahead")
      .tool("Edit", edit("pool.conf"), "ok")
      .prompt("Now add a health check.")
      .tool("Edit", edit("health.conf"), "ok"),
  );
  const memory = await home.refreshed({ env: { PATH: process.env.PATH } });
  expect(await memory.events(BOTH)).toMatchObject([
    { files: ["pool.conf"], ref: expect.stringContaining("turn/0/assistantMessage") },
  ]);
});

test("a decision made while planning has the work of the session that was handed the plan", async () => {
  const { home, root } = repository();
  const plan = "# Connect by address\n\n## Context\n\nThe host name is slow.";
  home.save(
    claude("s1", { cwd: root, at: Date.now() - 600_000 })
      .prompt("Use the loopback address instead of the host name.")
      .tool("ExitPlanMode", { plan }, "The user doesn't want to proceed with this tool use.", {
        isError: true,
      }),
  );
  home.save(
    claude("s2", { cwd: root, at: Date.now() - 300_000 })
      .prompt(`Implement the following plan:\n\n${plan}`)
      .tool("Edit", { file_path: `${root}/pool.conf`, old_string: OLD, new_string: NEW }, "ok"),
  );
  const memory = await home.refreshed({ env: { PATH: process.env.PATH } });
  const events = await memory.events(BOTH);
  expect(events.find(({ session_id }) => session_id === "s1")).toMatchObject({ files: ["pool.conf"] });
});

test("a rule keeps its id when another is found before it in the same message", async () => {
  const idIn = async (prompt) => {
    // A message is known by its record and its opening, so both are the same each time.
    const opening = "The export is slow on the staging server.\n\n";
    const memory = await memoryOf(claude("s1").prompt(opening + prompt, { uuid: "the-same-record" }));
    const rules = await memory.events({ type: "rule" });
    return { count: rules.length, id: rules.find(({ summary }) => summary === RULE).event_id };
  };
  const { id } = await idIn(RULE);
  expect(await idIn(`Always run the linter before a commit.\n\n${RULE}`)).toEqual({ count: 2, id });
});
