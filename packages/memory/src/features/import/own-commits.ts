import { readFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { commitEventsOf, ownCommits, type PlacedSighting } from "@backtrail/activity";
import { BacktrailError, hash } from "@backtrail/schema";
import { pathsIn, statOf, writeAtomic } from "@backtrail/schema/files";
import {
  exclusionsOf,
  findRepository,
  GitError,
  type GitSetting,
  type Project,
  projectOf,
  type Repository,
  Tombstones,
} from "@backtrail/schema/log";
import { appendUnknown, type ImportedEvent } from "../../core/append-unknown.js";
import type { Core } from "../../core/core.js";
import type { TaskOptions } from "../../core/options/task.js";
import type { Workspace } from "../../core/workspace.js";

const TIMEOUT_MS = 30_000;
/** Few enough to share the work among cores, and for a command line on every system. */
const AT_ONCE = 100;
/** After this many in one repository, its other commits wait for the next time. */
const MOST_TIMEOUTS = 5;
/** Git changes one of these whenever it makes, moves or fetches a commit. */
const TRACES = ["logs/HEAD", "packed-refs", "FETCH_HEAD", "refs/heads", "reftable", "config"];

/**
 * Logs the user's own commits of the repositories that sessions ran in, and indexes them. Once logged, a commit
 * outlives its repository. One that git cannot read now is tried again when it changes.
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
  const places = workspace.read(({ snapshot }) => snapshot.events.workplaces());
  let calls: PlacedSighting[] | undefined;
  const isExcluded = await exclusionsOf(config.exclude);
  const file = join(paths.state, "repositories-read");
  const known = new Set(statOf(file) ? readFileSync(file, "utf8").split("\n") : []);
  const stamps: string[] = [];
  let added = 0;
  for (const { root, commonDirectory, projects, since } of repositoriesAt(places)) {
    task.signal?.throwIfAborted();
    const count = workspace.read(({ snapshot }) => snapshot.events.sightingCount([...projects]));
    const stamp = stampOf(commonDirectory, [count, since, config.exclude]);
    stamps.push(stamp);
    if (depth === "quick" && known.has(stamp)) continue;
    const project = projectOf(root);
    if (isExcluded?.({ ...project, cwd: project.root })) continue;
    calls ??= workspace.read(({ snapshot }) => snapshot.events.sightings());
    const own = calls.filter((call) => projects.has(call.project));
    const events = await unloggedCommits(workspace, project, own, since, task).catch((error) => {
      if (error instanceof GitError) return [];
      throw error;
    });
    if (events.length > 0) added += (await appendUnknown(workspace, events)).added;
  }
  if (added > 0) await core.write("quick", task);
  if (stamps.some((stamp) => !known.has(stamp))) writeAtomic(file, stamps.join("\n"));
}

/** The same before a command that only reads, which must answer in a sandbox and on a full disk too. */
export async function tryOwnCommits(core: Core, task: TaskOptions): Promise<void> {
  try {
    await takeInOwnCommits(core, "quick", task);
  } catch (error) {
    const isUnwritable = error instanceof BacktrailError && /^(?:read_only|write_failed)$/.test(error.code);
    if (!isUnwritable && !(error instanceof Error && "syscall" in error)) throw error;
  }
}

/** The repositories of these folders, each with its sessions' projects and their first start. It runs no git. */
function repositoriesAt(places: readonly { cwd: string; project: string; since: number }[]) {
  const found = new Map<string, Repository & { projects: Set<string>; since: number }>();
  for (const { cwd, project, since } of places) {
    const repository = findRepository(cwd);
    if (!repository) continue;
    const known = found.get(repository.root) ?? { ...repository, projects: new Set(), since };
    known.projects.add(project);
    found.set(repository.root, { ...known, since: Math.min(known.since, since) });
  }
  return found.values();
}

/** A number that changes with the repository. It names no project, so `forget` need not clean it. */
function stampOf(folder: string, more: unknown): string {
  const worktrees = pathsIn(join(folder, "worktrees")).map((each) => join(each, "logs/HEAD"));
  const times = [...TRACES.map((name) => join(folder, name)), ...worktrees].map((path) => {
    const stats = statOf(path);
    return [stats?.mtimeMs, stats?.size];
  });
  return hash(0, JSON.stringify([folder, times, more])).toString(36);
}

async function unloggedCommits(
  workspace: Workspace,
  project: Project,
  calls: readonly PlacedSighting[],
  since: number,
  task: TaskOptions,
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
  return (await describedCommits(git, project, [...sessions.keys()], task))
    .map((event) => ({ ...event, cwd: project.root, session_id: sessions.get(String(event.commit_hash)) }))
    .reverse();
}

/**
 * Those that git describes in time, in the order given. A git runs on each core, since counting changed lines is slow.
 * One that times out is asked for fewer at once, so one huge commit holds up no other.
 */
async function describedCommits(
  git: GitSetting,
  project: Project,
  hashes: readonly string[],
  task: TaskOptions,
) {
  const batches = inBatches(hashes, AT_ONCE);
  const described = new Map<unknown, ImportedEvent>();
  let timeouts = 0;
  async function describe(): Promise<void> {
    for (let batch = batches.shift(); batch && timeouts < MOST_TIMEOUTS; batch = batches.shift()) {
      try {
        for (const event of await commitEventsOf(git, project, ["--no-walk", ...batch]))
          described.set(event.commit_hash, event);
        task.onProgress?.({ phase: "reading commits", done: described.size, total: hashes.length });
      } catch (error) {
        if (!(error instanceof GitError && error.kind === "tooLarge")) throw error;
        timeouts++;
        if (batch.length > 1) batches.unshift(...inBatches(batch, Math.floor(Math.sqrt(batch.length / 2))));
      }
    }
  }
  await Promise.all(Array.from({ length: availableParallelism() }, describe));
  return hashes.flatMap((sha) => described.get(sha) ?? []);
}

function inBatches(hashes: readonly string[], size: number): string[][] {
  return Array.from({ length: Math.ceil(hashes.length / size) }, (_, at) =>
    hashes.slice(at * size, (at + 1) * size),
  );
}
