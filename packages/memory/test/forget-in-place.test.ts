// Removing something reads and indexes only what it touches, and still leaves what a new index would hold.
import { basename, dirname, join } from "node:path";
import { appendEvent } from "@backtrail/schema/log";
import { filesWith, MASK, twoMachines } from "@backtrail/testing/data-folder";
import { temporaryHome } from "@backtrail/testing/home";
import { find, portraitOf, promptsOf } from "@backtrail/testing/results";
import { claude, codex } from "@backtrail/testing/transcripts";
import { expect, test } from "vitest";

const SECRET = "plumquartz";
const day = (number: number) => new Date(Date.UTC(2025, 0, number)).toISOString();

/** The sessions whose files a call scans or indexes. */
async function touchedBy(call) {
  const paths = [];
  await call({ onProgress: ({ phase, path }) => phase !== "syncing" && path && paths.push(path) });
  const files = paths.filter((path) => /\.bta$|projects.*\.jsonl$/.test(path));
  return [
    ...new Set(
      files.map((path) => (path.endsWith(".bta") ? basename(dirname(path)) : basename(path, ".jsonl"))),
    ),
  ].sort();
}

async function expectAsRebuilt(memory) {
  const picture = async () => [
    await portraitOf(memory, ["walrus", "heron"]),
    await memory.events({ limit: 1000 }),
    (await memory.indexStats()).skipped,
  ];
  const before = await picture();
  await memory.indexRebuild();
  expect(before).toEqual(await picture());
}

test("a forgotten session costs its family, here and where a sync brings the tombstone", async () => {
  const parent = claude("parent", { at: day(5) }).turn(`walrus ${SECRET}`);
  const others = [1, 9].map((number) => claude(`other-${number}`, { at: day(number) }).turn("heron"));
  const { homeA, homeB, a, b, shared, syncAll } = await twoMachines([parent, ...others]);
  await syncAll();
  await homeB.save(parent.fork("fork", { at: day(20) }).turn("walrus again")).refreshed();

  expect(await touchedBy((task) => a.forget({ session: "parent", ...task }))).toEqual([]);
  await a.sync(shared);
  expect(await touchedBy((task) => b.sync(shared, task))).toEqual(["fork"]);
  for (const folder of [homeA.data, homeB.data, shared]) expect(filesWith(folder, SECRET)).toEqual([]);
  await expectAsRebuilt(b);
});

test("a fork is cleaned on a machine that never held its parent, or the fork between them", async () => {
  const parent = claude("parent", { at: day(5) }).turn(SECRET);
  const thread = codex("thread", { at: day(7) }).turn(`use ${SECRET}`, "Noted.");
  const grandchild = codex("grandchild", { at: day(30) }, { forked_from_id: "lost" });
  for (const { type, payload } of thread.records) grandchild.record(type, payload);
  grandchild.event("thread_settings_applied", { thread_id: "grandchild" }).turn("mine", "Mine.");
  const { homeB, a, b, syncAll } = await twoMachines(
    [parent, thread],
    [parent.fork("fork", { at: day(20) }).turn("mine"), grandchild],
  );
  await b.refresh();
  await a.forget({ session: ["parent", "thread"] });
  await syncAll();
  expect(await promptsOf(b, "fork")).toEqual([MASK, "mine"]);
  expect(filesWith(homeB.data, SECRET)).toEqual([]);
});

test.each([{ text: SECRET }, { session: "s7" }, { project: "vault" }])(
  "%j leaves no byte in pages that many rows share, and the events of others stay",
  async (what) => {
    const home = temporaryHome();
    const memory = await home.open();
    const note = (fields) => appendEvent({ type: "custom_note", ...fields }, { env: home.env });
    // Rows that are written over several refreshes move between pages, and leave copies behind.
    for (let number = 0; number < 30; number++) {
      const [word, cwd] = number === 7 ? [SECRET, "/work/vault"] : ["heron", "/work/shop"];
      const place = { session_id: `s${number}`, cwd, timestamp: day(number) };
      home.save(
        claude(`s${number}`, { at: day(number), cwd })
          .turn(`walrus ${word} ${"and so on ".repeat(40)}`)
          .run(`cat ${word}.ts`, "ok"),
      );
      await note({ ...place, summary: `egret ${word}` });
      if (number === 7) await note({ ...place, event_id: "shared", summary: `a longer note on ${SECRET}` });
      if (number === 8) await note({ ...place, event_id: "shared", summary: "stork" });
      if (number % 10 === 9) await memory.refresh();
    }
    await memory.graphSearch("walrus");
    expect(filesWith(join(home.data, "index"), SECRET)).toContainEqual(
      expect.stringContaining("activity.db"),
    );
    const { lastFullBuild } = await memory.indexStats();

    expect(await memory.forget(what)).toMatchObject({ remaining: [] });
    expect(filesWith(home.data, SECRET)).toEqual([]);
    expect(await memory.indexStats()).toMatchObject({ lastFullBuild });
    expect(await find(memory, "text" in what ? "longer note" : "stork")).toHaveLength(1);
    await note({ summary: "bittern" });
    await memory.refresh();
    expect(await find(memory, "bittern")).toHaveLength(1);
    await expectAsRebuilt(memory);
  },
);
