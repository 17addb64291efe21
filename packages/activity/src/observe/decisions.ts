import { placeKey, type StoredObservation } from "@backtrail/schema";
import type { Digest } from "../digests/model.js";
import { conceptsIn } from "../talk/prose.js";
import { stableId, turnId } from "./ids.js";
import { asTitle } from "./title.js";

/** A `decision` event, with the turn that took it up or the logged event that holds it. */
export interface PlacedDecision {
  event: {
    event_id: string;
    summary: string;
    rationale?: string;
    source?: string;
    ref: string;
    related_ids?: string[];
    replaced_by?: string;
  };
  digest: Digest;
  /** The turn that has its words, where that is an earlier one. */
  saidIn?: Digest;
}

/** One observation for each decision. A commit that gives a reason is in the graph already, as that commit. */
export function observeDecisions(decisions: readonly PlacedDecision[]): StoredObservation[] {
  const replaced = new Map<string, string[]>();
  for (const { event } of decisions) {
    const later = event.replaced_by;
    if (later) replaced.set(later, [...(replaced.get(later) ?? []), idOf(event.event_id)]);
  }
  return decisions.flatMap(({ event, digest, saidIn = digest }): StoredObservation[] => {
    const { event_id: eventId, summary, rationale = "", related_ids: repeats = [] } = event;
    const replaces = [eventId, ...repeats].flatMap((id) => replaced.get(id) ?? []);
    if (digest.time === null || (event.source === "commit" && replaces.length === 0 && !event.replaced_by))
      return [];
    const { playbook_id: playbook } = digest.kind === "event" ? digest.event : { playbook_id: null };
    return [
      {
        id: idOf(eventId),
        type: "decision",
        // Edges only point back in time, so a decision stands just before the turn that took it up.
        time: digest.time,
        ...(digest.kind === "turn"
          ? { sequence: digest.turn * 2 - 1, leadsTo: turnId(digest) }
          : { sequence: 1, playbookId: (typeof playbook === "string" && playbook) || undefined }),
        project: digest.project,
        projectId: digest.projectId || undefined,
        root: digest.root || undefined,
        sessionId: digest.sessionId ?? undefined,
        place: placeKey(saidIn.kind === "turn" ? saidIn : { eventId: saidIn.event.event_id }),
        ref: event.ref,
        title: asTitle(summary),
        narrative: rationale,
        concepts: conceptsIn(`${summary}\n${rationale}`),
        isGuessed: true,
        // Even an empty list is given, so that the graph infers no replacement that the events lack.
        replaces,
      },
    ];
  });
}

/** A wrap-up's decisions are `<its id>.d1` and so on. Users keep the ids that they had before they were events. */
function idOf(eventId: string): string {
  const [, wrapup, position] = /^(.+)\.d(\d+)$/.exec(eventId) ?? [];
  return wrapup ? stableId("event", wrapup, `${Number(position) - 1}`) : stableId("event", eventId);
}
