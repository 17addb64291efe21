import { dirname, join } from "node:path";
import { homeDirectory } from "@backtrail/schema/log";
import type { HookRun } from "../hook-run.js";
import { stringField } from "../report.js";
import { tailOf } from "../tail.js";

const TRANSCRIPT_BYTES = 2 ** 20;
const INSTRUCTION_BYTES = 2 ** 17;
/** The record of a compaction in each client's transcript. Inside a string, its quotes would be escaped. */
const COMPACTIONS = [
  '"subtype":"compact_boundary"',
  '"type":"compacted"',
  '"type":"session.compaction_complete"',
];
/** What each client loads from the working directory and those above it. */
const INSTRUCTIONS = {
  claude: ["CLAUDE.md", "CLAUDE.local.md", ".claude/CLAUDE.md"],
  codex: ["AGENTS.md"],
  copilot: ["AGENTS.md", "CLAUDE.md", ".github/copilot-instructions.md"],
};

/** What an agent can read now: its prompt, the end of its transcript since the last compaction, and its instructions. */
export function textInView(hookRun: HookRun): string {
  const { provider, cwd = "", fields } = hookRun.report;
  const transcript = tailOf(transcriptOf(hookRun), TRANSCRIPT_BYTES);
  const start = Math.max(0, ...COMPACTIONS.map((mark) => transcript.lastIndexOf(mark)));
  const instructions = foldersUpFrom(cwd).flatMap((folder) =>
    INSTRUCTIONS[provider].map((name) => tailOf(join(folder, name), INSTRUCTION_BYTES)),
  );
  return [stringField(fields.prompt), transcript.subarray(start), ...instructions].join("\n");
}

function transcriptOf({ report: { provider, sessionId, agentId, fields }, env }: HookRun): string {
  if (provider === "copilot")
    return join(
      env.COPILOT_HOME || join(homeDirectory(env), ".copilot"),
      "session-state",
      sessionId,
      "events.jsonl",
    );
  const given = stringField(fields.transcript_path) ?? "";
  // Inside a sub-agent, Claude Code still names the session's transcript.
  return provider === "claude" && agentId
    ? join(given.replace(/\.jsonl$/, ""), "subagents", `agent-${agentId}.jsonl`)
    : given;
}

function foldersUpFrom(folder: string): string[] {
  return folder === dirname(folder) ? [folder] : [folder, ...foldersUpFrom(dirname(folder))];
}
