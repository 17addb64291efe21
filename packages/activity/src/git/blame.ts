import { existsSync, readFileSync, statSync } from "node:fs";
import { basename, dirname } from "node:path";
import { BacktrailError } from "@backtrail/schema";
import { type Env, GitError } from "@backtrail/schema/log";
import type { PatchedCommit } from "./patches.js";
import { GitReader } from "./reader.js";

const MOST_FILE_BYTES = 16 * 2 ** 20;

/** A commit, and the top of the checkout in which git found it. */
export interface FoundCommit extends PatchedCommit {
  /** Absolute. */
  checkout: string;
}

/** A line of a file as it is now. */
export interface BlamedLine {
  /** From 1. */
  number: number;
  /** Trimmed. */
  text: string;
  /** The commit that last changed it. Null when it is not committed, or git cannot tell. */
  commit: FoundCommit | null;
}

/** Callers can answer without git, so its failure gives null. */
async function ifGitKnows<Result>(question: () => Promise<Result | null>): Promise<Result | null> {
  try {
    return await question();
  } catch (error) {
    if (error instanceof GitError) return null;
    throw error;
  }
}

/**
 * Looks up a commit in the repository of a folder. Null when git knows none such.
 *
 * @param revision - A hash, or `HEAD` with `~` and `^`. It must not start with a dash.
 */
export function findCommit(folder: string, revision: string, env: Env): Promise<FoundCommit | null> {
  return ifGitKnows(async () => {
    const git = new GitReader(folder, env);
    const answer = await git.run(["rev-parse", "--show-toplevel", "--verify", `${revision}^{commit}`]);
    const [checkout = "", sha = ""] = answer.toString().trimEnd().split("\n");
    const [commit] = await git.commits([sha]);
    return commit ? { ...commit, checkout } : null;
  });
}

/** A line of a file, with the commit that last changed it. Null when the file is not there, or is too large to be source. */
export async function blameLine(file: string, number: number, env: Env): Promise<BlamedLine | null> {
  const stats = existsSync(file) ? statSync(file) : undefined;
  if (!stats?.isFile() || stats.size > MOST_FILE_BYTES) return null;
  const lines = readFileSync(file, "utf8").replace(/\n$/, "").split("\n");
  const text = lines[number - 1];
  if (text === undefined)
    throw new BacktrailError(
      "invalid_argument",
      `${file} has no line ${number}. Its lines go from 1 to ${lines.length}.`,
    );
  const commit = await ifGitKnows(async () => {
    // Blame would run a repository's own filters on the working file, so the line is looked for in HEAD.
    const git = new GitReader(dirname(file), env);
    const committed = (await git.run(["cat-file", "blob", `HEAD:./${basename(file)}`]))
      .toString()
      .split("\n");
    const [at] = committed
      .flatMap((each, index) => (each.trim() === text.trim() ? index + 1 : []))
      .sort((a, b) => Math.abs(a - number) - Math.abs(b - number));
    if (at === undefined) return null;
    const blame = await git.run([
      "blame",
      "--porcelain",
      "--no-textconv",
      "-w",
      `-L${at},${at}`,
      "HEAD",
      "--",
      basename(file),
    ]);
    const sha = /^[\da-f]{40,64}/.exec(blame.toString())?.[0];
    return sha ? findCommit(dirname(file), sha, env) : null;
  });
  return { number, text: text.trim(), commit };
}
