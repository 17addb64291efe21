import { outcomesOf } from "@backtrail/activity";
import { parseRef } from "@backtrail/schema";
import type { ActivityStore, Digest } from "@backtrail/store/internal";
import type { Core } from "../../core/core.js";
import type { TaskOptions } from "../../core/options/task.js";
import { withActivity } from "../../read/digests/open.js";
import type { Outcome } from "../../read/digests/outcome-schema.js";
import type { Successor } from "./schemas.js";
import { useGraph } from "./stored/update.js";
import { successorAt } from "./superseded.js";

/** For each hit, whether the commits and edits of its turn or event held, and what replaced its decision. */
export async function outcomesOfHits(
  core: Core,
  hits: readonly { ref: string }[],
  task: TaskOptions = {},
): Promise<{ outcome: Outcome | null; successor: Successor | null }[]> {
  if (hits.length === 0) return [];
  const { digests, successors } = await withActivity(core, task, (activity) => {
    const digests = hits.map(({ ref }) => digestAt(activity.store, ref));
    const successors = useGraph(activity, task, (graph) =>
      digests.map(
        (each) => each && successorAt(graph, each.kind === "turn" ? each : { eventId: each.event.event_id }),
      ),
    );
    return { digests, successors };
  });
  const distinct = [...new Map(digests.flatMap((digest) => (digest ? [[digest.id, digest]] : []))).values()];
  const outcomes = await outcomesOf(core.workspace.settings, distinct);
  return digests.map((digest, at) => ({
    outcome: outcomes[distinct.findIndex(({ id }) => id === digest?.id)] ?? null,
    successor: successors[at] ?? null,
  }));
}

function digestAt(store: ActivityStore, address: string): Digest | undefined {
  const ref = parseRef(address);
  if (ref?.type === "event") return store.event(ref.eventId);
  const turn = ref?.location?.turn ?? null;
  return ref && turn !== null ? store.turn(ref.sessionId, ref.location?.agentId ?? null, turn) : undefined;
}
