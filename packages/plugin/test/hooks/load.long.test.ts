import { existsSync, readdirSync } from "node:fs";
import { tryLock } from "@backtrail/store";
import { diagnostics, hook, hookHome, logged, PAYLOADS, settled, watched } from "@backtrail/testing/hooks";
import { claude } from "@backtrail/testing/transcripts";
import { expect, test } from "vitest";

const cwd = "/work/shop";
const start = { ...PAYLOADS["claude-code"]["SessionStart.startup"], cwd };
const end = { ...PAYLOADS["claude-code"]["SessionEnd.other"], cwd };
const edit = PAYLOADS["claude-code"]["PostToolUse.Edit"];
const bash = (command, stdout = "") => ({
  ...PAYLOADS["claude-code"]["PostToolUse.Bash.git-commit"],
  tool_input: { command },
  tool_response: { stdout },
});

/** An orphan that has ended stays listed until something reaps it, which in a container may be never. */
function isRunning(pid) {
  if (process.platform === "linux") return existsSync(`/proc/${pid}/exe`);
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}

test("pitfall 29: a hook ends, with status 0, given 50 MB of output, of content or of command", async () => {
  const home = hookHome();
  const much = "a line of many\n".repeat(50e6 / 15);
  await hook(home, bash("make && git commit -m Big", `${much}[main 1234567] Big\n`));
  await hook(home, { ...edit, tool_input: { file_path: "/big.txt", content: much } });
  await hook(home, bash(`cat > big.md <<EOF\n${much}EOF\n`));
  expect((await logged(home)).map(({ summary }) => summary)).toEqual([
    "[other] Commit 1234567: Big",
    "Modified: /big.txt",
    "Modified: big.md (via bash)",
  ]);
});

test("fifty at once, on a new data folder, lose and tear nothing", async () => {
  const home = hookHome();
  const paths = Array.from({ length: 50 }, (_, n) => `/${n}/${"long/".repeat(n * 20)}a.js`);
  await Promise.all(
    paths.map((path, n) => hook(home, { ...edit, tool_use_id: `c${n}`, tool_input: { file_path: path } })),
  );
  const events = await logged(home);
  expect(events.flatMap(({ files }) => files).sort()).toEqual(paths.sort());
  expect(new Set(events.map((event) => event.event_id)).size).toBe(50);
  expect(readdirSync(home.at(".backtrail/events"))).toHaveLength(1);
  expect(diagnostics(home)).toBe("");
});

test("pitfall 26: 100 restarts share one process, which misses nothing and then ends", async () => {
  const session = claude("s1").turn("first");
  const home = hookHome(session);
  const { env, started } = watched(home);
  const release = tryLock(home.at(".backtrail/state/writer.lock"));
  for (let round = 0; round < 10; round++) {
    await Promise.all(Array.from({ length: 10 }, (_, n) => hook(home, n % 2 ? end : start, { env })));
  }
  home.save(session.turn("the zorblax valve"));
  await hook(home, end, { env });
  release();
  await settled(home);
  expect(started()).toMatchObject([{ command: "hook --refresh" }]);
  await expect.poll(() => isRunning(started()[0].pid), { timeout: 60_000 }).toBe(false);
  expect((await (await home.open()).search("zorblax")).totalHits).toBe(1);
});
