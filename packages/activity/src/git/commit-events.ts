import type { EventInput } from "@backtrail/schema";
import { GitError, type GitSetting, type Project, runGit } from "@backtrail/schema/log";
import { type Commit, commitEvent } from "../events/commit.js";
import { logFormat } from "./log.js";

/**
 * The `git_commit` events of the commits that `git log` selects with these arguments.
 *
 * @throws `GitError`.
 */
export async function commitEventsOf(
  setting: GitSetting,
  project: Project,
  selection: readonly string[],
): Promise<(EventInput & { event_id: string; timestamp: string })[]> {
  const { args, parse } = logFormat();
  const log = (...changes: string[]) => runGit(setting, [...args, "-z", ...changes, ...selection, "--"]);
  const output = await log("--raw", "--numstat", "--find-renames").catch((error) => {
    // A partial clone has the commits, but not their files. A git that was cut short can tell all another time.
    if (!(error instanceof GitError && error.kind === "refused")) throw error;
    return log();
  });
  return parse(output).map(({ sha, parent, author, authoredAt, committedAt, subject, body, changes }) => {
    const url = urlOf(project, sha);
    return {
      ...commitEvent({ hash: sha, subject, ...changedFiles(changes) }),
      timestamp: new Date(authoredAt).toISOString(),
      authored_at: new Date(authoredAt).toISOString(),
      committed_at: new Date(committedAt).toISOString(),
      ...(parent && { parent_hash: parent }),
      author,
      ...(body && { body }),
      ...(url && { commit_url: url }),
      project: project.project,
      project_id: project.projectId,
    };
  });
}

/** Reads `-z --raw --numstat`. Fields are known by their place alone, since a file's name can hold anything but NUL. */
function changedFiles(changes: string): Pick<Commit, "files" | "size"> {
  const fields = changes.split("\0");
  const files: string[] = [];
  const size = { filesNew: 0, filesModified: 0, filesDeleted: 0, linesAdded: 0, linesRemoved: 0 };
  // The first NUL ends the message.
  let at = 1;
  for (;;) {
    const status = /^\n?:.* ([A-Z])\d*$/.exec(fields[at] ?? "")?.[1];
    if (!status) break;
    size[status === "A" || status === "C" ? "filesNew" : status === "D" ? "filesDeleted" : "filesModified"]++;
    at += status === "R" || status === "C" ? 3 : 2;
    files.push(fields[at - 1] ?? "");
  }
  for (const _ of files) {
    const [added, removed, path] = (fields[at] ?? "").split("\t");
    // A binary file has dashes, and a renamed one has its two names in fields of their own.
    size.linesAdded += Number(added) || 0;
    size.linesRemoved += Number(removed) || 0;
    at += path === "" ? 3 : 1;
  }
  return { files, ...(files.length > 0 && { size }) };
}

/** A commit's web address. Only a project id that was made from a remote starts with a host, so others have none. */
function urlOf({ projectId }: Project, hash: string): string | undefined {
  if (!/^[\w-]+(?:\.[\w-]+)+\//.test(projectId)) return undefined;
  return `https://${projectId}/${projectId.startsWith("bitbucket.org/") ? "commits" : "commit"}/${hash}`;
}
