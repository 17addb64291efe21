import { existsSync, readFileSync } from "node:fs";
import { tryLock } from "@backtrail/store";
import { ActivityStore, peekProjection, sourceOf } from "@backtrail/store/projections";
import { temporaryHome } from "@backtrail/testing/home";
import { hasUnprivilegedUser, makeReadOnly, runApart } from "@backtrail/testing/processes";
import { claude, codex, PROVIDERS } from "@backtrail/testing/transcripts";
import { expect, onTestFinished, test } from "vitest";
import { loadSettings } from "../src/core/settings.js";
import { Workspace } from "../src/core/workspace.js";
import { keepActivityCurrent, withActivity, withActivityIfCheap } from "../src/read/digests/open.js";

const STORE = ".backtrail/index/activity.db";
const LOCK = ".backtrail/state/activity.lock";

/** What a feature would be handed, on a home that is refreshed. */
async function coreOf(home) {
  await home.refreshed();
  const workspace = new Workspace(await loadSettings(home.env), false);
  onTestFinished(() => workspace.close());
  return { workspace, readable: async () => workspace };
}

const read = async (home, use, task = {}) =>
  withActivity(await coreOf(home), task, ({ store }) => use(store));
const digestsOf = (home) => read(home, (store) => store.digestsAfter(0, 1000));
const outline = (digests) =>
  digests.map(({ sessionId, turn, prompt }) => `${sessionId} ${turn} ${prompt}`).sort();
const sessions = (count) => Array.from({ length: count }, (_, at) => claude(`s${at}`).turn(`task ${at}`));

test.each(PROVIDERS)("a turn of $provider is digested with refs that open it", async ({ start }) => {
  const session = start("s1")
    .prompt("fix the failing build")
    .run("cd web && npm run build", "TypeError: total is not a function", 2)
    .run("git commit -am Fix", "[main 1a2b3c4] Fix the total")
    .reply("Fixed, because the export was renamed.");
  const home = temporaryHome(session);
  const [digest] = await digestsOf(home);
  expect(digest).toMatchObject({
    sessionId: "s1",
    project: "shop",
    turn: 0,
    intent: "bug-fixes",
    prompt: "fix the failing build",
    reply: "Fixed, because the export was renamed.",
    commands: [
      {
        command: "npm run build",
        directory: "/work/shop/web",
        exitCode: 2,
        ok: false,
        errors: ["TypeError: total is not a function"],
      },
      { directory: "/work/shop", exitCode: 0, ok: true },
    ],
    commits: [{ sha: "1a2b3c4", subject: "Fix the total", branch: "main" }],
  });
  expect(JSON.stringify(await (await home.open()).context(digest.commands[0].ref))).toContain(
    "npm run build",
  );
});

test("a file has one name in every worktree, and a failed edit changes nothing", async () => {
  const edit = (session, file_path, fields = {}) =>
    session
      .prompt("edit")
      .tool(
        "Edit",
        { file_path, old_string: "keep\n  old line", new_string: "keep\n  new line" },
        "ok",
        fields,
      );
  const home = temporaryHome(
    edit(claude("main"), "/work/shop/src/a.ts"),
    edit(
      claude("tree", { cwd: "/work/shop/.claude/worktrees/x" }),
      "/work/shop/.claude/worktrees/x/src/a.ts",
    ),
    edit(claude("windows", { cwd: "C:\\work\\shop" }), "c:\\work\\shop\\src\\a.ts"),
    edit(claude("outside"), "/etc/hosts"),
    edit(claude("failed"), "/work/shop/src/a.ts", { isError: true }),
  );
  const changes = Object.fromEntries(
    (await digestsOf(home)).map(({ sessionId, changes }) => [sessionId, changes]),
  );
  const changed = [{ path: "src/a.ts", added: ["new line"], removed: ["old line"] }];
  expect(changes).toMatchObject({
    main: changed,
    tree: changed,
    windows: changed,
    outside: [{ path: "/etc/hosts" }],
    failed: [],
  });
});

/** The store as a hook sees it: with no lock, and nothing brought up to date. */
const peek = (home) =>
  peekProjection(ActivityStore, { path: home.at(STORE), owner: home }, (store) =>
    store
      .digestsAfter(0, 1000)
      .map(({ id: _, ...digest }) => digest)
      .sort((a, b) => a.ref.localeCompare(b.ref)),
  );

test("a refresh leaves the digests current", async () => {
  const session = claude("s1").prompt("hello");
  const home = temporaryHome(session);
  const memory = await home.refreshed();
  expect(outline(peek(home))).toEqual(["s1 0 hello"]);
  home.save(session.reply("Hello.").turn("again"));
  await memory.refresh();
  expect(peek(home)).toMatchObject([{ prompt: "hello", reply: "Hello." }, { prompt: "again" }]);
});

test.each(PROVIDERS)(
  "a first index of $provider digests without the archive, and as from it",
  async ({ start }) => {
    const session = start("s1").prompt("build it").run("make", "error: no rule", 2).reply("Broken.");
    const home = temporaryHome(session.prompt("ship").run("terraform apply", "ok"));
    const phases = new Set();
    await (await home.open()).refresh({ onProgress: ({ phase }) => phases.add(phase) });
    expect([...phases]).toEqual(["indexing"]);
    const drafted = peek(home);
    expect(drafted).toHaveLength(2);
    await digestsOf(home.remove(STORE));
    expect(peek(home)).toEqual(drafted);
  },
);

test("a long turn that goes on is digested again when a command needs it, or once it has ended", async () => {
  const session = claude("s1").prompt("migrate");
  for (let step = 0; step < 260; step++) session.run(`make step${step}`, "ok");
  const home = temporaryHome(session);
  const memory = await home.refreshed();
  const commandsAfter = async (change) => {
    home.save(change);
    await memory.refresh();
    return peek(home)[0].commands.length;
  };
  expect(await commandsAfter(session.run("make more", "ok"))).toBe(260);
  expect((await digestsOf(home))[0].commands).toHaveLength(261);
  expect(await commandsAfter(session.run("make last", "ok").turn("thanks"))).toBe(262);
});

test("only the turns that have grown are digested again, and the feed names their session", async () => {
  const session = claude("s1").turn("first").prompt("second");
  const home = temporaryHome(session, codex("s2").turn("other"));
  const before = await digestsOf(home);
  const { cursor } = await read(home, (store) => store.changesSince(0));
  home.save(session.reply("Now answered.").turn("third"));
  const rewritten = (await digestsOf(home)).filter(({ id }) => !before.some((digest) => digest.id === id));
  expect(rewritten.sort((a, b) => a.turn - b.turn)).toMatchObject([
    { prompt: "second", reply: "Now answered." },
    { prompt: "third" },
  ]);
  expect(await digestsOf(home)).toHaveLength(4);
  expect(await read(home, (store) => store.changesSince(cursor).names.map(sourceOf))).toEqual([
    { provider: "claude", sessionId: "s1" },
  ]);
});

test("a fork gives up its copies when its parent arrives", async () => {
  const parent = claude("parent").turn("shared");
  const home = temporaryHome(parent.fork("fork").turn("own"));
  expect(outline(await digestsOf(home))).toEqual(["fork 0 shared", "fork 1 own"]);
  home.save(parent);
  expect(outline(await digestsOf(home))).toEqual(["fork 1 own", "parent 0 shared"]);
});

test("a rewind marks the turn that it leaves, and a sub-agent's turns count", async () => {
  const session = claude("s1").turn("kept");
  const { head } = session;
  const home = temporaryHome(session.turn("regretted"), session.agent("a1").turn("look around"));
  await digestsOf(home);
  session.head = head;
  home.save(session.turn("instead"));
  const turns = await read(home, (store) => store.turnsOf({ sessionId: "s1" }));
  expect(turns.map(({ agentId, prompt, abandoned }) => [agentId, prompt, abandoned])).toEqual([
    [null, "kept", false],
    [null, "regretted", true],
    [null, "instead", false],
    ["a1", "look around", false],
  ]);
});

test("a session that the age limit removes leaves the store, with its errors", async () => {
  const old = claude("old", { at: "2020-01-01" }).prompt("old").run("make", "error: quokka is missing", 1);
  const home = temporaryHome(old, claude("new", { at: Date.now() }).turn("new"));
  const { cursor } = await read(home, (store) => store.changesSince(0));
  expect(readFileSync(home.at(STORE), "latin1")).toContain("quokka");
  home.configure({ archive: { maxAgeDays: 30 } });
  expect(outline(await digestsOf(home))).toEqual(["new 0 new"]);
  expect(await read(home, (store) => store.changesSince(cursor).names.map(sourceOf))).toMatchObject([
    { sessionId: "old" },
  ]);
  expect(readFileSync(home.at(STORE), "latin1")).not.toContain("quokka");
});

test("logged events are followed as they come, change and go", async () => {
  const event = (id, fields) => ({
    event_id: id,
    timestamp: "2026-03-01T10:00:00Z",
    project: "shop",
    ...fields,
  });
  const commit = event("c", {
    type: "git_commit",
    summary: "[fix] Commit 1a2b3c4: Round up | files: a.ts,b.ts",
  });
  const log = ".backtrail/events/other.jsonl";
  const home = temporaryHome().write(log, [
    commit,
    event("b", { type: "tool_bash", summary: "Ran: make deploy", files: 7 }),
  ]);
  expect(await digestsOf(home)).toMatchObject([
    { commits: [{ sha: "1a2b3c4", subject: "Round up" }], changes: [{ path: "a.ts" }, { path: "b.ts" }] },
    { commands: [{ command: "make deploy", ok: null }] },
  ]);
  home.write(log, [{ ...commit, author: "Dev" }]);
  expect((await digestsOf(home)).map(({ event }) => [event.event_id, event.author])).toEqual([["c", "Dev"]]);
});

test.each([
  { after: "a rebuild of the index", spoil: async (home) => (await home.open()).indexRebuild() },
  { after: "damage", spoil: (home) => home.write(STORE, "not a database, but long enough to look like one") },
])("after $after, the store starts a new epoch", async ({ spoil }) => {
  const home = temporaryHome(...sessions(2));
  const epoch = await read(home, (store) => store.epoch);
  await spoil(home);
  expect(await read(home, (store) => store.epoch)).not.toBe(epoch);
  expect(outline(await digestsOf(home))).toEqual(["s0 0 task 0", "s1 0 task 1"]);
});

test("a build that is stopped goes on where it was", async () => {
  const home = temporaryHome(...sessions(5));
  const core = await coreOf(home);
  home.remove(STORE);
  const stop = new AbortController();
  const onProgress = ({ done }) => done === 2 && stop.abort();
  await expect(withActivity(core, { signal: stop.signal, onProgress }, () => {})).rejects.toThrow("aborted");
  const totals = new Set();
  expect(
    await withActivity(
      core,
      { onProgress: ({ phase, total }) => phase === "digesting" && totals.add(total) },
      ({ store }) => store.digestsAfter(0, 9),
    ),
  ).toHaveLength(5);
  expect([...totals]).toEqual([3]);
});

test("a caller that must not wait starts no long build, and takes a whole store as it stands", async () => {
  const session = claude("s1").turn("one");
  const home = temporaryHome(session);
  const count = ({ store }) => store.digestsAfter(0, 9).length;
  const core = await coreOf(home);
  home.remove(STORE);
  expect(await withActivityIfCheap(core, count, 1)).toBeNull();
  expect(existsSync(home.at(STORE))).toBe(false);
  await keepActivityCurrent(core);
  const release = tryLock(home.at(LOCK));
  await home.save(session.turn("two")).refreshed();
  release();
  expect(await withActivityIfCheap(core, count, 1)).toBe(1);
  expect(await withActivityIfCheap(core, count)).toBe(2);
});

test("while another process builds, a reader waits for it", async () => {
  const home = temporaryHome(...sessions(2));
  const core = await coreOf(home);
  const release = tryLock(home.remove(STORE).at(LOCK));
  expect(await withActivityIfCheap(core, () => "lent")).toBeNull();
  const waiting = withActivity(core, {}, ({ store, isReadOnly }) => [store.lastDigest(), isReadOnly]);
  setTimeout(release, 100);
  expect(await waiting).toEqual([2, false]);
});

test("workers build from the archive what a refresh builds", async () => {
  const long = (id, cwd, at) => {
    const session = claude(id, { cwd, at });
    for (let turn = 0; turn < 700; turn++)
      session
        .prompt(`step ${turn}`)
        .run(`docker build ${turn}`, "ok")
        .run("make", `error: target_${turn % 9}x is missing`, 1)
        .reply("Done.");
    return session;
  };
  const asked = [
    ["maneuvers", "shop"],
    ["fix", "target_4x is missing"],
  ];
  const home = temporaryHome(long("s1", "/work/shop"), long("s2", "/work/blog", "2026-03-02"));
  const [, ...drafted] = runApart(home, [["refresh"], ...asked]).results;
  expect(drafted[1].total).toBe(1400);
  expect(runApart(home.remove(STORE), asked).results).toEqual(drafted);
}, 60_000);

test.skipIf(!hasUnprivilegedUser).each([
  { state: "is behind", signals: ["terraform"], stale: true },
  { state: "is not built", signals: ["docker", "terraform"], stale: false },
])("a read-only data folder answers when the store $state", ({ signals, stale }) => {
  const session = claude("s1").prompt("ship").run("terraform apply", "ok");
  const home = temporaryHome(session);
  runApart(home, [["refresh"]]);
  const release = tryLock(home.at(LOCK));
  runApart(home.save(session.run("docker build .", "ok")), [["refresh"]]);
  release();
  if (!stale) home.remove(STORE);
  makeReadOnly(home, home.data);
  const { results } = runApart(home, [["maneuvers", "shop"]], { isUnprivileged: true });
  expect(results).toMatchObject([{ signals: signals.map((signal) => ({ signal })), stale }]);
});

test("an ephemeral memory keeps its digests in memory, and follows new turns", async () => {
  const session = claude("s1").prompt("ship").run("terraform apply", "ok");
  const home = temporaryHome(session);
  const memory = await home.refreshed({ ephemeral: true });
  expect((await memory.maneuvers("shop")).signals).toHaveLength(1);
  home.save(session.run("cargo publish", "ok"));
  await memory.refresh();
  expect((await memory.maneuvers("shop")).signals).toHaveLength(2);
  expect(existsSync(home.data)).toBe(false);
});

test("a store in which another process is still finding signals is not lent", async () => {
  const home = temporaryHome(...sessions(2));
  const core = await coreOf(home);
  await withActivity(core, {}, ({ store }) => {
    store.setValue("lastSignaled", 1);
  });
  onTestFinished(tryLock(home.at(LOCK)));
  expect(await withActivityIfCheap(core, () => "lent")).toBeNull();
});
