import { ATTEMPTED_COMMIT, actionId, actionKeyOf, sightingOf } from "@backtrail/activity";
import { type EventInput, parseCommitSummary } from "@backtrail/schema";
import { hashOf } from "../terms/chunk.js";

/** The types of event that a transcript can hold. An action is stored with its type's position here. */
export const ACTION_TYPES = [
  "tool_file_edit",
  "tool_bash",
  "research_fetch",
  "research_search",
  "search_result",
  "git_commit",
  "git_push",
  "milestone_compaction_auto",
  "milestone_compaction_manual",
  "milestone_compaction_unknown",
  "derived_compaction_summary",
  "pull_request",
  ATTEMPTED_COMMIT,
];

/** The quadrants of a commit's diff. A shape is stored as its position here, plus 1. */
export const DIFF_SHAPES = ["bootstrap", "construct", "surgical", "rework"];

/** What the index compares, to find one event in a log and in a transcript. */
interface Identity {
  /** The id as a number, where any observer would give the same. It is negative for a commit. */
  key: number | null;
  /** Equal for events that say the same. */
  signature: number;
  shape: number;
  /** For a commit or a pull request, its `Sighting` as JSON. */
  sighting: string | null;
}

/** @param calledAt - When the call began of which it is an event. */
export function identityOf(event: EventInput, calledAt?: number): Identity {
  const sighting = sightingOf(event, calledAt);
  const quadrant = (event.diff_shape as { quadrant?: unknown } | null | undefined)?.quadrant;
  return {
    key: event.type === "git_commit" ? commitKey(event) : keyOf(event.event_id ?? ""),
    signature: hashOf(gistOf(event)) & 0x7fffff,
    shape: DIFF_SHAPES.indexOf(String(quadrant)) + 1,
    sighting: sighting ? JSON.stringify(sighting) : null,
  };
}

export function keyOf(eventId: string): number | null {
  const [, commit] = /^git-([\da-f]{7})$/.exec(eventId) ?? [];
  return commit ? -1 - Number.parseInt(commit, 16) : actionKeyOf(eventId);
}

export function idOf(key: number): string {
  return key < 0 ? `git-${(-1 - key).toString(16).padStart(7, "0")}` : actionId(key);
}

function commitKey({ commit_hash: hash, summary = "", event_id = "" }: EventInput): number | null {
  const known = typeof hash === "string" ? hash : parseCommitSummary(summary).hash;
  return keyOf(known ? `git-${known.slice(0, 7)}` : event_id);
}

/** Observers differ in the folders that they name, and in where they cut a command. */
function gistOf({ type, summary = "", url }: EventInput): string {
  if (type.includes("_compaction_")) return type.replace(/^(milestone_compaction).*/, "$1");
  if (type === "git_commit") return parseCommitSummary(summary).subject.slice(0, 40);
  if (type === "tool_file_edit")
    return summary.replace(/^Modified: | \(via bash\)$/g, "").replace(/(?<![^,])[^,]*[/\\]/g, "");
  return `${type} ${typeof url === "string" ? url : summary.slice(0, 120)}`;
}

/** Whether a type is one of those named, or of their families: `git` and `git_*` both name `git_commit`. */
export function isOfTypes(type: string, names: readonly string[]): boolean {
  return names.some((name) =>
    name.endsWith("*") ? type.startsWith(name.slice(0, -1)) : type === name || type.startsWith(`${name}_`),
  );
}
