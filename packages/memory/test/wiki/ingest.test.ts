import { existsSync, readFileSync, renameSync } from "node:fs";
import { temporaryHome } from "@backtrail/testing/home";
import { textsIn } from "@backtrail/testing/temporary";
import { claude, codex, copilot } from "@backtrail/testing/transcripts";
import { describe, expect, test } from "vitest";
import { loadSettings } from "../../src/core/settings.js";
import { Workspace } from "../../src/core/workspace.js";
import { cleanWiki } from "../../src/features/wiki/forget.js";
import * as schemas from "../../src/schemas.js";

const queue = (id = "aaaaaaaa-1", setting = {}) =>
  claude(id, setting).turn("Which queue?", "We decided to keep jobs in Postgres.");
const unitsOf = async (memory, options = {}) =>
  schemas.wikiPendingSchema.parse(await memory.wikiPending(options)).units.map(({ unit }) => unit);
const pageOf = (home, page: string) => readFileSync(home.at(`.backtrail/wiki/${page}`), "utf8");

/** Records the last entry of a unit's digest as a claim. */
async function ingest(memory, unit: string) {
  const { cursor, entries } = schemas.wikiDigestSchema.parse(await memory.wikiRead(unit));
  const claim = { text: entries.at(-1).text, refs: [entries.at(-1).shortRef] };
  const operations = [
    { type: "topic", name: "Jobs", overview: { ...claim, text: "On jobs." }, claims: [claim] },
  ];
  return schemas.wikiApplyResultSchema.parse(await memory.wikiApply({ unit, cursor, operations }));
}

test("sessions of every provider are ingested from the archive, with refs that last", async () => {
  const home = temporaryHome(
    queue(),
    codex("bbbbbbbb-2").turn("Retry?", "Jobs retry twice."),
    copilot("cccccccc-3").turn("When?", "Jobs run hourly."),
  );
  const memory = await home.refreshed();
  home.remove(".claude", ".codex", ".copilot");
  await memory.refresh();
  for (const unit of await unitsOf(memory)) await ingest(memory, unit);
  expect(await unitsOf(memory)).toEqual([]);
  expect(
    pageOf(home, "topics/jobs.md")
      .match(/(?<=Source: \[2026-03-01 )\w+/g)
      .sort(),
  ).toEqual(["claude", "codex", "copilot"]);
  expect(pageOf(home, "topics/jobs.md")).toContain("(backtrail://aaaaaaaa-1/turn/0/assistantMessage#uuid-");
  await memory.indexRebuild();
  expect((await memory.wikiCheck()).faults).toEqual([]);
});

test("a resumed session offers only its new turns, and keeps its key", async () => {
  const session = queue();
  const home = temporaryHome(session);
  const memory = await home.refreshed();
  await ingest(memory, session.id);
  home.save(session.at("2026-03-09T10:00:00Z").turn("And failures?", "Failed jobs stay for a week."));
  await memory.refresh();
  expect((await memory.wikiPending()).units).toMatchObject([{ fromTurn: 1, turns: 1, date: "2026-03-01" }]);
  expect((await memory.wikiRead(session.id)).entries.map(({ text }) => text)).toEqual([
    "And failures?",
    "Failed jobs stay for a week.",
  ]);
  await ingest(memory, session.id);
  expect(pageOf(home, "topics/jobs.md").match(/^> Source/gm)).toHaveLength(1);
  expect((await memory.wikiRead(session.id, { all: true })).entries).toHaveLength(4);
});

test("what is said between reading and applying stays pending, and a cursor neither goes back nor runs ahead", async () => {
  const session = claude("aaaaaaaa-1").prompt("Which queue?");
  const home = temporaryHome(session);
  const memory = await home.refreshed();
  const early = { unit: session.id, cursor: (await memory.wikiRead(session.id)).cursor, operations: [] };
  home.save(session.reply("Postgres."));
  await memory.refresh();
  await memory.wikiApply(early);
  expect(await unitsOf(memory)).toEqual([session.id]);
  await ingest(memory, session.id);
  await memory.wikiApply(early);
  expect(await unitsOf(memory)).toEqual([]);
  await expect(memory.wikiApply({ ...early, cursor: "9.1" })).rejects.toThrow(/"9.1" is no cursor/);
});

test("a long session is paged to its last word, and can be applied page by page", async () => {
  const session = claude("aaaaaaaa-1");
  for (let turn = 0; turn < 8; turn++) session.turn(`Step ${turn}`, "word ".repeat(1500));
  const memory = await temporaryHome(
    session.turn("So?", `${"long ".repeat(9000)}The conclusion.`),
  ).refreshed();
  const { pages, cursor } = await memory.wikiRead(session.id);
  expect((await memory.wikiRead(session.id, { page: pages })).entries.at(-1).text).toMatch(
    /The conclusion\.$/,
  );
  await expect(memory.wikiRead(session.id, { page: pages + 1 })).rejects.toThrow(`from 1 to ${pages}`);
  await memory.wikiApply({ unit: session.id, cursor, operations: [] });
  expect((await memory.wikiRead(session.id)).entries[0].text).toBe("Step 2");
});

test("a fork offers only its own turns, and a turn that only asks the wiki offers nothing", async () => {
  const parent = queue();
  const asking = claude("dddddddd-4")
    .prompt("Ask the wiki")
    .tool("mcp__backtrail__wiki_query", {}, "...")
    .reply("We decided to keep jobs in Redis.");
  const memory = await temporaryHome(
    parent,
    parent.fork("bbbbbbbb-2").turn("Or Kafka?", "No."),
    asking,
  ).refreshed();
  expect((await memory.wikiPending()).units).toMatchObject([
    { fromTurn: 0, turns: 1 },
    { fromTurn: 1, turns: 1 },
  ]);
  await memory.wikiBuild();
  expect((await memory.wikiShow("decisions")).markdown.match(/^## .*/gm)).toEqual([
    "## [2026-03-01] Keep jobs in Postgres",
  ]);
});

test.each([
  "backtrail://aaaaaaaa-1",
  "backtrail://aaaaaaaa-1/turn/5",
  "backtrail://aaaaaaaa-1/turn/0/thinking",
  "backtrail://aaaaaaaa-1/turn/0/assistantMessage#invented",
  "backtrail://event/none",
  "file:///nowhere.md",
  "aaaaaaaa-1",
  "https://example.com",
])("the citation %s is refused", async (ref) => {
  const memory = await temporaryHome(queue()).refreshed();
  const operations = [{ type: "topic", name: "Jobs", overview: { text: "x", refs: [ref] } }];
  await expect(memory.wikiApply({ operations })).rejects.toThrow("does not resolve");
});

test("globs, a session and a time narrow what is pending", async () => {
  const home = temporaryHome();
  home.save(
    queue("aaaaaaaa-1", { cwd: home.at("work/shop") }),
    queue("bbbbbbbb-2", { cwd: home.at("work/secret") }),
    queue("cccccccc-3", { cwd: "/elsewhere" }),
    queue("dddddddd-4", { cwd: home.at("work/blog"), at: "2026-06-01T10:00:00Z" }),
  );
  const memory = await home
    .configure({ wiki: { include: ["~/work/**"], exclude: ["**/secret/**"] } })
    .refreshed();
  expect(await unitsOf(memory)).toEqual(["aaaaaaaa-1", "dddddddd-4"]);
  expect(await unitsOf(memory, { since: "2026-05-01" })).toEqual(["dddddddd-4"]);
  expect(await unitsOf(memory, { session: "bbbb" })).toEqual(["bbbbbbbb-2"]);
});

test.each([
  [{ exclude: "x" }, '"wiki.exclude"'],
  [{ source: [] }, "source"],
  [{ sources: [{ kind: "pdf", root: "x" }] }, '"wiki.sources[0].kind"'],
  [{ sources: [{ kind: "session-docs", root: "x", dirPattern: "(" }] }, "regular expression"],
])("the settings %j are refused", async (wiki, named) => {
  const memory = await temporaryHome().configure({ wiki }).open();
  await expect(memory.wikiBuild()).rejects.toMatchObject({
    code: "invalid_config",
    message: expect.stringContaining(named),
  });
});

test("configured notes are built from, ingested, and offered again after an edit", async () => {
  const note = "docs/2026-03-04-jobs/NOTES.md";
  const home = temporaryHome().write(
    note,
    "# Jobs\n\n## Decisions\n\n- Run jobs hourly, with DB_PASSWORD=hunter2hunter2\n",
  );
  const memory = await home
    .configure({ wiki: { sources: [{ kind: "session-docs", root: "~/docs" }] } })
    .refreshed();
  await memory.wikiBuild();
  expect(pageOf(home, "DECISIONS.md")).toContain("**Session:** [2026-03-04 session-docs:jobs]");
  const [unit] = await unitsOf(memory);
  const { cursor } = await memory.wikiRead(unit);
  await ingest(memory, unit);
  expect(await unitsOf(memory)).toEqual([]);
  expect((await memory.wikiCheck()).faults).toEqual([]);
  expect(JSON.stringify([textsIn(home.data), await memory.wikiRead(unit, { all: true })])).not.toContain(
    "hunter2",
  );
  home.append(note, "\nMore.\n");
  expect(await unitsOf(memory)).toEqual([unit]);
  await expect(memory.wikiApply({ unit, cursor, operations: [] })).rejects.toThrow(
    "has changed since it was read",
  );
  renameSync(home.at("docs"), home.at("unmounted"));
  expect(await memory.wikiBuild()).toMatchObject({
    removed: [],
    updated: [],
    warnings: [expect.stringContaining("does not exist")],
  });
});

test("wrap-ups and investigations join the decision log", async () => {
  const own = { session_id: "aaaaaaaa-1", project: "shop", timestamp: "2026-03-01T11:00:00Z" };
  const home = temporaryHome(queue()).write(".backtrail/events/log.jsonl", [
    {
      ...own,
      event_id: "w",
      type: "milestone_session_wrapup",
      decisions: ["Keep jobs in Postgres", "Retry failed jobs twice"],
      unresolved: ["Who is paged?"],
    },
    {
      event_id: "i",
      timestamp: "2026-03-02T11:00:00Z",
      type: "investigation",
      symptom: "Jobs run twice",
      hypothesis: "The lock expires early",
    },
    {
      event_id: "o",
      timestamp: "2026-03-03T11:00:00Z",
      type: "investigation_outcome",
      resolves: "i",
      outcome: "refuted",
      evidence: "It held",
    },
  ]);
  const memory = await home.refreshed();
  await memory.wikiBuild();
  expect(pageOf(home, "DECISIONS.md").match(/^## .*/gm)).toEqual([
    "## [2026-03-02] Refuted diagnosis: Jobs run twice",
    "## [2026-03-01] Retry failed jobs twice",
    "## [2026-03-01] Keep jobs in Postgres",
  ]);
  expect(pageOf(home, "DECISIONS.md")).toContain(
    "**Outcome:** refuted: It held ([2026-03-03, outcome](backtrail://event/o))",
  );
  expect(pageOf(home, "entities/Shop.md")).toMatch(/## Left open\n\n- .*Who is paged\?/);
  expect((await memory.wikiCheck()).faults).toEqual([]);
});

test("the upkeep keeps a wiki current, and never starts one", async () => {
  const home = temporaryHome(queue());
  const memory = await home.open();
  await memory.upkeep();
  expect(existsSync(home.at(".backtrail/wiki"))).toBe(false);
  await memory.wikiBuild();
  home.save(claude("bbbbbbbb-2").turn("Mail?", "We decided to send mail through a relay."));
  await memory.upkeep();
  expect(pageOf(home, "DECISIONS.md")).toContain("Send mail through a relay");
});

test("a wiki that cannot be read costs a search only its pages", async () => {
  const home = temporaryHome(queue());
  const memory = await home.refreshed();
  await memory.wikiBuild();
  home.write(".backtrail/state/wiki/journal.json", "{");
  await memory.refresh();
  const { returnedHits, coverage } = await memory.search("postgres");
  expect(returnedHits).toBe(1);
  expect(coverage.notices).toEqual([expect.stringMatching(/wiki was not searched.*journal.json is damaged/)]);
  await expect(memory.search("postgres", { kind: "wiki" })).rejects.toMatchObject({ code: "wiki_damaged" });
  home.remove(".backtrail/state/wiki/journal.json");
  await memory.refresh();
  expect(await memory.search("postgres")).toMatchObject({ returnedHits: 2, coverage: { notices: [] } });
});

test("an ephemeral memory has a wiki, and writes none", async () => {
  const home = temporaryHome(queue());
  const memory = await home.refreshed({ ephemeral: true });
  expect((await memory.wikiQuery("do we keep jobs in Postgres?")).sources).toContain("DECISIONS.md");
  await expect(memory.wikiShow("../config.json")).rejects.toMatchObject({ code: "page_not_found" });
  expect(existsSync(home.data)).toBe(false);
});

test("forgetting a session takes its claims, notes and cursor, with no index", async () => {
  const home = temporaryHome(
    queue(),
    claude("bbbbbbbb-2").turn("Mail?", "We decided to send mail through a relay."),
  );
  const memory = await home.refreshed();
  await memory.wikiBuild();
  await ingest(memory, "aaaaaaaa-1");
  await memory.close();
  home.remove(".backtrail/index");
  const removal = { sessionIds: new Set(["aaaaaaaa-1"]), eventIds: new Set<string>(), mask: String };
  const pages = await cleanWiki(new Workspace(await loadSettings(home.env), false), removal, false);
  expect(pages).toContain("wiki/topics/jobs.md");
  const left = JSON.stringify([
    textsIn(home.at(".backtrail/wiki")),
    textsIn(home.at(".backtrail/state/wiki")),
  ]);
  expect(left).not.toMatch(/postgres|aaaaaaaa|jobs/i);
  expect(left).toContain("through a relay");
});

test("SCHEMA.md replaces the instructions, and is no page", async () => {
  const memory = await temporaryHome().write(".backtrail/wiki/SCHEMA.md", "Write in French.\n").open();
  expect(schemas.wikiInstructionsSchema.parse(await memory.wikiInstructions())).toMatchObject({
    instructions: "Write in French.",
    isCustom: true,
  });
  expect((await memory.wikiPages()).pages).toEqual([]);
});

describe("import ephemeris", () => {
  const TOPIC =
    "# Job Queue\n\n## Overview\n\nJobs wait in a table.\n\n## Sessions\n\n> Source: [2026-03-01 native-transcript:aaaaaaaa-1]\n> Source: [2026-03-04 jobs]\n";
  const done = { last_seen_mtime: 4e9, last_run_id: "0123456789ab" };
  const homeWithEphemeris = () =>
    temporaryHome(queue())
      .write("docs/2026-03-04-jobs/NOTES.md", "Done before.")
      .write("docs/2026-03-05-mail/NOTES.md", "Only marked.")
      .write("old/topics/job-queue.md", TOPIC)
      .write(
        "old/DECISIONS.md",
        "# Decisions\n\n## [2026-02-01] Use cron\n**Decision:** Cron runs it.\n**Session:** > Source: [2026-03-04 session-docs:jobs]\n\n---\n",
      )
      .write(".claude/ephemeris/schema.md", "Be brief.")
      .write(".claude/ephemeris/cursor.json", {
        sources: {
          claude: { "aaaaaaaa-1": done },
          docs: { jobs: done, mail: { ...done, last_run_id: "backfill" } },
        },
      })
      .write(".claude/ephemeris/config.json", {
        wiki_root: "~/old",
        sources: [
          {
            id: "claude",
            kind: "native-transcript",
            root: "~/.claude/projects/",
            scope: { exclude: ["~/.claude/**"] },
          },
          {
            id: "docs",
            kind: "session-docs",
            root: "~/docs",
            dir_pattern: "(?P<date>\\d{4}-\\d\\d-\\d\\d)-(.+)",
          },
          { id: "odd", kind: "pdf" },
        ],
      })
      .configure({ aliases: { web: ["shop"] } });

  test("takes the pages, settings and instructions, but no cursor of a transcript", async () => {
    const home = homeWithEphemeris();
    const memory = await home.refreshed();
    const result = schemas.ephemerisImportSchema.parse(await memory.importEphemeris());
    expect(result).toMatchObject({
      settings: ["exclude", "sources"],
      cursors: 1,
      warnings: [expect.stringContaining("Source 3")],
    });
    expect(pageOf(home, "topics/job-queue.md")).toBe(TOPIC);
    expect(JSON.parse(readFileSync(home.at(".backtrail/config.json"), "utf8"))).toMatchObject({
      aliases: { web: ["shop"] },
      wiki: { exclude: ["~/.claude/**"] },
    });
    const reopened = await home.open();
    expect(await unitsOf(reopened)).toEqual(["aaaaaaaa-1", home.at("docs/2026-03-05-mail")]);
    expect((await reopened.wikiInstructions()).instructions).toBe("Be brief.");
    expect((await reopened.wikiCheck()).faults).toEqual([]);
    expect((await reopened.wikiQuery("what does cron run?")).passages[0].text).toContain("Cron runs it");
  });

  test("joins a wiki that was built, and a second import or a dry run changes nothing", async () => {
    const home = homeWithEphemeris();
    const memory = await home.refreshed();
    await memory.wikiBuild();
    const files = () => [
      textsIn(home.at(".backtrail/wiki")),
      readFileSync(home.at(".backtrail/config.json"), "utf8"),
    ];
    const built = files();
    expect((await memory.importEphemeris(undefined, { dryRun: true })).updated).toContain("DECISIONS.md");
    expect(files()).toEqual(built);
    await memory.importEphemeris();
    await memory.wikiBuild();
    expect(pageOf(home, "DECISIONS.md")).toMatch(
      /^# Decisions\n\n## .*Keep jobs in Postgres.*Use cron\n\*\*Decision/s,
    );
    const joined = files();
    await memory.importEphemeris();
    expect(files()).toEqual(joined);
  });

  test("names a folder without a wiki, and a config that does not parse", async () => {
    const home = temporaryHome();
    const memory = await home.open();
    await expect(memory.importEphemeris()).rejects.toThrow("holds no ephemeris wiki");
    home.write(".claude/ephemeris/config.json", "{");
    await expect(memory.importEphemeris()).rejects.toThrow(/config\.json cannot be imported/);
  });
});
