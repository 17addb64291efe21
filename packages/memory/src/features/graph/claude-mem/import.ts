import { IMPORTED_OBSERVATION } from "@backtrail/activity/digests";
import { type ClaudeMemData, type ClaudeMemRecord, readClaudeMem } from "@backtrail/adapters";
import { openForeignDatabase } from "@backtrail/store";
import { appendUnknown, type ImportedEvent } from "../../../core/append-unknown.js";
import type { Core } from "../../../core/core.js";
import { databasePath, warningsOf } from "./open.js";

export async function importClaudeMem(
  core: Core,
  given: string | undefined,
  { dryRun = false, project }: NonNullable<Parameters<typeof appendUnknown>[2]>,
) {
  const { workspace } = core;
  const path = databasePath(workspace, given || true);
  const data = readClaudeMem(path, openForeignDatabase);
  // A prompt whose transcript is indexed would be a second hit.
  const prompts = workspace.read(({ snapshot }) =>
    data.prompts.filter(({ sessionId }) => !snapshot.sessions.byId(sessionId)),
  );
  const indexed = project === undefined ? data.prompts.length - prompts.length : 0;
  const tally = await appendUnknown(workspace, eventsOf({ ...data, prompts }), { dryRun, project });
  const counts = { ...tally, found: tally.found + indexed, known: tally.known + indexed };
  return { dryRun, sources: [path], ...counts, warnings: warningsOf(path, data) };
}

function* eventsOf({ observations, summaries, prompts }: ClaudeMemData): Generator<ImportedEvent> {
  for (const observation of observations) {
    yield {
      ...envelopeOf("o", observation),
      type: IMPORTED_OBSERVATION,
      // Text is never cut before it is masked, which could leave half a secret.
      summary:
        observation.title || observation.narrative.split("\n", 1)[0] || `Observation #${observation.id}`,
      body: observation.narrative,
      observation_type: observation.type,
      concepts: observation.concepts,
      files_read: observation.filesRead,
      files_modified: observation.filesModified,
      playbook_id: observation.playbookId || undefined,
    };
  }
  for (const summary of summaries.filter(({ text }) => text)) {
    const { text } = summary;
    yield {
      ...envelopeOf("s", summary),
      type: "claude_mem_summary",
      summary: text.split("\n", 1)[0],
      body: text,
    };
  }
  for (const prompt of prompts.filter(({ text }) => text))
    yield { ...envelopeOf("p", prompt), type: "prompt", display: prompt.text };
}

/** Row numbers start again in every database, so the time is part of the id. */
function envelopeOf(table: string, { id, time, project, sessionId, provider }: ClaudeMemRecord) {
  return {
    event_id: `claude-mem-${table}${id}-${time.toString(36)}`,
    timestamp: new Date(time).toISOString(),
    project: project || undefined,
    session_id: sessionId || undefined,
    provider: provider || undefined,
    claude_mem_id: id,
  };
}
