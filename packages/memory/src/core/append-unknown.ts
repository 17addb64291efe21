import { createRedactor } from "@backtrail/redact";
import type { EventInput } from "@backtrail/schema";
import { appendEvents, type Project, projectOf, readEvents } from "@backtrail/schema/log";
import { type FilterOptions, projectFilter } from "./options/filters.js";
import type { Workspace } from "./workspace.js";
import { checkWritable } from "./writable.js";

/** An event whose id follows from its source, so that it is recognised when it is met again. */
export type ImportedEvent = EventInput & { event_id: string };

/** What became of the events that were offered. The last three add up to the first. */
export interface Tally {
  found: number;
  added: number;
  known: number;
  excluded: number;
}

const BATCH = 2000;

/**
 * Appends the events whose ids are not yet in the logs, masked, and without those that config.json excludes.
 * It asks the logs and not the index, so the answer is the same before a refresh and after a rebuild.
 */
export async function appendUnknown(
  workspace: Workspace,
  events: Iterable<ImportedEvent> | AsyncIterable<ImportedEvent>,
  { dryRun = false, project }: { dryRun?: boolean; project?: FilterOptions["project"] } = {},
): Promise<Tally> {
  if (!dryRun) checkWritable(workspace);
  const { env, config } = workspace.settings;
  const redactor = createRedactor(config.redaction);
  const hashes = new Map<string, string>();
  for await (const event of readEvents({ env })) hashes.set(event.event_id, eventHash(event));

  const tally = { found: 0, added: 0, known: 0, excluded: 0 };
  const batch: ImportedEvent[] = [];
  const flush = async () => {
    const { length } = await appendEvents(batch, { env, config, dryRun });
    tally.added += length;
    tally.excluded += batch.splice(0).length - length;
  };
  const isWanted = projectTest(projectFilter(workspace.settings, { project }).projects);
  for await (const offered of events) {
    if (!isWanted(offered)) continue;
    const event = underOwnId(offered, hashes);
    const id = redactor.redact(event.event_id);
    tally.found++;
    if (hashes.has(id)) tally.known++;
    else {
      hashes.set(id, eventHash(event));
      if (batch.push(event) === BATCH) await flush();
    }
  }
  await flush();
  return tally;
}

/** An event that names no project belongs to that of its folder, as it will once it is logged. */
function projectTest(projects: readonly string[] | undefined): (event: EventInput) => boolean {
  if (!projects) return () => true;
  const wanted = new Set(projects.map((name) => name.toLowerCase()));
  const isNamed = (...names: (string | undefined)[]) =>
    names.some((name) => name && wanted.has(name.toLowerCase()));
  const byFolder = new Map<string, Project>();
  return ({ project, project_id, cwd }) => {
    if (project !== undefined || cwd === undefined) return isNamed(project, project_id);
    const own = byFolder.get(cwd) ?? projectOf(cwd);
    byFolder.set(cwd, own);
    return isNamed(own.project, project_id ?? own.projectId);
  };
}

function eventHash(event: EventInput): string {
  return typeof event.commit_hash === "string" ? event.commit_hash : "";
}

/** Among some thousands of commits, two will share the seven digits of which their ids are made. */
function underOwnId(event: ImportedEvent, hashes: ReadonlyMap<string, string>): ImportedEvent {
  const [own, other] = [eventHash(event), hashes.get(event.event_id) ?? ""];
  return own.startsWith(other) || other.startsWith(own) ? event : { ...event, event_id: `git-${own}` };
}
