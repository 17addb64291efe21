import { type EventInput, formatCommitSummary } from "@backtrail/schema";

/** How much a commit changed. */
export interface CommitSize {
  filesNew: number;
  filesModified: number;
  filesDeleted: number;
  linesAdded: number;
  linesRemoved: number;
}

/** What is known of a commit. */
export interface Commit {
  /** At least its first seven digits. */
  hash: string;
  subject: string;
  files?: readonly string[];
  size?: CommitSize;
}

const PREFIX = /^(feat|fix|bugfix|refactor|docs|test|chore|ci|style|perf|build|revert)!?[:(]/i;
const RENAMED: Readonly<Record<string, string>> = { feat: "feature", bugfix: "fix" };
const WORDING: readonly [type: string, pattern: RegExp][] = [
  ["revert", /^Revert "/],
  ["feature", /\b(?:add(?!ress)|implement|create)/i],
  ["fix", /\b(?:fix|resolve|patch)/i],
  ["refactor", /\b(?:refactor|clean|simplif)/i],
  ["enhancement", /\b(?:update|enhance|improv)/i],
];
/** In tenths. */
const SALIENCE: Readonly<Record<string, number>> = {
  feature: 7,
  fix: 7,
  refactor: 6,
  revert: 6,
  perf: 6,
  enhancement: 5,
  other: 5,
  style: 3,
};
const MOST_FILES = 20;

/** The `git_commit` event of a commit. Its id follows from the hash, so all who see the commit log one event. */
export function commitEvent(commit: Commit): EventInput & { event_id: string } {
  return { event_id: `git-${commit.hash.slice(0, 7)}`, ...described(commit), commit_hash: commit.hash };
}

/** The event of a commit whose hash was not printed. */
export function unnamedCommitEvent(subject: string | undefined): EventInput {
  return subject
    ? described({ hash: "", subject })
    : { type: "git_commit", summary: "Commit", salience: 0.4 };
}

function described({ hash, subject, files = [], size }: Commit): EventInput {
  const prefix = PREFIX.exec(subject)?.[1]?.toLowerCase();
  const type = prefix
    ? (RENAMED[prefix] ?? prefix)
    : (WORDING.find(([, words]) => words.test(subject))?.[0] ?? "other");
  const fileCount = size ? size.filesNew + size.filesModified + size.filesDeleted : files.length;
  const isRelease = /\brelease\b|\bv\d+\.\d+/i.test(subject);
  const listed = files.slice(0, MOST_FILES);
  return {
    type: "git_commit",
    summary: formatCommitSummary({ hash, subject, files: listed }, type),
    salience: ((SALIENCE[type] ?? 4) + Number(fileCount > 5) + Number(isRelease)) / 10,
    commit_type: type,
    title: subject,
    ...(listed.length > 0 && { files_changed: listed.join(",") }),
    ...(size && { diff_shape: shapeOf(size, prefix ?? null) }),
  };
}

function shapeOf(size: CommitSize, prefix: string | null) {
  const grown = size.linesAdded < 100 ? "bootstrap" : "construct";
  const changed = size.linesAdded + size.linesRemoved < 50 ? "surgical" : "rework";
  return {
    files_new: size.filesNew,
    files_modified: size.filesModified,
    files_deleted: size.filesDeleted,
    lines_added: size.linesAdded,
    lines_removed: size.linesRemoved,
    commit_type: prefix,
    quadrant: size.filesNew > 0 ? grown : changed,
  };
}

/** The lines that git printed under a commit's hash. */
export function reportOf(output: string, hash: string): string {
  return /^.*((?:\r?\n .*)*)/.exec(output.slice(output.indexOf(` ${hash}] `)))?.[1] ?? "";
}

/** The size of a commit, from the lines that git printed under its hash. */
export function reportedSize(output: string, hash: string): CommitSize | undefined {
  const report = reportOf(output, hash);
  const number = (pattern: RegExp) => Number(pattern.exec(report)?.[1] ?? 0);
  const files = number(/^ (\d+) files? changed/m);
  if (files === 0) return undefined;
  const filesNew = report.match(/^ create mode /gm)?.length ?? 0;
  const filesDeleted = report.match(/^ delete mode /gm)?.length ?? 0;
  return {
    filesNew,
    filesModified: Math.max(files - filesNew - filesDeleted, 0),
    filesDeleted,
    linesAdded: number(/(\d+) insertion/),
    linesRemoved: number(/(\d+) deletion/),
  };
}
