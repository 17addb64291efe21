import { cpSync } from "node:fs";
import { join } from "node:path";
import { appendEvent } from "@backtrail/schema/log";
import { filesWith, hashesOf, idsOf, MASK, truthOf, twoMachines } from "@backtrail/testing/data-folder";
import { filesIn, fixtures, temporaryHome } from "@backtrail/testing/home";
import { startOpenCode } from "@backtrail/testing/opencode-home";
import { promptsOf, sessionsWith } from "@backtrail/testing/results";
import { claude } from "@backtrail/testing/transcripts";
import { expect, test } from "vitest";

const SECRET = "plumquartz";
const OLD = "2025-01-01T10:00:00Z";

/** Two synced machines on which one old session, of a project of its own, has left every kind of trace. */
async function spreadWide(isAlone: boolean) {
  const parent = claude("parent-1", { cwd: "/work/vault", at: OLD })
    .prompt(`Which cache suits ${SECRET}?`)
    .tool("Write", { file_path: `/work/vault/${SECRET}.ts`, content: "x" }, "written")
    .run(`git commit -m "Add ${SECRET}"`, `[main abc1234] Add ${SECRET}\n 1 file changed`)
    .reply(`We decided to use ${SECRET} instead of Redis because it is simpler.`)
    .title(`All about ${SECRET}`);
  const forkOf = (id: string) => parent.fork(id, { cwd: "/work/shop", at: "2026-03-01" }).turn("walrus");
  const machines = await twoMachines([parent, forkOf("fork-1")], [claude("other").turn("heron")]);
  const { homeA, a, b, syncAll } = machines;
  homeA.write(".claude/history.jsonl", [
    { display: `typed ${SECRET}`, timestamp: Date.parse(OLD), project: "/work/vault", sessionId: "parent-1" },
  ]);
  const place = { session_id: "parent-1", cwd: "/work/vault", timestamp: OLD };
  const decisions = [`Keep ${SECRET} because it is quick`];
  await appendEvent(
    { type: "milestone_session_wrapup", summary: SECRET, decisions, ...place },
    { env: homeA.env },
  );
  await appendEvent(
    {
      type: "milestone_session_wrapup",
      summary: `Alone ${SECRET}`,
      decisions: [`Pin ${SECRET} because it moves`],
      cwd: "/work/vault",
      timestamp: OLD,
      session_id: isAlone ? undefined : "parent-1",
    },
    { env: homeA.env },
  );
  await a.refresh();
  await a.importPrompts();
  await a.tag("fork-1", ["kept"]);
  await syncAll();
  for (const memory of [a, b]) {
    await memory.graphSearch("cache");
    await memory.wikiBuild();
  }
  const [exported, backup] = [homeA.at("export.json"), homeA.at("history.backup")];
  await a.export("fork-1", { output: exported });
  await a.backup(backup);
  return { ...machines, forkOf, exported, backup };
}

test.each([{ text: SECRET }, { session: "parent-1" }, { project: "vault" }, { before: "2026-01-01" }])(
  "nothing brings back what %j forgot, on either machine",
  { timeout: 120_000 },
  async (what) => {
    const { homeA, homeB, a, b, shared, syncAll, forkOf, exported, backup } = await spreadWide(!what.session);
    const holders = () =>
      [homeA.data, homeB.data, shared].flatMap((folder) =>
        [...filesWith(folder, SECRET), ...filesIn(folder).filter((name) => name.includes(SECRET))].map(
          (name) => join(folder, name),
        ),
      );
    for (const place of ["archive", "events", "index", "wiki"])
      expect(holders()).toContainEqual(expect.stringContaining(join(homeB.data, place)));

    const { remaining, warnings } = await a.forget(what);
    expect([remaining, warnings.at(-1)]).toEqual([[], expect.stringContaining("backtrail sync")]);
    homeB.save(forkOf("fork-2"));
    await b.sync(shared);
    await syncAll();
    expect.soft(holders(), "sync").toEqual([]);

    homeA.save(forkOf("fork-3"));
    await a.importPrompts();
    await b.importSession(exported);
    expect.soft(holders(), "import").toEqual([]);
    const pages = hashesOf(join(homeA.data, "wiki"));
    expect.soft((await a.backup(backup, { restore: true })).warnings, "restore").toEqual([]);
    expect.soft(hashesOf(join(homeA.data, "wiki")), "restore").toEqual(pages);
    homeB.remove(".backtrail/wiki");
    await b.backup(backup, { restore: true });
    expect.soft(holders(), "backup").toEqual([]);
    await syncAll();
    for (const memory of [a, b]) {
      await memory.indexRebuild();
      await memory.graphSearch("cache");
      await memory.wikiBuild();
      expect((await sessionsWith(memory, "walrus")).sort()).toEqual(["fork-1", "fork-2", "fork-3"]);
      expect(await promptsOf(memory, "fork-2")).toEqual([expect.stringContaining(MASK), "walrus"]);
      expect(await memory.sessions({ tag: "kept" })).toMatchObject([{ sessionId: "fork-1" }]);
    }
    expect(holders()).toEqual([]);
  },
);

test("Gemini CLI's and OpenCode's texts and sessions go, and their format is guarded", async () => {
  const home = temporaryHome();
  cpSync(join(fixtures, "gemini/home"), home.at(".gemini"), { recursive: true });
  startOpenCode(home.at(".local/share/opencode")).close();
  const memory = await home.refreshed();
  const [ids, before] = [await idsOf(memory), hashesOf(...truthOf(home))];
  for (const text of ["parts", "gemini", "$rewindTo", "startTime", "created"])
    await expect
      .soft(memory.forget({ text, dryRun: true }), text)
      .rejects.toMatchObject({ code: "too_general" });
  expect(hashesOf(...truthOf(home))).toEqual(before);

  const gone = [...(await sessionsWith(memory, "sandpiper")), ...(await sessionsWith(memory, "herringbone"))];
  for (const what of [{ text: "crossing" }, { text: "celadon" }, { session: gone }]) {
    const { remaining, clientFiles } = await memory.forget(what);
    expect.soft([remaining, clientFiles.length > 0]).toEqual([[], true]);
  }
  home.remove(".backtrail/archive");
  await memory.indexRebuild();
  expect(await idsOf(memory)).toEqual(ids.filter((id) => !gone.includes(id)));
  expect(
    ["sandpiper", "herringbone", "crossing", "celadon"].flatMap((word) => filesWith(home.data, word)),
  ).toEqual([]);
});
