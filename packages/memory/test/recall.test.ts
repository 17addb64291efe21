import { existsSync } from "node:fs";
import { readGuards } from "@backtrail/activity/hints";
import { filesWith } from "@backtrail/testing/data-folder";
import { memoryOf, temporaryHome } from "@backtrail/testing/home";
import { file, NEW, OLD, repository } from "@backtrail/testing/repository";
import { claude, codex } from "@backtrail/testing/transcripts";
import { expect, test } from "vitest";
import { hintsResultSchema, recallResultSchema } from "../src/schemas.js";

const REFUSED = "Error: connect ECONNREFUSED 127.0.0.1:5432";
const FAILURE = { command: "npm test", output: REFUSED, exitCode: 1 };
const RULE = "Never edit db/schema.sql by hand.";
const on = (day, time = "10:00") => ({ at: `2026-03-0${day}T${time}:00Z` });
const edit = (session, path, root = "/work/shop") =>
  session.tool("Edit", { file_path: `${root}/${path}`, old_string: OLD, new_string: NEW }, "ok");
const editing = (id, setting) => edit(claude(id, setting).prompt("Add a coupon column"), "db/schema.sql");
const failing = (session) => session.prompt("Run the tests").run("npm test", REFUSED, 1);
const mended = (session) =>
  session.reply("The database is down.").run("docker compose up -d", "ok").run("npm test", "9 passed");
const replayed = async (memory, options = {}) =>
  recallResultSchema.parse(await memory.recall({ replay: true, ...options }));
const hinted = async (memory) =>
  (await replayed(memory)).hints.map(({ sessionId, kind }) => `${sessionId} ${kind}`);

test("a fix reaches later sessions of its project, once each, beside what they really did", async () => {
  const memory = await memoryOf(
    failing(claude("early", on(1))),
    mended(failing(codex("fixer", on(2)))),
    failing(failing(claude("late", on(3))).reply("Looking into it.")),
    failing(claude("other", { ...on(4), cwd: "/work/blog" })),
  );
  const { hints, totals } = await replayed(memory);
  expect(hints).toMatchObject([{ kind: "failures", sessionId: "late", ref: "backtrail://fixer/turn/0" }]);
  expect(hints[0].text).toMatch(/^Quoted history, 2026-03-02.*database is down.*docker compose up -d/);
  expect(hints[0].next[0]).toBe("Said: Looking into it.");
  expect(totals).toMatchObject({ sessions: 4, failures: 5, fixedBefore: 1, fixedBeforeHinted: 1 });
  expect(JSON.stringify(await memory.context(hints[0].ref))).toContain("docker compose");

  const live = (cwd) => memory.hints({ cwd, failure: FAILURE }).then(hintsResultSchema.parse);
  expect(await live("/work/shop")).toMatchObject({ hints: [{ text: hints[0].text }] });
  expect(await live("/work/blog")).toEqual({ hints: [] });
  expect((await replayed(memory, { since: "2026-03-04" })).totals).toMatchObject({ sessions: 1 });
  expect((await replayed(memory, { project: "blog" })).hints).toEqual([]);
});

test("a fix that a turn made only after the moment is not seen", async () => {
  const slow = failing(claude("slow", on(1)));
  const memory = await memoryOf(
    mended(slow.at(on(1, "12:00").at)),
    failing(claude("between", on(1, "11:00"))),
  );
  expect(await hinted(memory)).toEqual([]);
});

test("an edit for a nameless compiler error is not offered for other code", async () => {
  const error = (path) => `error[E0308]: mismatched types\n --> ${path}:3:5`;
  const fixer = edit(
    claude("s1", on(1)).prompt("Build it").run("cargo check", error("src/a.rs"), 101),
    "src/a.rs",
  );
  const memory = await memoryOf(
    fixer.run("cargo check", "Finished"),
    claude("s2", on(2)).prompt("Build it").run("cargo check", error("src/b.rs"), 101),
  );
  expect((await replayed(memory)).totals).toMatchObject({ fixedBefore: 1, fixedBeforeHinted: 0 });
});

test("an edit for a crash is offered for the same line of code in another file, and for no other", async () => {
  const crash = (id, day, path, code) =>
    claude(id, on(day))
      .prompt("Start it")
      .run(
        "node main.js",
        `/work/shop/${path}:3\n  ${code}\n     ^\n\nTypeError: Cannot read properties of undefined (reading 'zip')\n    at label (/work/shop/${path}:3:6)`,
        1,
      );
  const memory = await memoryOf(
    edit(crash("fixer", 1, "a.js", "return user.address.zip;"), "a.js").run("node main.js", "started"),
    crash("same", 2, "b.js", "return user.address.zip;"),
    crash("other", 3, "c.js", "return archive.formats.zip;"),
  );
  expect(await hinted(memory)).toEqual(["same failures"]);
});

test("a formatter's call is offered without the file that it was once run on", async () => {
  const unformatted = (id, day, path) =>
    claude(id, on(day))
      .prompt("Lint it")
      .run("npx biome check", `${path} format ${"━".repeat(20)}`, 1);
  const memory = await memoryOf(
    unformatted("fixer", 1, "src/a.ts")
      .run("npx biome check --write src/a.ts", "Fixed 1 file.")
      .run("npx biome check", "Checked 2 files in 3ms. No fixes applied."),
    unformatted("late", 2, "src/b.ts"),
  );
  expect((await replayed(memory)).hints[0].text).toContain('Ran "npx biome check --write" on the file');
});

test("a rule of three words is given until a change of plan replaces it", async () => {
  const installing = (id, day, program) =>
    claude(id, on(day)).prompt("Set it up").run(`${program} install`, "ok");
  const memory = await memoryOf(
    claude("first", on(1)).turn("Always use yarn."),
    installing("before", 2, "pnpm"),
    claude("second", on(3)).turn("Change of plan: always use pnpm, not yarn."),
    installing("obeys", 4, "pnpm"),
    installing("after", 5, "yarn"),
  );
  expect(await hinted(memory)).toEqual(["before rules", "after rules"]);
});

test("a fix is offered until git reverts it", async () => {
  const { home, root, git, commit } = repository();
  commit(file(NEW), "Use the address");
  const session = (id, ago) => failing(claude(id, { cwd: root, at: Date.now() - ago }));
  home.save(
    edit(session("s1", 60_000), "pool.conf", root).run("npm test", "9 passed"),
    session("s2", 30_000),
  );
  const memory = await home.refreshed({ env: { PATH: process.env.PATH } });
  const live = async () => (await memory.hints({ cwd: root, failure: FAILURE })).hints;
  expect(await live()).toMatchObject([{ text: expect.stringMatching(/pool\.conf.*\(kept\)/) }]);
  git("revert", "--no-edit", "HEAD");
  expect(await live()).toEqual([]);
  expect(await hinted(memory)).toEqual(["s2 failures"]);
});

test("a rule is given from when it was said until it was struck, and again after a compaction", async () => {
  const compacted = edit(
    editing("s2", on(3)).compact("Coupons were added.").prompt("Go on"),
    "db/schema.sql",
  );
  const memory = await memoryOf(
    editing("s0", on(1)),
    edit(claude("s1", on(2)).turn(RULE).prompt("Add a coupon column"), "db/schema.sql"),
    edit(compacted, "db/schema.sql"),
    editing("s3", { at: Date.now() + 60_000 }),
  );
  const [{ event_id: strike }] = await memory.events({ type: "rule" });
  await memory.log({ strike });
  await memory.refresh();
  expect(await hinted(memory)).toEqual(["s2 rules", "s2 rules"]);
});

test("a rule counts until it is rewound, a fork has it in view, and tool output makes none", async () => {
  const session = claude("s1", on(1)).turn("Look at the schema");
  const { head } = session;
  session.turn(RULE).head = head;
  session.at(on(3).at).prompt("Read the notes").run("cat NOTES", RULE);
  expect(await hinted(await memoryOf(session, editing("s2", on(2)), editing("s3", on(4))))).toEqual([
    "s2 rules",
  ]);

  const parent = claude("s1", on(1)).turn(RULE);
  const fork = edit(parent.fork("s2").prompt("Add a coupon column"), "db/schema.sql");
  expect(await hinted(await memoryOf(parent, fork))).toEqual([]);
});

test("a prompt gets the decision that stood at its time", async () => {
  const question = "What do we use for the session cache?";
  const memory = await memoryOf(
    claude("s1", on(1)).turn("Let's use Redis for the session cache, because it is fast."),
    claude("s2", on(2)).turn(question),
    claude("s3", on(3)).turn("Use Postgres instead of Redis for the session cache."),
    claude("s4", on(4)).turn(question),
  );
  const { hints } = await replayed(memory);
  const refOf = (id) => hints.find(({ sessionId }) => sessionId === id)?.ref;
  expect([refOf("s2"), refOf("s4")]).toEqual(["backtrail://s1/turn/0", "backtrail://s3/turn/0"]);
  expect((await memory.hints({ cwd: "/work/shop", prompt: question })).hints).toMatchObject([
    { sessionId: "s3" },
  ]);
});

test("a collision names the session that was still at work", async () => {
  const first = editing("s1", on(1)).at(on(1, "10:30").at).turn("Now the tests");
  const memory = await memoryOf(first, editing("s2", on(1, "10:10")), editing("s3", on(1, "10:40")));
  expect((await replayed(memory)).hints).toMatchObject([
    { sessionId: "s2", kind: "collisions", text: expect.stringMatching(/10 min ago.*coupon column/) },
  ]);
});

test("the hook's file of rules follows the setting, a strike and a forget", async () => {
  const home = temporaryHome(
    claude("s1", on(1)).turn(RULE),
    claude("s2", on(2)).turn("Always use pnpm, not npm."),
  );
  const memory = await home.refreshed();
  const [{ project_id: projectId, event_id: strike }] = await memory.events({ type: "rule" });
  const guarded = () => readGuards(home.at(".backtrail/index"), projectId).map(({ hint }) => hint.sessionId);
  expect(guarded()).toEqual([]);
  home.configure({ recall: { rules: true } });
  await memory.upkeep();
  expect(guarded()).toEqual(["s2", "s1"]);
  await memory.log({ strike });
  expect(guarded()).toEqual(["s1"]);
  await memory.forget({ session: "s1", yes: true });
  expect(filesWith(home.at(".backtrail"), "schema.sql")).toEqual([]);
  home.configure({});
  await memory.upkeep();
  expect(existsSync(home.at(".backtrail/index/guards"))).toBe(false);
});

test("asking for hints builds nothing", async () => {
  const home = temporaryHome(mended(failing(claude("s1"))));
  expect(await (await home.open()).hints({ cwd: "/work/shop", failure: FAILURE })).toEqual({ hints: [] });
  expect(existsSync(home.at(".backtrail/index"))).toBe(false);
});
