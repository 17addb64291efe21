import { existsSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { tailOf } from "./tail.js";

const TAIL_BYTES = 16 * 1024;
const MOST_COMMITS = 5;
/** A line of the reflog: the old commit, the new one, who and when, and the action with the subject. */
const COMMITTED = /^(\w+) (\w+) [^\t\n]*\t(?:commit|cherry-pick|revert)(?: \(([\w-]+)\))?: (.*)$/gm;

/**
 * The branch of a directory's checkout, and the last commits that were made in it. They are read from git's
 * files, since starting git takes longer than all the rest of a hook.
 */
export function checkoutFacts(directory: string): { git_branch?: string; recent_commits?: string } {
  const git = gitDirectoryOf(directory);
  if (!git) return {};
  const commits = new Map<string, string>();
  for (const [, old = "", hash = "", manner, subject] of endOf(join(git, "logs", "HEAD")).matchAll(
    COMMITTED,
  )) {
    if (manner === "amend") commits.delete(old);
    commits.set(hash, `${hash.slice(0, 7)} ${subject}`);
  }
  return {
    // A repository that keeps its refs in a table has `.invalid` here.
    git_branch: /^ref: refs\/heads\/([^.\s]\S*)/.exec(endOf(join(git, "HEAD")))?.[1],
    recent_commits: [...commits.values()].slice(-MOST_COMMITS).reverse().join("|") || undefined,
  };
}

/** A worktree or a submodule has a file that points to its own. */
function gitDirectoryOf(folder: string): string | undefined {
  const marker = join(folder, ".git");
  if (existsSync(join(marker, "HEAD"))) return marker;
  const pointer = /^gitdir: *(.+)/.exec(endOf(marker))?.[1];
  if (pointer) return resolve(folder, pointer.trim());
  return folder === dirname(folder) ? undefined : gitDirectoryOf(dirname(folder));
}

function endOf(file: string): string {
  return tailOf(file, TAIL_BYTES).toString();
}
