import { type BacktrailEvent, formatRef, parseCommitSummary } from "@backtrail/schema";
import { normalizeDirectory } from "@backtrail/schema/log";
import { commandStepOf } from "../turn/commands.js";
import { projectPaths } from "../turn/paths.js";
import type { EventDigest } from "./model.js";

/** Any program may write a log, so no field is trusted to have its type. */
const stringOrEmpty = (value: unknown) => (typeof value === "string" ? value : "");
const split = (list: string) => list.split(/,\s*/).filter(Boolean);
/** Tags, audits and tombstones are about the history itself, so they count as no work on a project. */
const BOOKKEEPING = /^(?:session_(?:tag|archive)$|audit_|tombstone)/;

/** @param rootOf - The main checkout of the project that a directory belongs to. */
export function digestEvent(event: BacktrailEvent, rootOf: (cwd: string) => string): Omit<EventDigest, "id"> {
  const cwd = normalizeDirectory(stringOrEmpty(event.cwd));
  const root = cwd && rootOf(cwd);
  const time = Date.parse(stringOrEmpty(event.timestamp));
  const ref = formatRef({ type: "event", eventId: event.event_id });
  const at = { step: 0, time: Number.isNaN(time) ? null : time, ref };
  // Other tools' logs say much only in their summaries.
  const summary = stringOrEmpty(event.summary);
  const told = (pattern: RegExp) => pattern.exec(summary)?.[1] ?? "";
  const listed = [event.files].flat().map(stringOrEmpty).filter(Boolean);
  const files = listed.length > 0 ? listed : split(told(/^Modified: (.*?)(?: \(via bash\))?$/));
  const named = (paths: string[]) => {
    const nameOf = paths.length > 0 ? projectPaths(cwd, root) : String;
    return paths.map((path) => ({ ...at, path: nameOf(path) }));
  };

  const commit = event.type === "git_commit" ? parseCommitSummary(summary) : null;
  const sha = commit ? stringOrEmpty(event.commit_hash) || commit.hash : "";
  const subject = commit?.subject ?? "";
  // Git names a commit's files from the top of the checkout.
  const committed = commit ? split(stringOrEmpty(event.files_changed) || commit.files.join()) : [];
  const isCommand = event.type === "tool_bash" || event.type === "git_push";
  const command = isCommand ? stringOrEmpty(event.command) || told(/^(?:Ran|Pushed): (.*)$/s) : "";
  const exitCode = typeof event.exit_code === "number" ? event.exit_code : null;
  return {
    kind: "event",
    ref,
    time: at.time,
    project: BOOKKEEPING.test(event.type) ? "" : stringOrEmpty(event.project),
    projectId: stringOrEmpty(event.project_id),
    root,
    cwd,
    sessionId: stringOrEmpty(event.session_id) || null,
    reads: named(event.type === "investigation" ? files : []),
    changes: [
      ...named(event.type === "tool_file_edit" ? files : []),
      ...committed.map((path) => ({ ...at, path })),
    ],
    commands: command
      ? [{ ...at, ...commandStepOf(command, cwd, { exitCode, isError: false, output: () => "" }) }]
      : [],
    commits: sha ? [{ ...at, sha, subject, branch: stringOrEmpty(event.git_branch) || null }] : [],
    event,
  };
}
