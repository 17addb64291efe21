import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { appendEvent } from "@backtrail/schema/log";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { filesWith } from "../../memory/test/support/custody.js";
import { filesIn } from "../../memory/test/support/home.js";
import { codex } from "../../memory/test/support/transcripts.js";
import { BIN, claude, Home, isWindows, launch, outcome } from "./support.js";

const KILLS = process.env.BACKTRAIL_FUZZ ? 100 : 3;
const KILLER = fileURLToPath(new URL("kill-at.cjs", import.meta.url));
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

const run = (args: string[], killAt = 0) =>
  outcome(
    launch(home, process.execPath, ["--require", KILLER, BIN, ...args], { env: { KILL_AT: `${killAt}` } }),
  );

/** All but what counts runs: audit events, and tombstones of equal meaning. */
async function state() {
  const memory = await home.open();
  const sessions = await memory.sessions({ limit: Infinity });
  const told = await Promise.all(sessions.map(({ sessionId }) => memory.context(sessionId)));
  await memory.close();
  const files = [".backtrail/archive", ".backtrail/events", "shared"].flatMap((folder) =>
    filesIn(home.at(folder))
      .filter((name) => !/(?:audit|tombstones|traces)\.jsonl$/.test(name))
      .map((name) => [folder, name, readFileSync(join(home.at(folder), name), "latin1")]),
  );
  return { told, files };
}

describe.skipIf(isWindows).each([
  { name: "sync", args: ["sync", "shared"], gone: SECRET },
  { name: "forget --text", args: ["forget", "--text", SECRET, "--yes"], gone: SECRET },
  { name: "forget --session", args: ["forget", "--session", "parent", "--yes"], gone: PARENTS },
])("$name", ({ args, gone }) => {
  test(`killed at ${KILLS} seeded points, ends as a clean run does`, {
    timeout: 60_000 + KILLS * 15_000,
  }, async () => {
    reset();
    const changes = Number(/changes: (\d+)/.exec((await run(args)).stderr)[1]);
    expect(filesWith(home.data, gone)).toEqual([]);
    const clean = await state();
    for (let kill = 0, seed = 20_261; kill < KILLS; kill++) {
      seed = (seed * 48_271) % 2_147_483_647;
      // One point from each stretch of the run. The last change is the reply.
      const at = 1 + Math.floor(((kill + seed / 2_147_483_647) / KILLS) * (changes - 2));
      reset();
      expect((await run(args, at)).status, `change ${at} was reached`).toBeNull();
      const again = await run(args);
      expect(again.status, `${at}: ${again.stderr}`).toBe(0);
      expect(await state(), `killed at change ${at} of ${changes}`).toEqual(clean);
      expect(filesWith(home.data, gone), `${at}`).toEqual([]);
    }
  });
});
