import { existsSync, readFileSync, statSync } from "node:fs";
import { isAbsolute, join } from "node:path";
import { type Env, GitError } from "@backtrail/schema/log";
import { comparableLine } from "../calls/edits.js";
import { checkoutOf } from "../turn/paths.js";
import type { FileStep, Steps } from "../turn/steps.js";
import { CLOCK_SLACK_MS, type GitHistory, judge, type Outcome, type Patch, unknown } from "./judge.js";
import type { LineChange, PatchedCommit } from "./patches.js";
import { GitReader } from "./reader.js";
import { historyAcrossRenames } from "./renamed.js";
import { isDistinctive } from "./telling.js";

/** Where the parts of some work have different outcomes, the one that comes first here is reported. */
const PRECEDENCE: readonly Outcome["status"][] = ["reverted", "changed since", "kept", "unknown"];
/** Of a larger commit, only this many files are followed. */
const MOST_FILES = 40;
const MOST_FILE_BYTES = 4 * 2 ** 20;
/** Generated files are not judged: they change with every upgrade, and their histories are huge. */
const GENERATED = /(?:^|\/)(?:package-lock\.json|pnpm-lock\.yaml|go\.sum|[^/]+\.lockb?)$/;

/** Commits and edits that were made in one project. */
export interface ProjectChanges extends Pick<Steps, "changes" | "commits"> {
  /** The project's main checkout. Changed paths are relative to it. */
  root: string;
  /** The directory that the session ran in, which may be in a worktree. */
  cwd: string;
}

/**
 * Tells of each piece of work whether it held. It asks each repository once for all of them, and follows renames.
 * Null stands for work that changed nothing in its project.
 *
 * @param options - With `path`, only that file counts.
 */
export async function outcomesOf(
  { env }: { env: Env },
  works: readonly ProjectChanges[],
  { path }: { path?: string } = {},
): Promise<(Outcome | null)[]> {
  const outcomes = new Map<ProjectChanges, Outcome>();
  const ask = (asked: readonly ProjectChanges[], folderOf: (work: ProjectChanges) => string) => {
    const byFolder = new Map<string, ProjectChanges[]>();
    for (const work of asked) byFolder.set(folderOf(work), [...(byFolder.get(folderOf(work)) ?? []), work]);
    return Promise.all(
      [...byFolder].map(async ([folder, group]) => {
        const found = await outcomesIn(folder, new GitReader(folder, env), group, path);
        for (const [work, outcome] of found) outcomes.set(work, outcome);
      }),
    );
  };
  const done = works.filter((work) => work.commits.length + editsOf(work, path).length > 0);
  await ask(done, (work) => work.root);
  // What has not reached the main checkout's branch may be on that of the session's worktree.
  const worktreeOf = ({ cwd, root }: ProjectChanges) => checkoutOf(cwd, root);
  const unmerged = done.filter(
    (work) =>
      outcomes.get(work)?.status === "unknown" &&
      worktreeOf(work) !== work.root &&
      isCheckout(worktreeOf(work)),
  );
  await ask(unmerged, worktreeOf);
  return works.map((work) => outcomes.get(work) ?? null);
}

const isCheckout = (folder: string) => isAbsolute(folder) && existsSync(join(folder, ".git"));

/** Git reads paths by the line, and one outside the checkout would fail the whole question. */
const canAsk = (path: string) => !/^(?:[/~"]|[A-Z]:\/|\.\.?(?:\/|$)|$)|[\n\r\0]/.test(path);

function editsOf({ changes }: ProjectChanges, only: string | undefined): FileStep[] {
  return changes.filter(({ path }) => canAsk(path) && (only ?? path) === path);
}

async function outcomesIn(
  folder: string,
  git: GitReader,
  works: readonly ProjectChanges[],
  only: string | undefined,
): Promise<[ProjectChanges, Outcome][]> {
  if (!isCheckout(folder))
    return works.map((work) => [work, unknown("there is no repository at its folder")]);
  try {
    const commits = await git.commits(works.flatMap((work) => work.commits.map(({ sha }) => sha)));
    const patches = new Map(works.map((work) => [work, patchesOf(work, commits, only)]));
    const evidence = await evidenceFor([...patches.values()].flat(), folder, git);
    return [...patches].map(([work, own]) => {
      const outcomes = own.map((patch) => judge(patch, evidence));
      outcomes.sort((a, b) => PRECEDENCE.indexOf(a.status) - PRECEDENCE.indexOf(b.status));
      return [
        work,
        outcomes[0] ?? unknown("the repository has no such commit, or none with files to follow"),
      ];
    });
  } catch (error) {
    if (!(error instanceof GitError)) throw error;
    return works.map((work) => [work, unknown(reasonFor(error))]);
  }
}

function reasonFor({ kind, reason }: GitError): string {
  if (kind === "missing") return "git is not installed";
  return kind === "tooLarge"
    ? "its files have too much history to read"
    : `git could not read the repository (${reason})`;
}

/** One for each commit that git knows, and one for each edited file that none of them has. */
function patchesOf(work: ProjectChanges, known: readonly PatchedCommit[], only: string | undefined): Patch[] {
  const patches = work.commits.flatMap(({ sha }): Patch[] => {
    const commit = known.find((each) => each.sha.startsWith(sha));
    const files = [...(commit?.files ?? [])].filter(([path]) => canAsk(path) && (only ?? path) === path);
    const written = files.filter(([path]) => !GENERATED.test(path));
    const followed = (written.length > 0 ? written : files).slice(0, MOST_FILES);
    return commit && followed.length > 0
      ? [{ sha: commit.sha, time: commit.time, files: new Map(followed) }]
      : [];
  });
  const edits = new Map<string, Patch & { change: LineChange }>();
  for (const { path, time, added = [], removed = [] } of editsOf(work, only)) {
    if (time === null || patches.some((patch) => patch.files.has(path))) continue;
    const change = edits.get(path)?.change ?? { added: new Set(), removed: new Set() };
    if (!edits.has(path)) edits.set(path, { sha: null, time, files: new Map([[path, change]]), change });
    for (const line of removed) if (!change.added.delete(line)) change.removed.add(line);
    for (const line of added.some(isDistinctive) ? added.filter(isDistinctive) : added)
      if (!change.removed.delete(line)) change.added.add(line);
  }
  return [...patches, ...[...edits.values()].slice(0, MOST_FILES)];
}

async function evidenceFor(patches: readonly Patch[], folder: string, git: GitReader): Promise<GitHistory> {
  const paths = [...new Set(patches.flatMap((patch) => [...patch.files.keys()]))];
  const since = patches.reduce((earliest, { time }) => Math.min(earliest, time), Infinity) - CLOCK_SLACK_MS;
  if (paths.length === 0) return { history: [], committed: () => null, working: () => null };
  const present = await git.contents(paths);
  const missing = paths.filter((path) => !present.has(path));
  const { history, nameNow } = await historyAcrossRenames(git, paths, missing, since);
  const newNames = missing.map(nameNow).filter((name) => !missing.includes(name) && canAsk(name));
  const contents = [...present, ...(newNames.length > 0 ? await git.contents(newNames) : [])];
  const linesOf = (text: string) => new Set(text.split("\n").map(comparableLine));
  const committed = new Map(contents.map(([path, text]) => [path, linesOf(text)]));
  return {
    history,
    committed: (path) => committed.get(nameNow(path)) ?? null,
    working(path) {
      try {
        const stats = statSync(join(folder, nameNow(path)));
        return stats.isFile() && stats.size < MOST_FILE_BYTES
          ? linesOf(readFileSync(join(folder, nameNow(path)), "utf8"))
          : null;
      } catch {
        return null;
      }
    },
  };
}
