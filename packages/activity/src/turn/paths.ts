import { existsSync } from "node:fs";
import { posix } from "node:path";
import { normalizeDirectory, projectOf } from "@backtrail/schema/log";

const ABSOLUTE = /^(?:[\\/]|[A-Za-z]:[\\/])/;
/** Where clients and people keep worktrees inside the main checkout. */
const NESTED_WORKTREE = /^(?:\.claude\/worktrees|\.worktrees)\/[^/]+\//;
/** Where they keep them outside it, with the repository's name: `shop.worktrees/fix`, `.codex/worktrees/1a2b/shop`. */
const WORKTREE_PLACES =
  /^.*?\/(?:([^/]+?)(?:[.-]|__)worktrees\/[^/]+|\.codex\/worktrees\/[^/]+\/([^/]+)|\.?worktrees\/([^/]+)\/[^/]+)/;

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

/** The main checkout of the repository on this disk that holds a folder. */
function repositoryOf(folder: string): string | undefined {
  const { root, resolved } = projectOf(folder, { rootCommit: () => null });
  return resolved ? root : undefined;
}

/** The top of the worktree that holds a folder outside the main checkout. One that is gone is known by where it lay. */
function worktreeOf(folder: string, root: string): string | undefined {
  const top = checkoutOf(`${folder}/_`, "");
  if (existsSync(`${top}/.git`) && repositoryOf(top) === root) return top;
  const [place, ...names] = WORKTREE_PLACES.exec(folder) ?? [];
  return place && !existsSync(`${place}/.git`) && names.includes(posix.basename(root)) ? place : undefined;
}

/** Gives a file one name in all of a project's worktrees. Both directories are normalised. */
export function projectPaths(cwd: string, root: string): (path: string) => string {
  const bases = [checkoutOf(cwd, root), root].filter(Boolean).map((base) => base.replace(/\/?$/, "/"));
  const outside = new Set<string>();
  return (path) => {
    const whole = absolutePath(path, cwd);
    const folder = posix.dirname(whole);
    if (
      root &&
      ABSOLUTE.test(whole) &&
      !outside.has(folder) &&
      !bases.some((each) => whole.startsWith(each))
    ) {
      const worktree = worktreeOf(folder, root);
      if (worktree) bases.push(`${worktree}/`);
      else outside.add(folder);
    }
    const base = bases.find((each) => whole.startsWith(each));
    return base === undefined ? whole : whole.slice(base.length).replace(NESTED_WORKTREE, "");
  };
}

/** Whether a folder is another project's: one in another repository, or one outside this project that is gone. */
export function isElsewhere(folder: string, cwd: string, root: string): boolean {
  if (folder === cwd || cwd === "") return false;
  if (folder.startsWith("~")) {
    // The home of that day is not recorded, but it is one of the folders above the project.
    const [, top = ""] = folder.split("/");
    const at = `${root}/`.indexOf(`/${top}/`);
    return top !== "" && (at < 0 || isElsewhere(root.slice(0, at) + folder.slice(1), cwd, root));
  }
  const repository = repositoryOf(folder);
  const isOutside = ABSOLUTE.test(projectPaths(cwd, root)(`${folder}/_`));
  return isOutside ? repository !== undefined || !existsSync(folder) : !!repository?.startsWith(`${root}/`);
}
