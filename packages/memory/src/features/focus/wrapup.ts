import { BacktrailError, formatRef, RECALL_START } from "@backtrail/schema";
import type { SessionRecord } from "@backtrail/store";
import type { Core } from "../../core/core.js";
import { directoryOf } from "../../core/options/places.js";
import { listOf } from "../../core/options/values.js";
import type { View } from "../../core/workspace.js";
import { readEvent } from "../../read/events/read-event.js";
import { inSession, record } from "../../read/events/record.js";
import { isoTime, titleOf } from "../../read/sessions/sessions.js";
import { openIn } from "./investigations.js";
import { firstText, itemOf, researchIn } from "./items.js";
import type { WrapupOptions } from "./options.js";
import { latestOf, noteSessionOf } from "./place.js";
import type { WrapupResult } from "./schemas.js";

const MOST_LISTED = 20;

export async function wrapup(core: Core, options: WrapupOptions): Promise<WrapupResult> {
  const summary = options.summary?.trim();
  const decisions = listOf(options.decision) ?? [];
  const unresolved = listOf(options.unresolved) ?? [];
  const insight = options.insight;
  if (!summary && (summary === "" || insight || decisions.length + unresolved.length > 0)) {
    throw new BacktrailError(
      "invalid_argument",
      (named) =>
        `${named("summary")} must be given too: a paragraph on what was done, and why. Nothing was recorded.`,
    );
  }
  const { digest, fields } = (await core.readable()).read((view) => {
    const place = noteSessionOf(view, options);
    const exactDirectory = directoryOf(view.settings, options.cwd ?? ".");
    const session = place.fields.session_id
      ? place.session
      : options.project
        ? latestOf(view, options.project)
        : view.snapshot.sessions.list({ exactDirectory, automated: false, limit: 1 })[0];
    return {
      digest: session ? digestOf(view, session) : null,
      fields: { ...place.fields, ...(session && inSession(session)) },
    };
  });
  if (!summary) return { marker: RECALL_START, digest, recorded: null };
  const { event_id: eventId } = await record(core, {
    type: "milestone_session_wrapup",
    summary,
    salience: 0.9,
    ...fields,
    decisions,
    unresolved,
    key_insight: insight,
    git_branch: digest?.branch || undefined,
    digest: digest
      ? { turns: digest.turnCount, files: digest.files, commits: digest.commits.map((commit) => commit.text) }
      : undefined,
  });
  return { marker: RECALL_START, digest, recorded: formatRef({ type: "event", eventId }) };
}

function digestOf(view: View, session: SessionRecord): WrapupResult["digest"] {
  const entries = view.snapshot.timeline.entriesOf(session);
  const read = (family: string) =>
    entries.filter(({ type }) => type.startsWith(family)).map((entry) => readEvent(view, entry));
  const relative = (path: string) =>
    path.startsWith(`${session.cwd}/`) ? path.slice(session.cwd.length + 1) : path;
  const files = read("tool_file_edit").flatMap((event) =>
    [event.files].flat().flatMap((file) => firstText(file) || []),
  );
  const turns = view.snapshot.turns
    .turns(session.id, null)
    .filter((turn) => !turn.abandoned && !turn.inherited);
  return {
    sessionId: session.sessionId,
    title: titleOf(session),
    project: session.project,
    branch: session.gitBranch,
    startedAt: isoTime(session.startedAt),
    lastAt: isoTime(session.lastAt),
    turnCount: session.turnCount,
    prompts: turns.flatMap((turn) => turn.prompt ?? []).slice(-MOST_LISTED),
    files: [...new Set(files.map(relative))],
    commits: read("git_commit").map((event) => itemOf(event)),
    pushes: entries.filter(({ type }) => type === "git_push").length,
    research: researchIn(read("research_")).slice(-MOST_LISTED),
    openInvestigations: openIn(view, { sessionId: session.sessionId }),
  };
}
