import { eventsOfCall } from "@backtrail/activity";
import type { EventInput } from "@backtrail/schema";
import { createRedactor } from "@backtrail/schema/log";
import { withCommitDetails } from "./commits.js";
import { compactionEvents, milestoneEvents } from "./milestones.js";
import type { Occasion } from "./occasion.js";
import { stringField } from "./report.js";
import { toolCallOf } from "./tool-call.js";

/** The events that a report stands for. Most have none. */
export function eventsOfReport(occasion: Occasion): EventInput[] {
  const { report, project, env } = occasion;
  return ownEvents(occasion).map((event) => ({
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

function ownEvents(occasion: Occasion): EventInput[] {
  const { report, config } = occasion;
  const { event, provider, sessionId, cwd } = report;
  if (event === "PostCompact") return compactionEvents(occasion);
  if (event !== "PostToolUse" && event !== "PostToolUseFailure") return milestoneEvents(occasion);
  const tool = toolCallOf(report);
  const setting = { sessionId, provider, cwd, commands: config.events.commands };
  const { call, result } = tool;
  let events = eventsOfCall(call, result, setting);
  if (events.some((each) => each.command)) {
    // These hold the command cut short, and half a secret cannot be recognised.
    const input = JSON.parse(createRedactor(config.redaction).redactJson(JSON.stringify(call.input)));
    events = eventsOfCall({ ...call, input }, result, setting);
  }
  return withCommitDetails(events, tool, occasion).map((each) => ({
    ...each,
    tool_call_id: stringField(report.fields.tool_use_id),
  }));
}
