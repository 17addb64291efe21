import { readFileSync } from "node:fs";
import { join } from "node:path";
import { commitEventsOf, ownCommits, type PlacedSighting } from "@backtrail/activity";
import { BacktrailError, hash } from "@backtrail/schema";
import { pathsIn, statOf, writeAtomic } from "@backtrail/schema/files";
import { exclusionsOf, findRepository, type Project, Tombstones } from "@backtrail/schema/log";
import { appendUnknown, type ImportedEvent } from "../../core/append-unknown.js";
import type { Core } from "../../core/core.js";
import type { TaskOptions } from "../../core/options/task.js";
import type { Workspace } from "../../core/workspace.js";
import { repositoriesOf } from "./git.js";

const TIMEOUT_MS = 30_000;
/** A command line holds this many hashes on every system. */
const AT_ONCE = 200;
/** Git changes one of these whenever it makes, moves or fetches a commit. */
const TRACES = ["logs/HEAD", "packed-refs", "FETCH_HEAD", "refs/heads", "reftable", "config"];

/**
 * Logs the user's own commits of the repositories that sessions ran in, and indexes them. Once logged, a commit
 * outlives its repository. One that git cannot read now is tried again next time.
 *
 * @param depth - With `quick`, git is not run for a repository that shows no change since the last time.
 */
export async function takeInOwnCommits(
  core: Core,
  depth: "quick" | "thorough",
  task: TaskOptions,
): Promise<void> {
  const { workspace } = core;
  const { config, paths } = workspace.settings;
  if (workspace.isInMemory || !config.events.commits) return;
  const { places, calls } = workspace.read(({ snapshot }) => ({
    places: snapshot.events.workplaces(),
    calls: snapshot.events.sightings(),
  }));
  const isExcluded = await exclusionsOf(config.exclude);
  const file = join(paths.state, "repositories-read");
  const known = new Set(statOf(file) ? readFileSync(file, "utf8").split("\n") : []);
  const stamps: string[] = [];
  let added = 0;
  for (const project of repositoriesOf(places.map(({ cwd }) => cwd))) {
    task.signal?.throwIfAborted();
    if (isExcluded?.({ ...project, cwd: project.root })) continue;
    const own = calls.filter((each) => each.project === project.project);
    const starts = places.flatMap((each) => (each.project === project.project ? each.since : []));
    const since = starts.reduce((a, b) => Math.min(a, b), Date.now());
    const stamp = stampOf(project, [own.length, starts.length > 0 && since, config.exclude]);
    try {
      if (depth === "thorough" || !known.has(stamp)) {
        const events = await unloggedCommits(workspace, project, own, since);
        if (events.length > 0) added += (await appendUnknown(workspace, events)).added;
      }
      stamps.push(stamp);
    } catch (error) {
      if (!(error instanceof BacktrailError && error.code === "git_failed")) throw error;
    }
  }
  if (added > 0) await core.write("quick", task);
  if (stamps.some((stamp) => !known.has(stamp))) writeAtomic(file, stamps.join("\n"));
}

/** A number that changes with the repository. It names no project, so `forget` need not clean it. */
function stampOf({ root }: Project, more: unknown): string {
  const folder = findRepository(root)?.commonDirectory ?? root;
  const worktrees = pathsIn(join(folder, "worktrees")).map((each) => join(each, "logs/HEAD"));
  const times = [...TRACES.map((name) => join(folder, name)), ...worktrees].map((path) => {
    const stats = statOf(path);
    return [stats?.mtimeMs, stats?.size];
  });
  return hash(0, JSON.stringify([root, times, more])).toString(36);
}

async function unloggedCommits(
  workspace: Workspace,
  project: Project,
  calls: readonly PlacedSighting[],
  since: number,
): Promise<ImportedEvent[]> {
  const { env } = workspace.settings;
  const git = { directory: project.root, env, timeoutMs: TIMEOUT_MS };
  // Nothing tells which commits a forgotten session made, so of the earlier ones only those of a known session come in.
  const forgottenAt = Tombstones.read(env).list.reduce(
    (latest, { sessions, timestamp }) =>
      sessions?.length ? Math.max(latest, Date.parse(timestamp)) : latest,
    0,
  );
  const found = await ownCommits(git, { project: project.project, calls, since });
  const wanted = workspace.read(({ snapshot }) =>
    found.filter(
      ({ sha, authoredAt, sessionId }) =>
        (sessionId || authoredAt > forgottenAt) && !snapshot.events.hasCommit(sha),
    ),
  );
  const sessions = new Map(wanted.map(({ sha, sessionId }) => [sha, sessionId]));
  const events: ImportedEvent[] = [];
  for (let at = 0; at < wanted.length; at += AT_ONCE) {
    const hashes = wanted.slice(at, at + AT_ONCE).map(({ sha }) => sha);
    for (const event of commitEventsOf(git, project, ["--no-walk=unsorted", ...hashes]))
      events.push({ ...event, cwd: project.root, session_id: sessions.get(String(event.commit_hash)) });
  }
  return events.reverse();
}
