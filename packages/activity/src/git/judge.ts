import type { LineChange, PatchedCommit } from "./patches.js";

/** Clocks differ, and git counts whole seconds. */
export const CLOCK_SLACK_MS = 60_000;
/** An edit whose lines are not known is taken to be in the file's next commit, if that comes this soon. */
const NEXT_COMMIT_MS = 86_400_000;

/** A commit or an edit, of which it is asked whether it held. */
export interface Patch {
  /** Null for an edit. */
  sha: string | null;
  time: number;
  files: Map<string, LineChange>;
}

/** Whether commits and edits held, as git tells. */
export type Outcome = {
  /** `changed since` means that a later commit altered its lines without undoing it. */
  status: "kept" | "reverted" | "changed since" | "unknown";
  /** Why, in a few words. */
  reason: string;
  /** The hash of the commit that holds the work, if one was found. */
  commit: string | null;
  /** The commit that reverted or changed it. */
  by: { sha: string; subject: string; timestamp: string } | null;
};

/** What git knows of the patched files. */
export interface GitHistory {
  /** Parents first. */
  history: readonly PatchedCommit[];
  /** The lines of a file in the latest commit. Null when it has no such file. */
  committed(path: string): ReadonlySet<string> | null;
  /** The same in the working tree. */
  working(path: string): ReadonlySet<string> | null;
}

export function unknown(reason: string): Outcome {
  return { status: "unknown", reason, commit: null, by: null };
}

/** Tells whether a patch's lines are still there, and if not, which commit took them out. */
export function judge(patch: Patch, evidence: GitHistory): Outcome {
  const at = landingOf(patch, evidence.history);
  const landed = evidence.history[at];
  if (!landed) return judgeUnlanded(patch, evidence);
  const files = landedFiles(patch, landed);
  const later = evidence.history
    .slice(at + 1)
    .filter((commit) => files.some(([path]) => commit.files.has(path)));
  const outcome = (status: Outcome["status"], reason: string, by?: PatchedCommit): Outcome => ({
    status,
    reason,
    commit: landed.isCut ? null : landed.sha,
    by: by ? { sha: by.sha, subject: by.subject, timestamp: new Date(by.time).toISOString() } : null,
  });

  const holds = files.every(([path, change]) => stands(change, evidence.committed(path)));
  const revert = later.findLast((commit) => saysItReverts(commit, landed) || undoes(commit, files));
  if (revert) {
    const since = later.slice(later.indexOf(revert) + 1);
    const isBack = holds && since.some((commit) => saysItReverts(commit, revert) || repeats(commit, files));
    if (isBack) return outcome("kept", "it was reverted, and then applied again");
    return outcome("reverted", "a later commit undid it", revert);
  }
  // Where there are no lines to follow, as in a picture, any later commit counts.
  const touches = (commit: PatchedCommit, [path, change]: FileChange) =>
    isEmpty(change)
      ? commit.files.has(path)
      : !stands(change, evidence.committed(path)) && alters(commit, path, change);
  const change = later.find((commit) => files.some((file) => touches(commit, file)));
  if (change) return outcome("changed since", "a later commit changed its lines", change);
  return holds
    ? outcome("kept", "its lines are still there")
    : outcome("changed since", "a merge changed its lines");
}

type FileChange = [path: string, change: LineChange];

const isEmpty = ({ added, removed }: LineChange) => added.size + removed.size === 0;
const shared = (some: ReadonlySet<string>, others: ReadonlySet<string> | undefined) =>
  [...some].filter((line) => others?.has(line));
const isWithin = (some: ReadonlySet<string>, others: ReadonlySet<string> | undefined) =>
  shared(some, others).length === some.size;

/** The position of the commit that brought a patch onto the branch. A rebase or a squash gives it another hash. */
function landingOf({ sha, time, files }: Patch, history: readonly PatchedCommit[]): number {
  const own = history.findIndex((commit) => commit.sha === sha);
  if (own >= 0) return own;
  const changes = [...files];
  const lines = changes.reduce((sum, [, { added, removed }]) => sum + (added.size || removed.size), 0);
  return history.findIndex((commit) => {
    if (commit.time < time - CLOCK_SLACK_MS) return false;
    if (lines === 0)
      return (
        sha === null &&
        commit.time < time + NEXT_COMMIT_MS &&
        changes.some(([path]) => commit.files.has(path))
      );
    return changes.reduce((sum, [path, change]) => sum + carried(commit, path, change), 0) * 2 >= lines;
  });
}

/** The part of a patch that reached a commit. A line that was replaced before the commit is not judged. */
function landedFiles(patch: Patch, landed: PatchedCommit): FileChange[] {
  return [...patch.files].flatMap(([path, change]): FileChange[] => {
    const done = landed.files.get(path);
    if (!done) return [];
    if (isEmpty(change)) return [[path, done]];
    const [added, removed] = [shared(change.added, done.added), shared(change.removed, done.removed)];
    return added.length + removed.length > 0
      ? [[path, { added: new Set(added), removed: new Set(removed) }]]
      : [];
  });
}

function judgeUnlanded({ sha, files }: Patch, { working }: GitHistory): Outcome {
  if (sha !== null) return { ...unknown("the commit is not on the checked-out branch"), commit: sha };
  const isThere = [...files].every(
    ([path, change]) => change.added.size > 0 && stands(change, working(path)),
  );
  if (!isThere) return unknown("no commit on the checked-out branch holds the edit");
  return {
    status: "kept",
    reason: "its lines are in the working tree, in no commit of their own yet",
    commit: null,
    by: null,
  };
}

/** A change that only took lines out stands while not all of them are back. */
function stands({ added, removed }: LineChange, lines: ReadonlySet<string> | null): boolean {
  if (added.size > 0) return lines !== null && isWithin(added, lines);
  return removed.size === 0 || lines === null || !isWithin(removed, lines);
}

function alters(commit: PatchedCommit, path: string, { added, removed }: LineChange): boolean {
  const done = commit.files.get(path);
  return (added.size > 0 ? shared(added, done?.removed) : shared(removed, done?.added)).length > 0;
}

function saysItReverts({ message, subject }: PatchedCommit, target: PatchedCommit): boolean {
  const named = [...message.matchAll(/\breverts?(?: commit)? ([\da-f]{7,64})\b/gi)];
  return (
    named.some(([, hash = ""]) => target.sha.startsWith(hash)) || subject === `Revert "${target.subject}"`
  );
}

/** Whether a commit is the change in reverse. Deleting a file is not: it may have moved. */
function undoes(commit: PatchedCommit, files: readonly FileChange[]): boolean {
  const lined = files.filter(([, change]) => !isEmpty(change));
  const restores = lined.some(([, { removed }]) => removed.size > 0);
  const reverses = ([path, { added, removed }]: FileChange) => {
    const done = commit.files.get(path);
    if (!done || !isWithin(added, done.removed) || !isWithin(removed, done.added)) return false;
    return restores || (done.added.size === 0 && !done.isDeleted);
  };
  return lined.length > 0 && lined.every(reverses);
}

function repeats(commit: PatchedCommit, files: readonly FileChange[]): boolean {
  return files.some(([path, change]) => carried(commit, path, change) > 0);
}

/** How many of a change's lines a commit added too; or took out too, if the change added none. */
function carried(commit: PatchedCommit, path: string, { added, removed }: LineChange): number {
  const done = commit.files.get(path);
  return (added.size > 0 ? shared(added, done?.added) : shared(removed, done?.removed)).length;
}
