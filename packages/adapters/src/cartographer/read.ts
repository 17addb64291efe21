import { statSync } from "node:fs";
import { join } from "node:path";
import { commitEvent } from "@backtrail/activity";
import { BacktrailError, type BacktrailEvent, parseCommitSummary } from "@backtrail/schema";
import { isFile, pathsIn } from "@backtrail/schema/files";

/** The folder holds other JSONL files too, which are no events. The main log comes first. */
const LOGS = [
  "changelog",
  "research-log",
  "session-milestones",
  "tool-use-log",
  "knowledge-gaps",
  "prompt-history",
];
const WRAPUP_SALIENCE = 0.9;

/**
 * The events in the logs of Session Cartographer, each once, with the ids that Backtrail gives them.
 *
 * @param path - One log, or their folder.
 * @param rowsOf - Reads the lines of one log, through `normalizeEvent`.
 */
export async function readCartographer(
  path: string,
  rowsOf: (file: string) => AsyncIterable<BacktrailEvent>,
): Promise<BacktrailEvent[]> {
  const events = new Map<string, BacktrailEvent>();
  for (const file of logsAt(path)) {
    let time = statSync(file).mtime.toISOString();
    for await (const row of rowsOf(file)) {
      const event = merged(events.get(row.event_id), row);
      // A log is in order, so the line before is the best guess at a missing time.
      event.timestamp ??= time;
      time = event.timestamp;
      events.set(row.event_id, event);
    }
  }
  return withOurIds([...events.values()].map(completed));
}

function logsAt(path: string): string[] {
  if (isFile(path)) return [path];
  const named = LOGS.map((name) => join(path, `${name}.jsonl`));
  const logs = [...named, ...pathsIn(join(path, ".carto", "events"), ".jsonl")].filter(isFile);
  if (logs.length > 0) return logs;
  throw new BacktrailError(
    "not_found",
    `${path} holds no changelog.jsonl and no other log of Session Cartographer. Give the folder that does.`,
  );
}

/** Side logs repeat an event under its id, with more fields and with values that are less cut. */
function merged(known: BacktrailEvent | undefined, row: BacktrailEvent): BacktrailEvent {
  if (!known) return row;
  const size = (value: unknown) => (value == null ? 0 : JSON.stringify(value).length);
  const longer = Object.entries(row).filter(([field, value]) => size(value) > size(known[field]));
  return { ...known, ...Object.fromEntries(longer), type: known.type === "unknown" ? row.type : known.type };
}

function completed(event: BacktrailEvent): BacktrailEvent {
  const type = event.type === "unknown" ? "custom_note" : event.type;
  const isWrapup = type === "milestone_session_wrapup";
  return { ...(isWrapup && { salience: WRAPUP_SALIENCE }), ...event, type, imported_from: "cartographer" };
}

/** A commit takes the id that a hook, a transcript and git give it, and links to it follow. */
function withOurIds(events: readonly BacktrailEvent[]): BacktrailEvent[] {
  const commits = new Map<string, { event_id: string; commit_hash: string }>();
  for (const { event_id, type, commit_hash, summary = "" } of events) {
    const hash = [commit_hash, parseCommitSummary(summary).hash].find(
      (each): each is string => typeof each === "string" && /^[\da-f]{7,64}$/.test(each),
    );
    if (type === "git_commit" && hash) {
      commits.set(event_id, { event_id: commitEvent({ hash, subject: "" }).event_id, commit_hash: hash });
    }
  }
  const ours = (id: string) => commits.get(id)?.event_id ?? id;
  const byId = new Map<string, BacktrailEvent>();
  for (const event of events) {
    const { parent_event_id: parent, related_ids: related } = event;
    const linked = {
      ...event,
      ...commits.get(event.event_id),
      ...(parent && { parent_event_id: ours(parent) }),
      ...(related && { related_ids: related.map(ours) }),
    };
    byId.set(linked.event_id, merged(byId.get(linked.event_id), linked));
  }
  return [...byId.values()];
}
