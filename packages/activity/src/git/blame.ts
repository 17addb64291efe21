import { existsSync, readFileSync, statSync } from "node:fs";
import { basename, dirname } from "node:path";
import { groupBy } from "@backtrail/ranking";
import { BacktrailError } from "@backtrail/schema";
import { type Env, GitError } from "@backtrail/schema/log";
import { comparableLine } from "../calls/edits.js";
import type { PatchedCommit } from "./patches.js";
import { GitReader, RENAMES, renamesIn } from "./reader.js";
import { isDistinctive } from "./telling.js";

const MOST_FILE_BYTES = 16 * 2 ** 20;
const MOST_LINES = 1000;
/** Of the commits behind a range, those with the most lines are read. */
const MOST_COMMITS = 10;
/** How many lines on each side help to recognise a line. */
const NEARBY = 5;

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
  /** The file's name in that commit, from the top of the checkout. */
  path: string | null;
  /** The text by which its edit is known: its own or, for a common line, that of nearby lines of the same commit. */
  marks: string[];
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

/** The commit that merged a pull request into the checked-out branch, as its subject tells. */
export function findMerge(folder: string, pullRequest: number, env: Env): Promise<FoundCommit | null> {
  return ifGitKnows(async () => {
    const search = ["log", "--fixed-strings", `--grep=#${pullRequest}`, "--format=%H %s", "HEAD", "--"];
    const log = String(await new GitReader(folder, env).run(search));
    const subject = new RegExp(
      `^(\\w+) (?:Merge pull request #${pullRequest} |.*\\(#${pullRequest}\\)$)`,
      "m",
    );
    const sha = subject.exec(log)?.[1];
    return sha ? findCommit(folder, sha, env) : null;
  });
}

/** The earlier names of a file, from the top of its checkout, the latest first. */
export async function formerNames(file: string, env: Env): Promise<string[]> {
  if (!existsSync(file) || !statSync(file).isFile()) return [];
  const git = new GitReader(dirname(file), env);
  const log = await ifGitKnows(() => git.run([...RENAMES, "--follow", "HEAD", "--", basename(file)]));
  return log ? renamesIn(log).map(([from]) => from) : [];
}

/**
 * Lines of a file, each with the commit that last changed it. A range that runs past the file's end is cut there.
 * Null when the file is not there, or is too large to be source.
 */
export async function blameLines(
  file: string,
  [first, last]: readonly [first: number, last: number],
  env: Env,
): Promise<BlamedLine[] | null> {
  const stats = existsSync(file) ? statSync(file) : undefined;
  if (!stats?.isFile() || stats.size > MOST_FILE_BYTES) return null;
  const lines = linesOf(readFileSync(file, "utf8"));
  const refuse = (message: string) => new BacktrailError("invalid_argument", message);
  if (first < 1 || first > lines.length)
    throw refuse(`${file} has no line ${first}. Its lines go from 1 to ${lines.length}.`);
  if (last < first) throw refuse(`The range ${first}-${last} runs backwards. Give its first line first.`);
  if (Math.min(last, lines.length) - first >= MOST_LINES)
    throw refuse(`A range has at most ${MOST_LINES} lines. Ask about the file, or about fewer lines.`);

  const indexes = (from: number, to: number) => [...lines.keys()].slice(Math.max(from, 0), to);
  const git = new GitReader(dirname(file), env);
  const around = indexes(first - 1 - NEARBY, last + NEARBY);
  const origins = await ifGitKnows(() => originsOf(git, basename(file), lines, around));
  const asked = indexes(first - 1, last);
  const hashes = [
    ...groupBy(
      asked.flatMap((at) => origins?.get(at)?.sha ?? []),
      (sha) => sha,
    ),
  ]
    .sort(([, a], [, b]) => b.length - a.length)
    .slice(0, MOST_COMMITS);
  const commits = await Promise.all(hashes.map(([sha]) => findCommit(dirname(file), sha, env)));

  const copies = groupBy(lines, (line) => line);
  const isMark = (at: number) => isDistinctive(lines[at] ?? "") && copies.get(lines[at] ?? "")?.length === 1;
  return asked.flatMap((at) => {
    const origin = origins?.get(at);
    if (origin && !hashes.some(([sha]) => sha === origin.sha)) return [];
    const marks = isMark(at)
      ? [at]
      : indexes(at - NEARBY, at + NEARBY + 1).filter(
          (near) => isMark(near) && origins?.get(near)?.sha === origin?.sha,
        );
    return {
      number: at + 1,
      text: lines[at] ?? "",
      commit: commits.find((commit) => commit?.sha === origin?.sha) ?? null,
      path: origin?.path ?? null,
      marks: marks.map((each) => comparableLine(lines[each] ?? "")),
    };
  });
}

const linesOf = (text: string) =>
  text
    .replace(/\n$/, "")
    .split("\n")
    .map((line) => line.trim());

/** The commit of each of these working lines, and the file's name in it. A line that is not committed is left out. */
async function originsOf(git: GitReader, name: string, lines: readonly string[], wanted: readonly number[]) {
  // Blame would run a repository's own filters on the working file, so the lines are looked for in HEAD.
  const committed = linesOf(String(await git.run(["cat-file", "blob", `HEAD:./${name}`])));
  const places = wanted.flatMap((at) => {
    const place = counterpart(at, lines, committed);
    const isSame = place !== undefined && counterpart(place, committed, lines) === at;
    return isSame ? { at, number: place + 1 } : [];
  });
  if (places.length === 0) return null;
  const numbers = places.map(({ number }) => number);
  const range = `-L${Math.min(...numbers)},${Math.max(...numbers)}`;
  const blame = (...options: string[]) =>
    git.run(["blame", "--line-porcelain", "--no-textconv", "-w", ...options, range, "HEAD", "--", name]);
  // A global `blame.ignoreRevsFile` makes blame fail in every repository that lacks the file.
  const output = (await ifGitKnows(() => blame())) ?? (await blame("--no-ignore-revs-file"));
  const records = String(output).matchAll(
    /^([\da-f]{40,64}) \d+ (\d+).*\n(?:[^\t][^\n]*\n)*?filename (.*)\n\t/gm,
  );
  const byNumber = new Map(
    Array.from(records, ([, sha = "", number, path = ""]) => [Number(number), { sha, path }]),
  );
  return new Map(places.map(({ at, number }) => [at, byNumber.get(number)]));
}

/** Where a line is in another version of its file: the copy with the most alike surroundings, and then the nearest. */
function counterpart(at: number, lines: readonly string[], others: readonly string[]): number | undefined {
  const likeness = (place: number) =>
    [-3, -2, -1, 1, 2, 3].filter((step) => lines[at + step] === others[place + step]).length;
  if (lines[at] === others[at] && likeness(at) === 6) return at;
  let best: { place: number; score: number } | undefined;
  for (const [place, line] of others.entries()) {
    if (line !== lines[at]) continue;
    const score = likeness(place) - Math.abs(place - at) / (others.length + lines.length);
    if (!best || score > best.score) best = { place, score };
  }
  return best?.place;
}
