import type { PatchedCommit } from "./patches.js";
import type { GitReader } from "./reader.js";

const MOST_RENAMES = 4;

/**
 * The history of some files, and the name that each has now. In its commits a file keeps the name that was asked for.
 *
 * @param missing - Those that the latest commit lacks. They are followed first, so that the patches of all the others,
 * which can run to megabytes, are read only once.
 */
export async function historyAcrossRenames(
  git: GitReader,
  paths: readonly string[],
  missing: readonly string[],
  since: number,
) {
  const names = new Map(paths.map((path) => [path, [path]]));
  const nameNow = (path: string) => names.get(path)?.at(-1) ?? path;
  let followed = missing;
  for (let round = 0; round < MOST_RENAMES && followed.length > 0; round++) {
    const commits = await git.history(followed.map(nameNow), since);
    const gone = followed.flatMap((path) => {
      const last = commits.findLast(({ files }) => files.has(nameNow(path)));
      return last?.files.get(nameNow(path))?.isDeleted ? { path, sha: last.sha } : [];
    });
    const renames = await git.renames([...new Set(gone.map(({ sha }) => sha))]);
    followed = gone.map(({ path }) => path).filter((path) => renames.has(nameNow(path)));
    for (const path of followed) names.get(path)?.push(renames.get(nameNow(path)) ?? path);
  }
  const history = await git.history([...new Set([...names.values()].flat())], since);
  const renamed = [...names].filter(([, all]) => all.length > 1);
  for (const { files } of history) {
    for (const [path, all] of renamed) {
      const changes = all.flatMap((name) => files.get(name) ?? []);
      if (changes.length > 0) files.set(path, netChange(changes));
    }
  }
  return { history, nameNow };
}

type FileChange = NonNullable<ReturnType<PatchedCommit["files"]["get"]>>;

/** A rename takes every line out of one file and adds it to another, which changes none of them. */
function netChange(changes: readonly FileChange[]): FileChange {
  const added = new Set(changes.flatMap((change) => [...change.added]));
  const removed = new Set(changes.flatMap((change) => [...change.removed]));
  for (const line of added) if (removed.delete(line)) added.delete(line);
  return { added, removed, isDeleted: changes.every(({ isDeleted }) => isDeleted) };
}
