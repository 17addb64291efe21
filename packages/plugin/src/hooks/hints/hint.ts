import { join } from "node:path";
import { scriptOf } from "@backtrail/activity";
import {
  collisionHints,
  type Hint,
  intentOf,
  mayHaveFailed,
  readGuards,
  ruleHints,
} from "@backtrail/activity/hints";
import type { HintsOptions } from "@backtrail/memory";
import { RECALL_END, RECALL_START } from "@backtrail/schema";
import { dataDirectory, normalizeDirectory } from "@backtrail/schema/log";
import type { HookRun } from "../hook-run.js";
import { hasHookBeforeCalls } from "../registered.js";
import { stringField } from "../report.js";
import { toolCallOf, wholeCallOf } from "../tool-call.js";
import { liveEdits, noteDoing } from "./live-edits.js";
import { firstUntold, noteCompaction } from "./told.js";

/** The hint for the moment that a hook reports, between the recall markers. Empty for none, as nearly always. */
export async function hintFor(hookRun: HookRun): Promise<string> {
  const { report, config, project, env } = hookRun;
  const { event, fields, cwd, provider } = report;
  if (!cwd || !project || !Object.values(config.recall).includes(true)) return "";
  let hint: Hint | undefined;
  if (event === "UserPromptSubmit") hint = await promptHint(hookRun, cwd);
  else if (event === "PreToolUse") hint = callHint(hookRun, cwd, project);
  else if (event === "PostToolUse" || event === "PostToolUseFailure") {
    hint = await failureHint(hookRun, cwd);
    // A client shows either hint with the call's result, so this serves as well where no hook runs before it.
    if (!hint && !hasHookBeforeCalls(env, provider)) hint = callHint(hookRun, cwd, project);
  } else if (event.endsWith("Compact") || fields.source === "compact") noteCompaction(hookRun);
  return hint ? `${RECALL_START} ${hint.text}\n${RECALL_END}` : "";
}

async function promptHint(hookRun: HookRun, cwd: string): Promise<Hint | undefined> {
  const { report, config } = hookRun;
  const prompt = stringField(report.fields.prompt)?.trim();
  // A sub-agent's task and a client's notice, which comes in tags, are nothing that the person asked.
  if (!prompt || report.agentId || /^<[a-z]+[-_][\w-]+>/.test(prompt)) return undefined;
  if (config.recall.collisions) await noteDoing(hookRun, prompt);
  return config.recall.prompts ? searched(hookRun, { cwd, prompt }) : undefined;
}

async function failureHint(hookRun: HookRun, cwd: string): Promise<Hint | undefined> {
  if (!hookRun.config.recall.failures) return undefined;
  const { call, result } = toolCallOf(hookRun.report);
  const { text: output, exitCode, isError } = result;
  const failure = { command: scriptOf(call), output, exitCode, isError };
  return failure.command && mayHaveFailed(failure) ? searched(hookRun, { cwd, failure }) : undefined;
}

async function searched(hookRun: HookRun, query: HintsOptions): Promise<Hint | undefined> {
  const { searchHints } = await import("./search.js");
  const { env, project } = hookRun;
  return firstUntold(hookRun, await searchHints(env, { ...query, projectId: project?.projectId }));
}

/** It reads two small files and no database, since it runs for every edit and command. */
function callHint(hookRun: HookRun, cwd: string, project: NonNullable<HookRun["project"]>): Hint | undefined {
  const { report, config, env } = hookRun;
  const { rules, collisions } = config.recall;
  if (!rules && !collisions) return undefined;
  const intent = intentOf(wholeCallOf(report), normalizeDirectory(cwd), project.root);
  const moment = { sessionId: report.sessionId, time: Date.now() };
  const candidates = [
    ...(collisions ? collisionHints(intent, liveEdits(hookRun, intent), moment) : []),
    ...(rules ? ruleHints(intent, readGuards(join(dataDirectory(env), "index"), project.projectId)) : []),
  ];
  return firstUntold(hookRun, candidates);
}
