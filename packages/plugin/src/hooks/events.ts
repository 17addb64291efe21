import { eventsOfCall } from "@backtrail/activity";
import type { EventInput } from "@backtrail/schema";
import { createRedactor } from "@backtrail/schema/log";
import { withCommitDetails } from "./commits.js";
import type { HookRun } from "./hook-run.js";
import { compactionEvents, milestoneEvents } from "./milestones.js";
import { stringField } from "./report.js";
import { toolCallOf } from "./tool-call.js";

/** The events that a report stands for. Most have none. */
export async function eventsOfReport(hookRun: HookRun): Promise<EventInput[]> {
  const { report, project, env } = hookRun;
  return (await ownEvents(hookRun)).map((event) => ({
    timestamp: report.time ? new Date(report.time).toISOString() : undefined,
    provider: report.provider,
    session_id: report.sessionId,
    agent_id: report.agentId,
    cwd: report.cwd,
    project: project?.project,
    project_id: project?.projectId,
    transcript_path: stringField(report.fields.transcript_path),
    playbook_id: env.BACKTRAIL_PLAYBOOK_ID || undefined,
    ...event,
  }));
}

async function ownEvents(hookRun: HookRun): Promise<EventInput[]> {
  const { report, config } = hookRun;
  const { event, provider, sessionId, cwd } = report;
  if (event === "PostCompact") return compactionEvents(hookRun);
  if (event !== "PostToolUse" && event !== "PostToolUseFailure") return milestoneEvents(hookRun);
  const tool = toolCallOf(report);
  const setting = { sessionId, provider, cwd, commands: config.events.commands };
  const { call, result } = tool;
  let events = eventsOfCall(call, result, setting);
  if (events.some((each) => each.command)) {
    // Events hold the command cut short, and half a secret cannot be recognised, so the input is redacted first.
    const input = JSON.parse(createRedactor(config.redaction).redactJson(JSON.stringify(call.input)));
    events = eventsOfCall({ ...call, input }, result, setting);
  }
  return (await withCommitDetails(events, tool, hookRun)).map((each) => ({
    ...each,
    tool_call_id: stringField(report.fields.tool_use_id),
  }));
}
