import { statSync } from "node:fs";
import { statementsOf } from "@backtrail/activity";
import { asTitle } from "@backtrail/activity/digests";
import {
  type ClaudeMemData,
  type ClaudeMemObservation,
  claudeMemPath,
  readClaudeMem,
} from "@backtrail/adapters";
import type { Edge } from "@backtrail/causal-graph";
import { type GraphSource, linkOnce } from "@backtrail/causal-graph/stored";
import { createRedactor } from "@backtrail/redact";
import type { StoredObservation } from "@backtrail/schema";
import { openForeignDatabase } from "@backtrail/store";
import { createProjection, GraphStore } from "@backtrail/store/projections";
import { counted } from "../../../core/text/format.js";
import type { Workspace } from "../../../core/workspace.js";

/** How evidence cites an observation of a database that is read in place. */
export const CLAUDE_MEM_REF = "claude-mem:";

type Source = GraphSource & { store: GraphStore<Edge> };

/** A server asks again and again, so the last graph is kept for as long as its database stands still. */
const opened = new WeakMap<Workspace, { stamp: string; source: Source }>();

export function databasePath({ settings }: Workspace, given: string | true): string {
  return claudeMemPath(settings.env, settings.home, given === true ? undefined : given);
}

export function warningsOf(path: string, { unreadableRows, brokenMetadata }: ClaudeMemData): string[] {
  return [
    unreadableRows > 0 && `Left out ${counted(unreadableRows, "row")} of ${path} with no time or no id.`,
    brokenMetadata > 0 &&
      `The metadata of ${counted(brokenMetadata, "observation")} in ${path} is no JSON object, so a playbook may lack them.`,
  ].filter((warning) => warning !== false);
}

function titleOf(id: number, title: string, narrative: string): string {
  return asTitle(title || (statementsOf(narrative)[0] ?? "")) || `Observation #${id}`;
}

/** Builds the graph of a claude-mem database in memory. Nothing is written anywhere. */
export function openClaudeMem(workspace: Workspace, given: string | true, isAnew: boolean): Source {
  const path = databasePath(workspace, given);
  const stamp = [path, stampOf(path), stampOf(`${path}-wal`), workspace.settings.stamp].join(" ");
  const last = opened.get(workspace);
  if (last?.stamp === stamp && !isAnew) return last.source;

  const data = readClaudeMem(path, openForeignDatabase);
  const redactor = createRedactor(workspace.settings.config.redaction);
  const redact = (said: string) => redactor.redact(said);
  const names = new Map<string, string>();
  // Tags and paths repeat, so each is masked and kept once.
  const redactName = (name: string) => {
    if (!names.has(name)) names.set(name, redact(name));
    return names.get(name) as string;
  };
  const notes = data.observations
    .splice(0)
    .filter(({ project }) => !workspace.settings.isExcluded?.({ project }))
    .map((observation) => observationOf(observation, redact, redactName));
  const store = createProjection(GraphStore<Edge>, null);
  linkOnce(store.writer(), notes);
  store.commit();
  const sessions = new Map(
    data.sessions.map(({ sessionId, title, status }) => [sessionId, { title, status }]),
  );
  const session = (id: string) => {
    const { title = "", status } = sessions.get(id) ?? {};
    return { id, title: asTitle(redact(title)), status };
  };
  const source = { store, session, warnings: warningsOf(path, data) };
  last?.source.store.close();
  opened.set(workspace, { stamp, source });
  return source;
}

function stampOf(path: string): string {
  try {
    const { ino, size, mtimeMs } = statSync(path);
    return `${ino} ${size} ${mtimeMs}`;
  } catch {
    return "";
  }
}

function observationOf(
  observation: ClaudeMemObservation,
  redact: (text: string) => string,
  redactName: (name: string) => string,
): StoredObservation {
  const { id, type, time, project, sessionId, concepts, filesRead, filesModified, playbookId } = observation;
  const narrative = redact(observation.narrative);
  return {
    id: `${id}`,
    ref: `${CLAUDE_MEM_REF}${id}`,
    type,
    time,
    sequence: id,
    project,
    sessionId: sessionId || undefined,
    title: titleOf(id, redact(observation.title), narrative),
    narrative,
    concepts: concepts.map(redactName),
    filesRead: filesRead.map(redactName),
    filesModified: filesModified.map(redactName),
    playbookId: playbookId || undefined,
  };
}
