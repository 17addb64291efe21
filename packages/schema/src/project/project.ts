import { existsSync } from "node:fs";
import { normalizeDirectory } from "./directory.js";
import { normalizeRemote } from "./remote.js";
import { findRepository, type Repository, remoteOf, rootCommitOf } from "./repository.js";

const NESTED_WORKTREE = /\/\.(?:claude\/)?worktrees\/.+/;

/** A repository with all its worktrees and subfolders, or else a plain directory. */
export interface Project {
  /** The normalised remote (`example.com/acme/shop`), else the root commit, else `root`. */
  projectId: string;
  /** The base name of `root`. Two projects may share it. */
  project: string;
  /** The main checkout, else the directory, normalised. */
  root: string;
  /** Whether a repository was found on disk. Store such an answer, since it cannot be had once the folder is gone. */
  resolved: boolean;
}

/** What a transcript recorded of its repository. Used only when the directory shows none. */
export interface ProjectHints {
  /** The remote's URL, in any of git's spellings. */
  remote?: string;
  /** The main checkout. */
  repositoryRoot?: string;
  /**
   * Wraps the call to git for a repository that has no remote, so that a caller can cache its answer or limit its
   * time.
   */
  rootCommit?(gitDirectory: string, ask: (timeoutMs: number) => string | null): string | null;
}

/**
 * Tells which project an absolute directory belongs to. It may be gone, or be another system's.
 *
 * It reads git's files itself, and runs `git` only for the root commit of a repository with no remote.
 * Nothing is cached.
 */
export function projectOf(directory: string, hints: ProjectHints = {}): Project {
  const onDisk = existsSync(directory) ? findRepository(directory) : null;
  if (onDisk) return fromRepository(onDisk, hints);

  const root = normalizeDirectory(hints.repositoryRoot || directory).replace(NESTED_WORKTREE, "");
  const remote = normalizeRemote(hints.remote ?? "");
  // A deleted subfolder belongs to the repository above it, unless the transcript names another.
  const above = findRepository(root);
  if (above && (remote === null || remote === remoteOf(above))) return fromRepository(above, hints);
  const top = remote === null || hints.repositoryRoot ? root : cloneAbove(root, remote);
  return { projectId: remote ?? top, project: nameOf(top), root: top, resolved: false };
}

/** A clone is nearly always named after its remote, which shows where a subfolder that is gone belonged. */
function cloneAbove(directory: string, remote: string): string {
  const folder = `/${nameOf(remote)}`;
  const at = `${directory}/`.lastIndexOf(`${folder}/`);
  return at < 0 ? directory : directory.slice(0, at + folder.length);
}

function fromRepository(
  repository: Repository,
  { rootCommit = (_, ask) => ask(10_000) }: ProjectHints,
): Project {
  const ask = (timeoutMs: number) => rootCommitOf(repository, timeoutMs);
  const root = normalizeDirectory(repository.root);
  return {
    projectId: remoteOf(repository) ?? rootCommit(repository.commonDirectory, ask) ?? root,
    project: nameOf(root).replace(/\.git$/, ""),
    root,
    resolved: true,
  };
}

function nameOf(root: string): string {
  return root.slice(root.lastIndexOf("/") + 1) || root;
}
