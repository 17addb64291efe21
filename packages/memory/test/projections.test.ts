import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { ActivityStore, openProjection, ValueCache } from "@backtrail/store/projections";
import { commit, edit, storedGraph } from "@backtrail/testing/graph";
import { temporaryHome } from "@backtrail/testing/home";
import { claude, codex } from "@backtrail/testing/transcripts";
import { expect, test } from "vitest";

const ACTIVITY = ".backtrail/index/activity.db";
const GRAPH = ".backtrail/index/graph.db";
const NOTES = ".backtrail/state/wiki/notes.db";
const LOG = ".backtrail/events/other.jsonl";
const DAY = 86_400_000;

/** Brings all three projections up to date, and returns what they hold, without row ids. */
async function projected(home) {
  const memory = await home.refreshed();
  await memory.graphSearch();
  await memory.wikiBuild();
  const activity = openProjection(ActivityStore, home.at(ACTIVITY));
  const notes = openProjection(ValueCache, home.at(NOTES));
  const held = {
    digests: activity
      .digestsAfter(0, 999)
      .map(({ id, ...digest }) => JSON.stringify(digest))
      .sort(),
    signals: activity
      .signalUses()
      .map(({ signal, sessionIds }) => `${signal} ${sessionIds.sort()}`)
      .sort(),
    graph: storedGraph(home),
    notes: Object.fromEntries(notes.all()),
  };
  for (const each of [activity, notes, memory]) await each.close();
  return held;
}

const wrapup = (summary) => ({
  event_id: "w1",
  type: "milestone_session_wrapup",
  timestamp: new Date(Date.now() - DAY).toISOString(),
  project: "shop",
  summary,
  decisions: ["Keep the retry limit at three"],
});

test("after each kind of change, every projection holds what a fresh build gives", async () => {
  const at = Date.now() - 3 * DAY;
  const main = claude("main", { at }).turn("Which cache?", "We decided to use Redis for the price cache.");
  const parent = claude("parent", { at }).turn("Which queue?", "We decided to use RabbitMQ for orders.");
  const old = codex("old", { at: "2020-01-01" }).prompt("Ship it").run("terraform apply", "ok");
  const blog = claude("blog", { at, cwd: "/work/blog" }).turn(
    "Theme?",
    "We decided to use Hugo for the blog.",
  );
  const home = temporaryHome(main, old, blog, parent.fork("fork").turn("Why?", "It keeps the order."));
  const changes = {
    "a session grows": () =>
      home.save(commit(edit(main.prompt("Do it"), "a.ts", "a", "b"), "1a2b3c4", "Cache")),
    "a sub-agent starts": () => home.save(main.agent("a1").prompt("Build").run("docker build .", "ok")),
    "a fork's parent arrives": () => home.save(parent),
    "an event is logged": () => home.write(LOG, [wrapup("Settled the retries.")]),
    "an event goes": () => home.remove(LOG),
    "a session passes the age limit": () => home.configure({ archive: { maxAgeDays: 30 } }),
    "a project is excluded": () =>
      home.configure({ archive: { maxAgeDays: 30 }, exclude: { projects: ["blog"] } }),
  };
  let before = await projected(home);
  for (const [name, change] of Object.entries(changes)) {
    change();
    const incremental = await projected(home);
    expect(incremental, name).not.toEqual(before);
    home.remove(...[ACTIVITY, GRAPH, NOTES].flatMap((file) => [file, `${file}-wal`, `${file}-shm`]));
    before = await projected(home);
    expect(incremental, name).toEqual(before);
  }
}, 60_000);

test("forget leaves no byte in any projection, nor in the first release's notes", async () => {
  const home = temporaryHome(claude("s1").turn("Which cache?", "We decided to use Quokkacache for prices."));
  await projected(home);
  const holders = () =>
    readdirSync(home.data, { recursive: true }).filter((name) => {
      const path = join(home.data, name);
      return statSync(path).isFile() && /quokkacache/i.test(readFileSync(path, "latin1"));
    });
  home.write(".backtrail/state/wiki/notes.json", '{"version":1,"sources":["Quokkacache"]}');
  expect(holders()).toEqual(
    expect.arrayContaining([join("index", "graph.db"), join("state", "wiki", "notes.db")]),
  );
  await (await home.open()).forget({ session: "s1" });
  expect(holders()).toEqual([]);
});

test("a dry run of the wiki's build stores no notes, and damaged notes are taken again", async () => {
  const home = temporaryHome(claude("s1").turn("Which cache?", "We decided to use Redis for prices."));
  const memory = await home.refreshed();
  await memory.wikiBuild({ dryRun: true });
  expect(existsSync(home.at(NOTES))).toBe(false);
  await memory.wikiBuild();
  expect(await memory.wikiBuild({ dryRun: true })).toMatchObject({ sources: 1, read: 0 });
  home.write(NOTES, readFileSync(home.at(NOTES)).fill(0xee, 16_384));
  expect(await memory.wikiBuild({ dryRun: true })).toMatchObject({ sources: 1, read: 1 });
  expect(await memory.wikiBuild()).toMatchObject({ sources: 1, read: 1 });
});

test("a search stops naming a later decision as soon as its folder is excluded", async () => {
  const home = temporaryHome(
    claude("old", { at: "2026-03-01" }).turn("Which cache?", "We decided to use Redis for the price cache."),
    claude("new", { at: "2026-03-05", cwd: "/work/shop/.claude/worktrees/x" }).turn(
      "Is it worth it?",
      "We decided to use Memcached for the price cache instead of Redis.",
    ),
  );
  const marks = async () =>
    (await (await home.refreshed()).search("Redis")).results.flatMap(({ hits }) =>
      hits.flatMap((hit) => hit.supersededBy?.title ?? []),
    );
  await (await home.refreshed()).graphSearch();
  expect(await marks()).toEqual([expect.stringContaining("Memcached")]);
  home.configure({ exclude: { directories: ["/work/shop/.claude/worktrees/x"] } });
  expect(await marks()).toEqual([]);
});
