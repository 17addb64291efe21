import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { commitEventsOf, type GitCall, gitCallsOf } from "@backtrail/activity";
import type { EventInput } from "@backtrail/schema";
import { type GitSetting, runGitSync } from "@backtrail/schema/log";
import type { HookRun } from "./hook-run.js";
import { projectAt } from "./project.js";
import { stringField } from "./report.js";
import type { ReportedCall } from "./tool-call.js";

const COMMITTING = ["commit", "cherry-pick", "revert", "merge"];
const NOTHING_DONE = /^(?:nothing (?:added )?to commit|no changes added|Already up to date|fatal: |error: )/m;
/**
 * The greatest age of a commit that counts as made by a command: when the command holds its subject, and when only
 * the time links the two.
 */
const NAMED_SECONDS = 600;
const UNNAMED_SECONDS = 10;

/**
 * Adds what git knows to the commits among a call's events, and adds those that git made without a word,
 * as under `--quiet`. Where git cannot tell, the events stay as the output gave them.
 */
export async function withCommitDetails(
  given: EventInput[],
  tool: ReportedCall,
  hookRun: HookRun,
): Promise<EventInput[]> {
  // A commit without a hash is found in git below, or else is left to the transcript.
  const events = given.filter((event) => event.type !== "git_commit" || event.commit_hash);
  const { cwd } = hookRun.report;
  const command = stringField(tool.call.input.command) ?? "";
  const calls = gitCallsOf(command).filter(({ action }) => COMMITTING.includes(action));
  const reported = events.flatMap(({ commit_hash: hash }) => stringField(hash) ?? []);
  if (!cwd || calls.length + reported.length === 0) return events;

  const commits = new Map(events.flatMap((event) => (event.commit_hash ? [[event.event_id, event]] : [])));
  const start = resolve(cwd, stringField(tool.call.input.workdir) ?? "");
  // Claude Code gives the directory from after the command's `cd`, the others that from before it.
  const directories = new Set([...calls.map(({ directory }) => resolve(start, directory ?? "")), start]);
  const seen = new Set<string>();
  for (const directory of [...directories].filter((each) => existsSync(each))) {
    const project = projectAt(directory, hookRun.env, hookRun.timeLeft());
    if (!project.resolved || seen.has(project.root)) continue;
    seen.add(project.root);
    const git = () => ({ directory, env: hookRun.env, timeoutMs: hookRun.timeLeft() });
    try {
      const quiet = commits.size < calls.length ? quietCommits(git(), calls, tool, hookRun) : [];
      if (reported.length + quiet.length === 0) continue;
      const selection = ["--no-walk", "--ignore-missing", ...reported, ...quiet];
      for (const details of await commitEventsOf(git(), project, selection)) {
        const { timestamp: _, ...timeless } = details;
        const known = commits.get(details.event_id);
        commits.set(details.event_id, { ...known, ...timeless, ...actionOf(calls), cwd: directory });
      }
    } catch (error) {
      hookRun.warn(error);
    }
  }
  return [...commits.values(), ...events.filter((event) => !event.commit_hash)];
}

/** The reflog says when each commit was made here, which the commit itself does not. */
function quietCommits(
  git: GitSetting,
  calls: GitCall[],
  { call, result }: ReportedCall,
  { report }: HookRun,
): string[] {
  if (NOTHING_DONE.test(result.text) && !/^error: failed to push/m.test(result.text)) return [];
  const format = ["--date=unix", "--format=%H%x00%gd%x00%gs%x00%s"];
  const log = runGitSync(git, [
    "log",
    "--walk-reflogs",
    `--max-count=${calls.length + 4}`,
    ...format,
    "--ignore-missing",
    "HEAD",
    "--",
  ]);
  const unquoted = (text: string) => text.replace(/[\\'"\s]/g, "");
  const command = unquoted(String(call.input.command));
  const mayBeUnnamed = !result.isError && calls.some(({ words }) => !spellsMessage(words));
  const duration = Number(report.fields.duration_ms) / 1000 || 0;
  const hashes = log
    .toString()
    .split("\n")
    .flatMap((line) => {
      const [hash = "", selector = "", action = "", subject = ""] = line.split("\0");
      if (!/^(?:commit|cherry-pick|revert)\b|: Merge made by/.test(action)) return [];
      const age = Date.now() / 1000 - Number(/\{(\d+)\}/.exec(selector)?.[1]) - duration;
      const isNamed = subject !== "" && command.includes(unquoted(subject));
      return (isNamed ? age < NAMED_SECONDS : mayBeUnnamed && age < UNNAMED_SECONDS) ? hash : [];
    });
  return hashes.slice(0, calls.length);
}

function spellsMessage(words: readonly string[]): boolean {
  return (
    words.some((word) => /^(?:-[a-z]*m|--message)/.test(word)) && !words.some((word) => word.includes("$"))
  );
}

function actionOf(calls: readonly GitCall[]): { commit_action?: string } {
  const [action, ...others] = new Set(
    calls.map((call) => (call.words.includes("--amend") ? "amend" : call.action)),
  );
  return others.length === 0 ? { commit_action: action } : {};
}
