import { BacktrailError } from "../error.js";
import { findProgram } from "../files/program.js";
import type { Env } from "../log/directories.js";

/** Where and how git is run. */
export interface GitSetting {
  /** A folder of the repository. */
  directory: string;
  /** Git's environment. Without a `PATH`, that of this process is searched. */
  env: Env;
  /** Default: no limit. */
  timeoutMs?: number;
}

/** Git could not answer. Its `code` is `git_failed`. */
export class GitError extends BacktrailError {
  /** `missing`: there is no git. `tooLarge`: it ran out of time or memory, or printed too much. `refused`: git said why not. */
  readonly kind: "missing" | "tooLarge" | "refused";
  /** The cause, in a few words. */
  readonly reason: string;

  constructor(directory: string, kind: GitError["kind"], reason: string) {
    super("git_failed", `git cannot read ${directory}: ${reason}.`);
    this.kind = kind;
    this.reason = reason;
  }
}

const MOST_BYTES = 500 * 2 ** 20;
/** A repository's own settings can name programs to run, and can change what git prints. These overrule them. */
const SETTINGS = [
  "core.fsmonitor=false",
  "core.quotePath=false",
  "log.follow=false",
  "log.showRoot=true",
  "log.showSignature=false",
].flatMap((setting) => ["-c", setting]);
/** A partial clone would otherwise fetch what it lacks, and some commands would refresh the index. */
const ONLY_READ = {
  GIT_ALLOW_PROTOCOL: "none",
  GIT_NO_LAZY_FETCH: "1",
  GIT_OPTIONAL_LOCKS: "0",
  LC_ALL: "C",
};
/** Git's own hooks set variables that would win over `directory`. Only those that locate the user's settings stay. */
const DROPPED_VARIABLE = /^GIT_(?!CONFIG_(?:GLOBAL|SYSTEM|NOSYSTEM|COUNT|KEY_|VALUE_))/i;

function invocationOf({ directory, env, timeoutMs }: GitSetting, args: readonly string[]) {
  const given = { PATH: process.env.PATH, ...env };
  const program = findProgram("git", given);
  if (!program) throw new GitError(directory, "missing", "it is not on the PATH");
  const kept = Object.entries(given).filter(([name]) => !DROPPED_VARIABLE.test(name));
  const options = {
    env: { ...Object.fromEntries(kept), ...ONLY_READ },
    encoding: "buffer",
    maxBuffer: MOST_BYTES,
    timeout: timeoutMs,
    killSignal: "SIGKILL",
    windowsHide: true,
  } as const;
  return [
    program,
    ["-C", directory, "--no-pager", "--literal-pathspecs", ...SETTINGS, ...args],
    options,
  ] as const;
}

function failureOf(directory: string, error: object, stderr: Buffer | null): GitError {
  const { code, killed, signal } = error as { code?: unknown; killed?: boolean; signal?: unknown };
  if (killed || /^(?:ETIMEDOUT|ENOBUFS|ERR_CHILD_PROCESS_STDIO_MAXBUFFER)$/.test(String(code)))
    return new GitError(directory, "tooLarge", "it took too long, or printed too much");
  if (signal || code === "EAGAIN" || code === "ENOMEM")
    return new GitError(directory, "tooLarge", "the system stopped it, or had no room for it");
  const said = stderr?.toString().trim() ?? "";
  const reason = /^fatal: (.*)/m.exec(said)?.[1] ?? said.split("\n", 1)[0];
  return new GitError(directory, "refused", reason || `it ended with ${code ?? "an error"}`);
}

/** Loaded late, since most runs of a hook start no program. */
const childProcess = () => process.getBuiltinModule("node:child_process");

/**
 * Runs a git command that only reads, and returns what it printed. It takes no lock and fetches nothing. A command
 * that prints a diff must still be given `--no-ext-diff` and `--no-textconv`.
 *
 * @param input - Lines for git's standard input.
 * @throws {@link GitError}
 */
export async function runGit(
  setting: GitSetting,
  args: readonly string[],
  input: readonly string[] = [],
): Promise<Buffer> {
  const invocation = invocationOf(setting, args);
  return new Promise((resolve, reject) => {
    const child = childProcess().execFile(...invocation, (error, stdout, stderr) =>
      error ? reject(failureOf(setting.directory, error, stderr)) : resolve(stdout),
    );
    // Git may end before it has read all; its exit status tells why.
    child.stdin?.on("error", () => {}).end(`${input.join("\n")}\n`);
  });
}

/** {@link runGit} for a caller that cannot wait for a promise. */
export function runGitSync(setting: GitSetting, args: readonly string[]): Buffer {
  const { stdout, stderr, status, signal, error } = childProcess().spawnSync(...invocationOf(setting, args));
  if (status !== 0 || error) throw failureOf(setting.directory, error ?? { signal }, stderr);
  return stdout;
}
