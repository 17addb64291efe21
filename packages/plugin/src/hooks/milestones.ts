import { runGit } from "@backtrail/memory/actions";
import { createRedactor } from "@backtrail/redact";
import type { EventInput } from "@backtrail/schema";
import type { Occasion } from "./occasion.js";
import { textOf } from "./report.js";

const SUMMARY_CHARACTERS = 8000;

/** The event of a compaction, or of the end of a sub-agent or a session. */
export function milestoneEvents(occasion: Occasion): EventInput[] {
  const { event, fields } = occasion.report;
  const milestone = (family: string, given: unknown, says: string, salience: number): EventInput[] => {
    const kind = textOf(given)?.slice(0, 80) ?? "other";
    const type = `milestone_${family}_${kind.replace(/[^\w-]+/g, "_")}`;
    return [{ type, summary: `${says} (${kind})`, salience, ...gitState(occasion) }];
  };
  switch (event) {
    case "PreCompact":
      return milestone("compaction", fields.trigger, "Context compacted", 0.4);
    case "SessionEnd":
      return milestone("session_end", fields.reason, "Session ended", 0.5);
    case "SubagentStop":
      // Claude Code's own helpers, such as the one that compacts, have no type.
      return textOf(fields.agent_type)
        ? milestone("agent", fields.agent_type, "Sub-agent finished", 0.4)
        : [];
    default:
      return [];
  }
}

/** The summary that a compaction wrote, where the client sends it. */
export function compactionEvents({ report: { fields }, config }: Occasion): EventInput[] {
  const { redact } = createRedactor(config.redaction);
  const given = textOf(fields.compact_summary) ?? "";
  const start = Math.max(given.indexOf("<summary>"), 0);
  const text = redact(given.slice(start, start + SUMMARY_CHARACTERS * 2))
    .replace(/<\/?summary>/g, "")
    .trim();
  if (text === "") return [];
  return [
    {
      type: "derived_compaction_summary",
      summary: text.slice(0, SUMMARY_CHARACTERS).toWellFormed(),
      salience: 0.35,
      summary_truncated: text.length > SUMMARY_CHARACTERS,
      compaction_trigger: textOf(fields.trigger),
      canonical: false,
    },
  ];
}

function gitState({ report, project, env, timeLeft, warn }: Occasion): Record<string, unknown> {
  const state: Record<string, unknown> = {};
  const directory = report.cwd;
  if (!directory || !project?.resolved) return state;
  const lines = (...args: string[]) =>
    runGit({ directory, env, timeoutMs: timeLeft() }, args).split("\n").filter(Boolean);
  try {
    state.recent_commits = lines(
      "log",
      "--max-count=5",
      "--format=%h %s",
      "--ignore-missing",
      "HEAD",
      "--",
    ).join("|");
    const [head = "", ...changes] = lines(
      "status",
      "--porcelain",
      "--branch",
      "--no-ahead-behind",
      "--no-renames",
    );
    state.git_branch = /^## (?!HEAD \()(?:No commits yet on )?(\S+?)(?:\.\.\.|$)/.exec(head)?.[1];
    state.git_dirty_files = changes.length;
  } catch (error) {
    warn(error);
  }
  return state;
}
