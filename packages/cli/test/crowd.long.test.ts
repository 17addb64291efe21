import { setTimeout as pause } from "node:timers/promises";
import { BIN, cli, KILLER, launch, outcome, temporaryHome } from "@backtrail/testing/cli";
import { portraitOf } from "@backtrail/testing/results";
import { jsonl, PROVIDERS } from "@backtrail/testing/transcripts";
import { expect, test } from "vitest";

const ROUNDS = 4;
const COMMANDS = [...Array(5).fill("search wombat --limit 10000"), "index", "graph search wombat"];

test("eight processes search and refresh while transcripts grow, and one of them keeps dying", async () => {
  const sessions = PROVIDERS.map(({ provider, start }) => start(provider).turn(`wombat ${provider}`));
  const home = temporaryHome(...sessions);
  let isGrowing = true;
  const growing = (async () => {
    for (let turn = 0; isGrowing && turn < 100; turn++) {
      for (const session of sessions) {
        const known = session.records.length;
        const lines = jsonl(session.turn(`wombat ${session.id} step${turn}`).records.slice(known));
        home.append(session.path, lines.slice(0, 50));
        await pause(30);
        home.append(session.path, lines.slice(50));
      }
    }
  })();

  const repeat = async (command: string) => {
    for (let round = 0, known = 0; round < ROUNDS; round++) {
      const { status, stdout, stderr } = await cli(home, [...command.split(" "), "--json"]);
      expect(status, `${command}: ${stdout}${stderr}`).toBe(0);
      expect(stdout + stderr).not.toContain("damaged");
      if (!command.startsWith("search")) continue;
      const hits = JSON.parse(stdout).results.flatMap(({ hits }) => hits);
      const refs = hits.flatMap(({ ref, duplicates = [] }) => [ref, ...duplicates]);
      expect(new Set(refs).size, "no hit comes twice").toBe(refs.length);
      expect(refs.length, "no hit goes missing").toBeGreaterThanOrEqual(known);
      known = refs.length;
    }
  };
  const dieRepeatedly = async () => {
    for (let round = 1; round <= ROUNDS; round++) {
      const env = { KILL_AT: `${round * 4}` };
      await outcome(launch(home, process.execPath, ["--require", KILLER, BIN, "index"], { env }));
    }
  };
  const ends = await Promise.allSettled([...COMMANDS.map(repeat), dieRepeatedly()]);
  isGrowing = false;
  await growing;
  for (const end of ends) if (end.status === "rejected") throw end.reason;

  // A session's time is its file's when it was last read, which a race may have left a moment behind.
  home.save(...sessions.map((session) => session.turn("wombat last")));
  const portrait = await portraitOf(await home.refreshed(), ["wombat"]);
  expect(portrait.sessions.map(({ turnCount }) => turnCount > 2)).toEqual([true, true, true]);
  expect(portrait).toEqual(await portraitOf(await home.afresh(), ["wombat"]));
});
