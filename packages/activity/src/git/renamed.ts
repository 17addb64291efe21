import type { PatchedCommit } from "./patches.js";
import type { GitReader } from "./reader.js";

const MOST_RENAMES = 4;

/** The history of some files, and the name that each has now. In its commits a file keeps the name that was asked for. */
export async function historyAcrossRenames(git: GitReader, paths: readonly string[], since: number) {
  const names = new Map(paths.map((path) => [path, [path]]));
  const nameNow = (path: string) => names.get(path)?.at(-1) ?? path;
  let history = await git.history(paths, since);
  for (let round = 0; round < MOST_RENAMES; round++) {
    const gone = paths.flatMap((path) => {
      const last = history.findLast(({ files }) => files.has(nameNow(path)));
      return last?.files.get(nameNow(path))?.isDeleted ? { path, sha: last.sha } : [];
    });
    const renames = await git.renames([...new Set(gone.map(({ sha }) => sha))]);
    const moved = gone.filter(({ path }) => renames.has(nameNow(path)));
    if (moved.length === 0) break;
    for (const { path } of moved) names.get(path)?.push(renames.get(nameNow(path)) ?? path);
    history = await git.history([...new Set([...names.values()].flat())], since);
  }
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
