import { appendFileSync, existsSync, mkdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { cut } from "@backtrail/ranking";
import { createRedactor } from "@backtrail/redact";
import { BacktrailError } from "@backtrail/schema";
import { isLaterVersion, moveFile, writeAtomic } from "@backtrail/schema/files";
import { Tombstones } from "@backtrail/schema/log";
import { callerIdOf, type Settings } from "../../core/settings.js";
import type { Workspace } from "../../core/workspace.js";
import { knownWordsOnly } from "./known-words.js";
import type { Recall } from "./options.js";

const FORMAT = 1;
/** The log is this file and the one that it last replaced, so it holds some 5,000 to 10,000 calls. */
const MOST_BYTES = 2 ** 20;
const FILES = { current: "usage.jsonl", older: "usage.1.jsonl" };
const MOST_CHARACTERS = 200;
/** A reply waits for the check, so one of a whole log must end. */
const MOST_CHECKING_MS = 2000;

/** One line of the usage log. */
export interface UsageRecord {
  version: number;
  timestamp: string;
  via: string;
  tool: string;
  found: number;
  /** The calling agent's. */
  session_id?: string;
  asked?: string;
  project?: string;
  /** How many tombstones there were when its words were looked up in history. Absent if they never were. */
  checked?: number;
}

/** Never fails: a reply matters more than its count, and a sandbox forbids the write. */
export function appendUse(workspace: Workspace, { via, tool, found, asked, project }: Recall): void {
  const { paths } = workspace.settings;
  try {
    // If this fails, no line may follow: it would mark the log as checked.
    rewriteUnchecked(workspace);
    const given = (value: unknown) => [value ?? []].flat().join(", ") || undefined;
    const use = withChecker(workspace, (check) =>
      check({
        version: FORMAT,
        timestamp: new Date().toISOString(),
        via,
        tool,
        found,
        session_id: callerIdOf(workspace.settings),
        asked: given(asked),
        project: given(project),
      }),
    );
    const file = join(paths.state, FILES.current);
    const bytes = statSync(file, { throwIfNoEntry: false })?.size;
    if (bytes === undefined) mkdirSync(paths.state, { recursive: true, mode: 0o700 });
    else if (bytes > MOST_BYTES) moveFile(file, join(paths.state, FILES.older));
    // The entry starts with a newline, in case the last line was cut short.
    appendFileSync(file, `\n${JSON.stringify(use)}`, { mode: 0o600 });
  } catch {
    // The call goes uncounted.
  }
}

/**
 * Masks the words in the log that history does not hold, if an earlier release wrote its last line or something has
 * been forgotten since.
 */
export function recheckUses(workspace: Workspace): void {
  try {
    if (!workspace.isInMemory) rewriteUnchecked(workspace);
  } catch (error) {
    // A sandbox forbids the write. The next call tries again.
    if (!(error instanceof Error && "syscall" in error)) throw error;
  }
}

function rewriteUnchecked(workspace: Workspace): void {
  const { env, paths } = workspace.settings;
  const current = join(paths.state, FILES.current);
  const files = [current, join(paths.state, FILES.older)].filter((file) => existsSync(file));
  if (files.length === 0) return;
  const ending = `"checked":${Tombstones.read(env).list.length}}`;
  if (files[0] === current && readFileSync(current).subarray(-ending.length).equals(Buffer.from(ending)))
    return;

  // The newest lines are checked first, in case time runs out, and written last, in case this process is killed.
  const rewritten = withChecker(workspace, (check) =>
    files.map((file) => {
      const uses = linesOf(file)
        .reverse()
        .map((line) => parseUse(line, file));
      // A torn line still counts as unreadable, but may hold a query.
      return { file, lines: uses.map((use) => JSON.stringify(use ? check(use) : {})).reverse() };
    }),
  );
  for (const { file, lines } of rewritten.reverse())
    writeAtomic(file, lines.join("\n"), { writer: process.pid });
}

function withChecker<Result>(
  workspace: Workspace,
  work: (check: (use: UsageRecord) => UsageRecord) => Result,
): Result {
  const { env, config } = workspace.settings;
  const tombstones = Tombstones.read(env);
  const redactor = createRedactor(config.redaction);
  return workspace.read((view) => {
    const known = knownWordsOnly(view, Date.now() + MOST_CHECKING_MS);
    let projects: Set<string> | undefined;
    const isProject = (name: string) => {
      const { sessions } = view.snapshot;
      projects ??= new Set(
        [...sessions.labels(sessions.keys().map(({ id }) => id)).values()].map((each) => each.project),
      );
      return projects.has(name);
    };
    // Masking comes before cutting, since half a secret is not recognised.
    const masked = (text: string) =>
      cut(known(cut(tombstones.mask(redactor.redact(text)), MOST_CHARACTERS)), MOST_CHARACTERS);
    return work(({ asked, project, checked, ...use }) => ({
      ...use,
      asked: asked && masked(asked),
      project: project && (project.split(", ").every(isProject) ? project : masked(project)),
      checked: tombstones.list.length,
    }));
  });
}

function linesOf(file: string): string[] {
  return readFileSync(file, "utf8")
    .split("\n")
    .filter((line) => line.trim());
}

/** Oldest first, and how many lines were torn or otherwise unreadable. */
export function readUses({ paths }: Settings): { uses: UsageRecord[]; unreadable: number } {
  const lines = [FILES.older, FILES.current].flatMap((name) => {
    const file = join(paths.state, name);
    return existsSync(file) ? linesOf(file).map((line) => parseUse(line, file)) : [];
  });
  const uses = lines.filter((use) => use !== undefined);
  return { uses, unreadable: lines.length - uses.length };
}

function parseUse(line: string, file: string): UsageRecord | undefined {
  let use: Partial<Record<keyof UsageRecord, unknown>> | null;
  try {
    use = JSON.parse(line.trim());
  } catch {
    return undefined;
  }
  if (typeof use?.version !== "number") return undefined;
  if (isLaterVersion(use.version, FORMAT)) {
    const message = `${file} was written by a newer Backtrail. Upgrade, or delete the file to start counting anew.`;
    throw new BacktrailError("newer_format", message);
  }
  const texts = [use.timestamp, use.via, use.tool, use.session_id ?? "", use.asked ?? "", use.project ?? ""];
  const isWhole = texts.every((text) => typeof text === "string") && typeof use.found === "number";
  return isWhole && !Number.isNaN(Date.parse(use.timestamp as string)) ? (use as UsageRecord) : undefined;
}
