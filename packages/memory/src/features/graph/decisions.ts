import type { Digest, PlacedDecision } from "@backtrail/activity/digests";
import { parseRef } from "@backtrail/schema";
import type { ActivityStore } from "@backtrail/store/projections";
import type { Workspace } from "../../core/workspace.js";
import { knowledgeOf } from "../../read/events/knowledge.js";

/** The decisions of one session or of all, newest first, each with the turn or event that it belongs to. */
export function placedDecisions(
  workspace: Workspace,
  activity: ActivityStore,
  sessionId?: string,
): PlacedDecision[] {
  return workspace
    .read((view) => knowledgeOf(view, { types: ["decision"], sessionId }))
    .flatMap((event) => {
      const saidIn = digestAt(activity, event.ref);
      const digest = event.accepted_ref ? digestAt(activity, event.accepted_ref) : saidIn;
      return digest ? { event, digest, saidIn } : [];
    });
}

/** The digest of the turn or event that a ref points into. */
export function digestAt(store: ActivityStore, address: string): Digest | undefined {
  const ref = parseRef(address);
  if (ref?.type === "event") return store.event(ref.eventId);
  const turn = ref?.location?.turn ?? null;
  return ref && turn !== null ? store.turn(ref.sessionId, ref.location?.agentId ?? null, turn) : undefined;
}
