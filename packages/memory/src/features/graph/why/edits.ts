import { CLOCK_SLACK_MS, editedLines, type FileStep } from "@backtrail/activity";
import { ABSOLUTE, type TurnDigest } from "@backtrail/activity/digests";
import { RECENT_CHANGES } from "@backtrail/causal-graph/stored";
import type { ListKey, StoredObservation } from "@backtrail/schema";
import { anchorOf } from "../../../core/parts/address.js";
import { findTarget } from "../../../read/sessions/resolve.js";
import type { OpenedGraph } from "../source.js";

/** What one turn did to one file. */
export interface Edit {
  note: StoredObservation;
  steps: FileStep[];
}

export function digestOf(
  { activity }: OpenedGraph,
  { sessionId, agentId, turn }: StoredObservation,
): TurnDigest | undefined {
  return sessionId === undefined || turn === undefined
    ? undefined
    : activity?.turn(sessionId, agentId ?? null, turn);
}

/**
 * The turns that changed a project's file before a time, the newest first. A session that worked in a worktree beside
 * its own folder knows the file by an absolute path, so those count too.
 */
export function editsOf(source: OpenedGraph, scope: string, path: string, before?: number): Edit[] {
  const { store } = source;
  const until = before === undefined ? undefined : before + CLOCK_SLACK_MS;
  const elsewhere = store
    .listsEndingIn("changed", `/${path}`)
    .filter((list) => list.scope === scope && ABSOLUTE.test(list.name));
  const lists: ListKey[] = [{ kind: "changed", scope, name: path }, ...elsewhere];
  return lists
    .flatMap((list) =>
      // Logged commits are on these lists as well.
      store.latest(list, 2 * RECENT_CHANGES, until).flatMap((note) => {
        const steps = digestOf(source, note)?.changes.filter(
          (step) => step.path === list.name && (step.time ?? 0) <= (until ?? Infinity),
        );
        return steps?.length && !note.isAbandoned ? { note, steps } : [];
      }),
    )
    .sort((a, b) => b.note.time - a.note.time);
}

/** All the lines that an edit added. A digest keeps only the few longest, so the rest come from the call itself. */
export function addedLines({ workspace }: OpenedGraph, { added = [], path, ref }: FileStep): string[] {
  if (added.length < 2) return added;
  const whole = workspace.read((view) => {
    const target = findTarget(view, ref);
    const { agentId = null, turn = null, callId = null } = target?.location ?? {};
    if (!target || turn === null) return [];
    return view.snapshot.turns
      .turns(target.session.id, agentId, turn)
      .flatMap((each) => view.snapshot.turns.parts(each))
      .filter((record) => anchorOf(record) === target.anchor)
      .map((record) => view.parts.read(record))
      .flatMap((part) => {
        if (part?.type !== "toolCall" || part.callId !== callId) return [];
        return editedLines(part, path, Infinity).added ?? [];
      });
  });
  return [...added, ...whole];
}
