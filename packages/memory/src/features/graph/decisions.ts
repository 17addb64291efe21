import type { Digest, PlacedDecision } from "@backtrail/activity/digests";
import { parseRef } from "@backtrail/schema";
import type { EventQuery } from "@backtrail/store";
import type { ActivityStore } from "@backtrail/store/projections";
import type { Workspace } from "../../core/workspace.js";
import { knowledgeOf } from "../../read/events/knowledge.js";
import type { RulingEvent } from "../../read/events/schemas.js";

/** The decisions that fit, newest first, each with the turn or event that it belongs to. */
export function placedDecisions(
  workspace: Workspace,
  activity: ActivityStore,
  query: Pick<EventQuery, "sessionId" | "projects">,
): (PlacedDecision & { event: RulingEvent })[] {
  // The decisions of a plan share a turn, whose digest is costly to unpack.
  const digests = new Map<string, Digest | undefined>();
  const digestOf = (address: string) => {
    const turn = address.replace(/(\/turn\/\d+).*/, "$1");
    if (!digests.has(turn)) digests.set(turn, digestAt(activity, address));
    return digests.get(turn);
  };
  return workspace
    .read((view) => knowledgeOf(view, { ...query, types: ["decision"] }))
    .flatMap((event) => {
      const saidIn = digestOf(event.ref);
      const digest = event.accepted_ref ? digestOf(event.accepted_ref) : saidIn;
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
