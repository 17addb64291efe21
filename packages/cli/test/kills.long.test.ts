import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { appendEvent } from "@backtrail/schema/log";
import { BIN, claude, Home, isWindows, KILLER, launch, outcome, temporaryHome } from "@backtrail/testing/cli";
import { filesWith } from "@backtrail/testing/data-folder";
import { isFuzzing, SEED } from "@backtrail/testing/fuzz";
import { filesIn } from "@backtrail/testing/home";
import { portraitOf } from "@backtrail/testing/results";
import { codex, copilot } from "@backtrail/testing/transcripts";
import { afterAll, beforeAll, describe, expect, test } from "vitest";

const [SECRET, PARENTS] = ["plumquartz", "limegarnet"];

// Machine A is the home. Machine B has only a data folder, and has forgotten things that A is yet to hear of.
const home = new Home();
const FOLDERS = [".backtrail", "shared"];
beforeAll(async () => {
  const parent = claude("parent").turn(`ask ${PARENTS}`);
  const growing = codex("codex").turn(`walrus ${SECRET}`);
  home.save(parent, parent.fork("fork").turn(`heron ${SECRET}`), growing, claude("plain").turn("stork"));
  for (const session_id of ["parent", "fork"])
    await appendEvent({ type: "custom_note", summary: `egret ${SECRET}`, session_id }, { env: home.env });
  const a = await home.open();
  await a.sync(home.at("shared"));
  home.write("b/events/own.jsonl", [{ type: "custom_note", summary: "from b" }]);
  const b = await home.open({ env: { HOME: home.at("elsewhere"), BACKTRAIL_HOME: home.at("b") } });
  await b.sync(home.at("shared"));
  await b.forget({ text: SECRET });
  await b.forget({ session: "parent" });
  await b.sync(home.at("shared"));
  await home
    .save(growing.turn(`bittern ${SECRET}`))
    .refreshed()
    .then((memory) => memory.close());
  await a.close();
  // Nothing can be read again from the clients, so whatever a kill loses stays lost.
  home.remove(".claude", ".codex");
  for (const folder of FOLDERS) cpSync(home.at(folder), home.at(`start/${folder}`), { recursive: true });
}, 120_000);
afterAll(() => home.dispose());

function reset() {
  home.remove(...FOLDERS);
  for (const folder of FOLDERS) cpSync(home.at(`start/${folder}`), home.at(folder), { recursive: true });
}

const run = (place: Home, args: string[], killAt = 0) =>
  outcome(
    launch(place, process.execPath, ["--require", KILLER, BIN, ...args], { env: { KILL_AT: `${killAt}` } }),
  );

/** Runs a command to its end, and returns a seeded point from each of `kills` stretches of that run. */
async function pointsOf(place: Home, args: string[], kills: number) {
  const changes = Number(/changes: (\d+)/.exec((await run(place, args)).stderr)[1]);
  // The last change is the reply.
  const last = changes - 2;
  const count = Math.min(isFuzzing ? kills * 2 : kills, last);
  expect(count).toBeGreaterThanOrEqual(kills);
  let seed = SEED;
  return Array.from({ length: count }, (_, kill) => {
    seed = (seed * 48_271) % 2_147_483_647;
    const [from, to] = [kill, kill + 1].map((stretch) => Math.floor((stretch * last) / count));
    return 1 + from + (seed % (to - from));
  });
}

async function kill(place: Home, args: string[], at: number) {
  expect((await run(place, args, at)).status, `change ${at} was reached`).toBeNull();
}

/** The run after a kill is made in this process, which halves the time. */
async function withMemory(place: Home, use) {
  const memory = await place.open();
  return use(memory).finally(() => memory.close());
}

/** All but what counts runs: audit events, and tombstones of equal meaning. */
async function state() {
  const told = await withMemory(home, portraitOf);
  const files = [".backtrail/archive", ".backtrail/events", "shared"].flatMap((folder) =>
    filesIn(home.at(folder))
      .filter((name) => !/(?:audit|tombstones|traces)\.jsonl$/.test(name))
      .map((name) => [folder, name, readFileSync(join(home.at(folder), name), "latin1")]),
  );
  return { told, files };
}

describe.skipIf(isWindows)("a command that is killed", { timeout: 600_000 }, () => {
  test.each([
    { args: ["sync", "shared"], kills: 24, gone: SECRET, again: (memory) => memory.sync(home.at("shared")) },
    {
      args: ["forget", "--text", SECRET, "--yes"],
      kills: 18,
      gone: SECRET,
      again: (memory) => memory.forget({ text: SECRET }),
    },
    {
      args: ["forget", "--session", "parent", "--yes"],
      kills: 18,
      gone: PARENTS,
      again: (memory) => memory.forget({ session: "parent" }),
    },
  ])("ends as a clean run does: $args, at $kills seeded points", async ({ args, kills, gone, again }) => {
    reset();
    const points = await pointsOf(home, args, kills);
    const clean = await state();
    for (const at of points) {
      reset();
      await kill(home, args, at);
      await withMemory(home, again);
      expect(await state(), `killed at change ${at}`).toEqual(clean);
      expect(filesWith(home.data, gone), `${at}`).toEqual([]);
    }
  });

  test.each([
    { name: "a first index", isFirst: true },
    { name: "an index of what has grown, been rewritten and been forked", isFirst: false },
  ])("ends as a clean run does: $name, at 20 seeded points", async ({ isFirst }) => {
    const [main, rollout] = [claude("main").turn("wombat one"), codex("rollout").turn("wombat two")];
    const place = temporaryHome(main, rollout, copilot("rewound").turn("wombat kept").turn("wombat dropped"));
    const note = (summary) => [{ type: "custom_note", summary, timestamp: "2026-03-01T10:00:00Z" }];
    place.write(".backtrail/events/own.jsonl", note("wombat note"));
    if (!isFirst) await run(place, ["index"]);
    main.prompt("wombat three").run("git commit -m Feed", "[main 1a2b3c4] Feed the wombat");
    place.save(main, main.agent("a").turn("wombat four"), main.fork("fork").turn("wombat five"));
    place.save(rollout.turn("wombat six"), copilot("rewound").turn("wombat kept"));
    place.append(".backtrail/events/own.jsonl", note("wombat later"));
    cpSync(place.data, place.at("start"), { recursive: true });

    const portraits = async (memory) => {
      expect((await memory.refresh()).warnings).toEqual([]);
      const indexed = await portraitOf(memory, ["wombat"]);
      // What the index hides, such as a line archived twice, a rebuild shows.
      await memory.indexRebuild();
      return [indexed, await portraitOf(memory, ["wombat"])];
    };
    const points = await pointsOf(place, ["index"], 20);
    const clean = await withMemory(place, portraits);
    for (const at of points) {
      cpSync(place.at("start"), place.remove(".backtrail").data, { recursive: true });
      await kill(place, ["index"], at);
      expect(await withMemory(place, portraits), `killed at change ${at}`).toEqual(clean);
    }
  });
});
