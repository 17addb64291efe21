import { cpSync } from "node:fs";
import {
  claude,
  cli,
  isWindows,
  json,
  lastCommand,
  printed,
  shell,
  temporaryHome,
} from "@backtrail/testing/cli";
import { textsIn } from "@backtrail/testing/temporary";
import { expect, test } from "vitest";

const UNIT = "aaaaaaaa-1";
const homeWithDecision = () =>
  temporaryHome(claude(UNIT).turn("Which queue?", "We decided to keep jobs in Postgres."));
const overview = (text: string) => ({ text, refs: [`backtrail://${UNIT}/turn/0/assistantMessage`] });
const BATCH = {
  unit: UNIT,
  cursor: "0.2",
  operations: [
    { type: "topic", name: "Jobs", overview: overview("Jobs wait in Postgres.") },
    { type: "entity", name: "shop", overview: overview("It runs jobs.") },
  ],
};

test.skipIf(isWindows)("a question gets passages and sources, or a search to run", async () => {
  const home = homeWithDecision();
  expect(await printed(home, "wiki", "query", "jobs")).toContain("no pages yet");
  await printed(home, "wiki", "build");
  expect(await printed(home, "wiki", "query", "where", "are", "jobs?")).toMatch(
    /^\[backtrail:recall\].*Keep jobs in Postgres.*\nSources\n- DECISIONS\.md/s,
  );
  const refusal = await printed(home, "wiki", "query", "who's $HOME on call");
  expect(refusal).toMatch(/^Not in the wiki\./);
  expect((await shell(home, lastCommand(refusal))).stdout).toContain('for "who\'s $HOME on call"');
});

test.skipIf(isWindows)("apply reads standard input, and check exits 1 on a fault", async () => {
  const home = homeWithDecision().write("batch.json", BATCH);
  expect(await shell(home, "echo '{' | backtrail wiki apply")).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("not JSON"),
  });
  expect((await shell(home, "backtrail wiki apply < batch.json")).stdout).toContain(
    "created  topics/jobs.md",
  );
  expect(await printed(home, "wiki", "check")).toMatch(/^No faults in 3 pages/);
  home.append(".backtrail/wiki/topics/jobs.md", "\nJobs never fail.\n");
  expect(await cli(home, ["wiki", "check"])).toMatchObject({
    status: 1,
    stdout: expect.stringContaining("topics/jobs.md:11: uncited-claim: Jobs never fail."),
  });
});

/** Kills its process just before the nth write or rename of a wiki's file. */
const KILLER = `const fs = require("node:fs");
let left = Number(process.env.KILL_AT);
for (const name of ["writeFileSync", "renameSync"]) {
  const original = fs[name];
  fs[name] = (path, ...rest) => {
    if (/wiki.*staged/.test(path) && --left === 0) process.kill(process.pid, "SIGKILL");
    return original(path, ...rest);
  };
}`;

async function killable() {
  const home = homeWithDecision().write("batch.json", BATCH).write("killer.cjs", KILLER);
  await printed(home, "wiki", "build");
  const pages = () =>
    Object.entries(textsIn(home.at(".backtrail/wiki"))).filter(([path]) => path.endsWith(".md"));
  const apply = (at: number) =>
    cli(home, ["wiki", "apply", "batch.json"], {
      env: { NODE_OPTIONS: "--require ./killer.cjs", KILL_AT: `${at}` },
    });
  return { home, pages, apply };
}

test("a kill at any step of apply leaves the old pages and a pending unit, or the new pages", {
  timeout: 120_000,
}, async () => {
  const { home, pages, apply } = await killable();
  const old = pages();
  cpSync(home.data, home.at("saved"), { recursive: true });
  await apply(0);
  const written = pages();
  const outcomes = [];
  for (let at = 1; ; at++) {
    cpSync(home.at("saved"), home.remove(".backtrail").data, { recursive: true });
    if ((await apply(at)).status === 0) break;
    // One that writes nothing cannot finish the renames, and must not see them half done.
    const reader = await home.open({ ephemeral: true });
    await reader.refresh();
    const seen = [];
    for (const { page } of (await reader.wikiPages()).pages)
      seen.push([page, (await reader.wikiShow(page)).markdown]);
    const { total } = await reader.wikiPending();
    await reader.close();
    expect(Object.fromEntries(seen)).toEqual(Object.fromEntries(total === 1 ? old : written));
    const memory = await home.open();
    await memory.refresh();
    await memory.close();
    expect(pages()).toEqual(total === 1 ? old : written);
    outcomes.push(total);
  }
  expect(outcomes.join("")).toMatch(/^1{5,}0{4,}$/);
});

test("a backup after a kill holds the new pages", async () => {
  const { home, pages, apply } = await killable();
  await apply(9);
  await printed(home, "backup", "saved.backup");
  home.remove(".backtrail");
  await printed(home, "backup", "--restore", "saved.backup");
  expect(Object.fromEntries(pages())["topics/jobs.md"]).toContain("Jobs wait");
});

test("an edit between a kill and its recovery is kept, and the unit stays pending", async () => {
  const { home, apply } = await killable();
  // Five files and the journal are staged, and the journal is renamed. The next step would replace the first page.
  await apply(8);
  home.append(".backtrail/wiki/entities/Shop.md", "\nMine.\n");
  expect(await json(home, "wiki", "pending")).toMatchObject({ total: 1 });
  await printed(home, "wiki", "apply", "batch.json");
  expect((await json(home, "wiki", "show", "shop")).markdown).toMatch(/It runs jobs.*Mine\./s);
  expect((await json(home, "wiki", "show", "jobs")).markdown.match(/Jobs wait/g)).toHaveLength(1);
});
