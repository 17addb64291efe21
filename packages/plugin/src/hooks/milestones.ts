import type { EventInput } from "@backtrail/schema";
import { createRedactor } from "@backtrail/schema/log";
import { checkoutFacts } from "./checkout.js";
import type { HookRun } from "./hook-run.js";
import { stringField } from "./report.js";

const SUMMARY_CHARACTERS = 8000;

/** The event of a compaction, or of the end of a sub-agent or a session. */
export function milestoneEvents({ report, project }: HookRun): EventInput[] {
  const { event, fields, cwd, time, agentId, sessionId } = report;
  const milestone = (family: string, given: unknown, says: string, salience: number): EventInput[] => {
    const kind = stringField(given)?.slice(0, 80) ?? "other";
    const type = `milestone_${family}_${kind.replace(/[^\w-]+/g, "_")}`;
    return [
      {
        ...(time && { event_id: `${family}-${agentId ?? sessionId}-${time}` }),
        type,
        summary: `${says} (${kind})`,
        salience,
        ...(cwd && project?.resolved && checkoutFacts(cwd)),
      },
    ];
  };
  switch (event) {
    case "PreCompact":
      return milestone("compaction", fields.trigger, "Context compacted", 0.4);
    case "SessionEnd":
      return milestone("session_end", fields.reason, "Session ended", 0.5);
    case "SubagentStop":
      // Claude Code's own helpers, such as the one that compacts, have no type.
      return stringField(fields.agent_type)
        ? milestone("agent", fields.agent_type, "Sub-agent finished", 0.4)
        : [];
    default:
      return [];
  }
}

/** The summary that a compaction wrote, where the client sends it. */
export function compactionEvents({ report: { fields }, config }: HookRun): EventInput[] {
  const { redact } = createRedactor(config.redaction);
  const given = stringField(fields.compact_summary) ?? "";
  const start = Math.max(given.indexOf("<summary>"), 0);
  const text = redact(given.slice(start))
    .replace(/<\/?summary>/g, "")
    .trim();
  if (text === "") return [];
  return [
    {
      type: "derived_compaction_summary",
      summary: text.slice(0, SUMMARY_CHARACTERS).toWellFormed(),
      salience: 0.35,
      summary_truncated: text.length > SUMMARY_CHARACTERS,
      compaction_trigger: stringField(fields.trigger),
      canonical: false,
    },
  ];
}
