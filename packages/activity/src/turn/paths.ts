import { existsSync } from "node:fs";
import { posix } from "node:path";
import { normalizeDirectory } from "@backtrail/schema/log";

const ABSOLUTE = /^(?:[\\/]|[A-Za-z]:[\\/])/;
/** Where clients and people keep worktrees inside the main checkout. */
const NESTED_WORKTREE = /^(?:\.claude\/worktrees|\.worktrees)\/[^/]+\//;

/** A path as it stands, or below the directory that it is relative to. */
export function absolutePath(path: string, directory: string): string {
  const isWhole = ABSOLUTE.test(path) || path.startsWith("~") || directory === "";
  return normalizeDirectory(isWhole ? path : `${directory}/${path}`);
}

/** The top of the checkout that holds a directory: the main one, or a worktree. */
export function checkoutOf(cwd: string, root: string): string {
  for (
    let folder = cwd;
    folder !== root && folder !== posix.dirname(folder);
    folder = posix.dirname(folder)
  ) {
    if (existsSync(`${folder}/.git`)) return folder;
  }
  // A worktree that is gone is known only by the directory that the session started in.
  return root !== "" && `${cwd}/`.startsWith(`${root}/`) ? root : cwd;
}

/** Gives a file one name in all of a project's worktrees. Both directories are normalised. */
export function projectPaths(cwd: string, root: string): (path: string) => string {
  const bases = [checkoutOf(cwd, root), root].filter(Boolean).map((base) => base.replace(/\/?$/, "/"));
  return (path) => {
    const whole = absolutePath(path, cwd);
    const base = bases.find((each) => whole.startsWith(each));
    return base === undefined ? whole : whole.slice(base.length).replace(NESTED_WORKTREE, "");
  };
}
