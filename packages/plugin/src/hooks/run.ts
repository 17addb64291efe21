import { writeSync } from "node:fs";
import { appendEvents, type Config, exclusionsOf, loadConfig } from "@backtrail/schema/log";
import { eventsOfReport } from "./events.js";
import { hintFor } from "./hints/hint.js";
import type { HookRun, HookSetting } from "./hook-run.js";
import { launchRefresh } from "./launch-refresh.js";
import { projectAt } from "./project.js";
import { type HookReport, parseReport } from "./report.js";
import { sessionContext } from "./session-start.js";
import { logFailure, touch } from "./state.js";
import { readPayload } from "./stdin.js";

/** What a run may spend on other processes. Claude Code ends a SessionEnd hook after 1.5 s. */
const DEADLINES_MS: Readonly<Record<string, number>> = { SessionStart: 6000, SessionEnd: 1000 };
const DEADLINE_MS = 3000;

/**
 * Handles the payload that a client wrote to standard input: logs its events, and prints the hint or the
 * context for a new session that config.json asks for. It never rejects; a failure leaves a line in `state/hooks.log`.
 */
export async function runHook({ env, cli, isTimed = false }: HookSetting): Promise<void> {
  let report: HookReport | undefined;
  let config: Config | undefined;
  const warn = (error: unknown) => logFailure(env, error, { report, redaction: config?.redaction });
  try {
    report = parseReport(await readPayload(isTimed), env);
    const deadline = Date.now() + (DEADLINES_MS[report.event] ?? DEADLINE_MS);
    const timeLeft = () => Math.max(deadline - Date.now(), 1);
    touch(env, `heard-${report.provider}`);
    config = await loadConfig(env);

    const project = report.cwd ? projectAt(report.cwd, env, timeLeft()) : undefined;
    const hookRun = { report, env, config, project, timeLeft, warn };
    if (await isExcluded(hookRun)) return;
    const events = await eventsOfReport(hookRun);
    if (events.length > 0) await appendEvents(events, { env, config });
    const hint = await hintFor(hookRun);
    giveContext(report, report.event === "SessionStart" ? sessionContext(hookRun, cli) : hint);
  } catch (error) {
    warn(error);
  } finally {
    // The refresh starts last. Otherwise it would lock the index while the context is read, and could miss the
    // session's last event.
    try {
      if (config && (report?.event === "SessionStart" || report?.event === "SessionEnd"))
        launchRefresh(env, cli);
    } catch (error) {
      warn(error);
    }
  }
}

/** A session is excluded by where it started, which `cwd` no longer tells after a `cd`. */
async function isExcluded({ report, env, config, project, timeLeft }: HookRun): Promise<boolean> {
  const covers = await exclusionsOf(config.exclude);
  if (!covers) return false;
  const start = env.CLAUDE_PROJECT_DIR;
  return (
    covers({ cwd: report.cwd, ...project }) ||
    (!!start && start !== report.cwd && covers({ cwd: start, ...projectAt(start, env, timeLeft()) }))
  );
}

/** Has the client show its model a text. The reply holds no decision, so it neither blocks nor approves a call. */
function giveContext({ provider, event }: HookReport, additionalContext: string): void {
  if (!additionalContext) return;
  // Copilot ignores the nested form, and Codex fails on the flat one.
  const reply =
    provider === "copilot"
      ? { additionalContext }
      : { hookSpecificOutput: { hookEventName: event, additionalContext } };
  // Context is far smaller than a pipe, so one write takes it all.
  writeSync(1, `${JSON.stringify(reply)}\n`);
}
