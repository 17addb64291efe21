import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import type { SessionInfo } from "@backtrail/memory";
import { groupBy } from "@backtrail/ranking";
import { removeFile, removeTree } from "@backtrail/schema/files";
import { inCheckout } from "../../command/folders.js";
import { BARE_NODE, backtrail, envOf, type Folders, run, runJson } from "../processes.js";
import { bareRow, type SpeedRow } from "../rows.js";
import type { MeasuredHistory } from "../subject.js";
import { median } from "../timing.js";

const CONFIG = {
  exclude: { directories: ["~/clients/**"], projects: ["secret-*"] },
  redaction: { patterns: ["ACME-\\d{6}"] },
  events: { commands: true },
};
const HINTS = { recall: { failures: true, rules: true, prompts: true, collisions: true } };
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
  { id: "hook-hints", measure: "Hook, a file edit, with hints on", payload: EDIT, config: HINTS, logs: true },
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
const HINT_CASES = [
  {
    id: "hint-edit",
    measure: "Hints, before an edit",
    payload: { ...EDIT, hook_event_name: "PreToolUse" },
    atMost: 1.6,
  },
  { id: "hint-command", measure: "Hints, after a command that went well", payload: COMMAND, atMost: 1.6 },
  {
    id: "hint-prompt",
    measure: "Hints, a prompt",
    payload: {
      hook_event_name: "UserPromptSubmit",
      prompt: "Why did the webhook retry queue deadlock after the deploy?",
    },
    atMost: 4,
  },
  {
    id: "hint-failure",
    measure: "Hints, a command that failed",
    payload: {
      ...COMMAND,
      hook_event_name: "PostToolUseFailure",
      error: "Exit code 1\nTypeError: cart.total is not a function",
    },
    atMost: 4,
  },
];
/** The first runs fill V8's code cache. */
const WARM_UPS = 3;

/** Measures the hook in an empty home, inside a repository, since logging reads no history. */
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
      // Many sessions that edit one file would each be told of the others.
      const own = { session_id: "s1", cwd, ...payload };
      const { ms, bareMs, rounds } = await timeHook({ home, data }, own, runs);
      checkLogged(data, logs ? rounds : 0);
      rows.push(bareRow(id, measure, ms, bareMs, 1.6));
    }
    return rows;
  } finally {
    removeTree(home);
  }
}

/** Measures the hooks that look for a hint, in the project of an indexed history that has the most sessions. */
export async function hintLatency(subject: MeasuredHistory): Promise<SpeedRow[]> {
  const sessions = await runJson<SessionInfo[]>(backtrail(subject, "sessions", "--limit", "1000"));
  const [busiest = []] = [...groupBy(sessions, ({ projectId }) => projectId).values()].sort(
    (a, b) => b.length - a.length,
  );
  const config = join(subject.data, "config.json");
  writeFileSync(config, JSON.stringify(HINTS));
  try {
    await run(backtrail(subject, "upkeep"));
    const rows: SpeedRow[] = [];
    for (const { id, measure, payload, atMost } of HINT_CASES) {
      const { ms, bareMs } = await timeHook(subject, { cwd: busiest[0]?.cwd, ...payload }, subject.runs);
      rows.push(bareRow(id, measure, ms, bareMs, atMost));
    }
    if (!existsSync(join(subject.data, "state", "hooks", "search.v8"))) throw new Error("No hook searched.");
    return rows;
  } finally {
    removeFile(config);
  }
}

/** Runs the plugin's hook, by default for a new session each time, in turn with bare Node. */
async function timeHook(folders: Folders, payload: object, runs: number) {
  const env = { ...envOf(folders), PATH: process.env.PATH ?? "" };
  const rounds = WARM_UPS + runs * 3;
  const bare: number[] = [];
  const hook: number[] = [];
  for (let round = 0; round < rounds; round++) {
    const input = JSON.stringify({ session_id: `hook-${round}`, ...payload });
    bare.push(timed(BARE_NODE.args, {}));
    hook.push(timed([inCheckout("packages/cli/dist/hook.js")], env, input));
    await refreshEnded(folders.data);
  }
  // A hook exits 0 even when it fails, and a failure is often fast.
  const log = join(folders.data, "state", "hooks.log");
  if (existsSync(log)) throw new Error(`The hook failed:\n${readFileSync(log, "utf8")}`);
  return { ms: median(hook.slice(WARM_UPS)), bareMs: median(bare.slice(WARM_UPS)), rounds };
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

function checkLogged(data: string, expected: number): void {
  const lines = readdirSync(data, { recursive: true, encoding: "utf8" })
    .filter((path) => /^events.*\d\.jsonl$/.test(path))
    .flatMap((path) => readFileSync(join(data, path), "utf8").trim().split("\n"));
  if (lines.length !== expected) throw new Error(`The hook logged ${lines.length} events, not ${expected}.`);
}
