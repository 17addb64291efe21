import { BacktrailError, type EventInput } from "@backtrail/schema";
import type { Env, Project } from "@backtrail/schema/log";
import { type Commit, commitEvent } from "../events/commit.js";

/** Where git is run. */
export interface GitSetting {
  directory: string;
  env: Env;
  /** Default: no limit. */
  timeoutMs?: number;
}

/** A repository's own settings can name programs to run, and a partial clone would go to the network. */
const ONLY_READ = [
  "--no-optional-locks",
  ...["core.fsmonitor=false", "protocol.allow=never", "log.showSignature=false", "log.showRoot=true"].flatMap(
    (setting) => ["-c", setting],
  ),
];
/** Set inside git's own hooks, where they would win over `directory`. */
const REPOSITORY_VARIABLES = /^GIT_(?:DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|OBJECT_DIRECTORY)$/;
const FORMAT = ["-z", "--encoding=UTF-8", "--format=%H%x00%an%x00%at%x00%s%x00%b"];
const CHANGES = ["--raw", "--numstat", "--find-renames", "--no-relative", "--no-ext-diff", "--no-textconv"];

/**
 * Runs a git command that only reads, and returns what it printed.
 *
 * @throws `BacktrailError` `git_failed`.
 */
export function runGit({ directory, env, timeoutMs }: GitSetting, args: readonly string[]): string {
  // Loaded late: hooks count milliseconds.
  const { spawnSync } = process.getBuiltinModule("node:child_process");
  const { stdout, stderr, status, error } = spawnSync("git", ["-C", directory, ...ONLY_READ, ...args], {
    env: Object.fromEntries(Object.entries(env).filter(([name]) => !REPOSITORY_VARIABLES.test(name))),
    encoding: "utf8",
    stdio: ["ignore", "pipe", "pipe"],
    maxBuffer: 500 * 2 ** 20,
    timeout: timeoutMs,
    killSignal: "SIGKILL",
    windowsHide: true,
  });
  if (status === 0) return stdout;
  const isAbsent = (error as NodeJS.ErrnoException | undefined)?.code === "ENOENT";
  const cause = isAbsent ? "it is not on the PATH" : (error?.message ?? stderr.trim().split("\n", 1)[0]);
  throw new BacktrailError("git_failed", `git cannot read ${directory}: ${cause}.`, { cause: error });
}

/**
 * The `git_commit` events of the commits that `git log` selects with these arguments.
 *
 * @throws `BacktrailError` `git_failed`.
 */
export function commitEventsOf(
  setting: GitSetting,
  project: Project,
  selection: readonly string[],
): (EventInput & { event_id: string; timestamp: string })[] {
  const log = (changes: readonly string[]) =>
    runGit(setting, ["log", ...FORMAT, ...changes, ...selection, "--"]);
  let output: string;
  try {
    output = log(CHANGES);
  } catch {
    // A partial clone has the commits, but not their files.
    output = log([]);
  }
  return Array.from(parseLog(output), ({ author, time, body, ...commit }) => {
    const url = urlOf(project, commit.hash);
    return {
      ...commitEvent(commit),
      timestamp: new Date(time).toISOString(),
      author,
      ...(body && { body }),
      ...(url && { commit_url: url }),
      project: project.project,
      project_id: project.projectId,
    };
  });
}

/** Fields are told apart by their place alone, since a message or a file name can hold anything but NUL. */
function* parseLog(output: string): Generator<Commit & { author: string; time: number; body: string }> {
  const fields = output.split("\0");
  for (let at = 0; at + 5 <= fields.length; ) {
    const [hash = "", author = "", seconds = "", subject = "", body = ""] = fields.slice(at, at + 5);
    at += 5;
    const files: string[] = [];
    const size = { filesNew: 0, filesModified: 0, filesDeleted: 0, linesAdded: 0, linesRemoved: 0 };
    for (;;) {
      const status = /^\n?:.* ([A-Z])\d*$/.exec(fields[at] ?? "")?.[1];
      if (!status) break;
      size[
        status === "A" || status === "C" ? "filesNew" : status === "D" ? "filesDeleted" : "filesModified"
      ]++;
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
    const time = Math.min(Math.max(Number(seconds) * 1000 || 0, 0), Date.UTC(9999, 0));
    yield { hash, author, time, subject, body: body.trim(), files, ...(files.length > 0 && { size }) };
  }
}

/** Only an id that was made from a remote starts with a host. */
function urlOf({ projectId }: Project, hash: string): string | undefined {
  if (!/^[\w-]+(?:\.[\w-]+)+\//.test(projectId)) return undefined;
  return `https://${projectId}/${projectId.startsWith("bitbucket.org/") ? "commits" : "commit"}/${hash}`;
}
