import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import { removeTree } from "@backtrail/schema/files";
import { inCheckout } from "../../command/folders.js";
import { BARE_NODE, envOf } from "../processes.js";
import { bareRow, type SpeedRow } from "../rows.js";
import type { MeasuredHistory } from "../subject.js";
import { median } from "../timing.js";

const CONFIG = {
  exclude: { directories: ["~/clients/**"], projects: ["secret-*"] },
  redaction: { patterns: ["ACME-\\d{6}"] },
  events: { commands: true },
};
const EDIT = { hook_event_name: "PostToolUse", tool_name: "Edit", tool_input: { file_path: "src/cart.js" } };
const COMMAND = {
  ...EDIT,
  tool_name: "Bash",
  tool_input: { command: "npm test" },
  tool_response: { stdout: "ok" },
};
const CASES = [
  { id: "hook", measure: "Hook, a file edit", payload: EDIT, logs: true },
  {
    id: "hook-config",
    measure: "Hook, a command, with a config.json",
    payload: COMMAND,
    config: CONFIG,
    logs: true,
  },
  {
    id: "hook-start",
    measure: "Hook, session start",
    payload: { hook_event_name: "SessionStart" },
    logs: false,
  },
  {
    id: "hook-compact",
    measure: "Hook, a compaction",
    payload: { hook_event_name: "PreCompact" },
    logs: true,
  },
  { id: "hook-end", measure: "Hook, session end", payload: { hook_event_name: "SessionEnd" }, logs: true },
];
/** The first runs fill V8's code cache. */
const WARM_UPS = 3;

/** Measures the hook in an empty home, inside a repository, since a hook reads no history. */
export async function hookLatency({ runs }: Pick<MeasuredHistory, "runs">): Promise<SpeedRow[]> {
  const home = mkdtempSync(join(tmpdir(), "backtrail-hook-"));
  const cwd = join(home, "shop");
  const { PATH = "" } = process.env;
  try {
    execFileSync("git", ["init", "--quiet", cwd], { env: { HOME: home, PATH } });
    execFileSync("git", ["remote", "add", "origin", "https://example.com/shop"], {
      cwd,
      env: { HOME: home, PATH },
    });
    const rows: SpeedRow[] = [];
    for (const { id, measure, payload, config, logs } of CASES) {
      const data = join(home, id);
      mkdirSync(data);
      if (config) writeFileSync(join(data, "config.json"), JSON.stringify(config));
      const input = JSON.stringify({ session_id: "s1", cwd, ...payload });
      const bare: number[] = [];
      const hook: number[] = [];
      for (let round = 0; round < WARM_UPS + runs * 3; round++) {
        bare.push(timed(BARE_NODE.args, {}));
        hook.push(
          timed([inCheckout("packages/cli/dist/hook.js")], { ...envOf({ home, data }), PATH }, input),
        );
        await refreshEnded(data);
      }
      checkWork(data, logs ? hook.length : 0);
      rows.push(bareRow(id, measure, median(hook.slice(WARM_UPS)), median(bare.slice(WARM_UPS)), 1.6));
    }
    return rows;
  } finally {
    removeTree(home);
  }
}

function timed(args: readonly string[], env: Record<string, string>, input?: string): number {
  const started = performance.now();
  execFileSync(process.execPath, args, { env, input });
  return performance.now() - started;
}

/** Waits for the hook's detached refresh, which would slow the next run of bare Node and make the hook look faster. */
async function refreshEnded(data: string): Promise<void> {
  const lock = join(data, "state", "hooks", "refresh.pid");
  if (!existsSync(lock)) return;
  for (const deadline = Date.now() + 60_000; existsSync(lock); await pause(10)) {
    if (Date.now() > deadline) throw new Error("The refresh that a hook launched has not ended.");
  }
  await pause(50);
}

/** Checks that the hook logged its events, because it exits 0 even when it fails, and a failure is often fast. */
function checkWork(data: string, expected: number): void {
  const log = join(data, "state", "hooks.log");
  if (existsSync(log)) throw new Error(`The hook failed:\n${readFileSync(log, "utf8")}`);
  const lines = readdirSync(data, { recursive: true, encoding: "utf8" })
    .filter((path) => /^events.*\d\.jsonl$/.test(path))
    .flatMap((path) => readFileSync(join(data, path), "utf8").trim().split("\n"));
  if (lines.length !== expected) throw new Error(`The hook logged ${lines.length} events, not ${expected}.`);
}
