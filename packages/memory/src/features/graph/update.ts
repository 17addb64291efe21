import { observeEvent } from "@backtrail/activity/digests";
import type { Edge } from "@backtrail/causal-graph";
import { relink } from "@backtrail/causal-graph/stored";
import { type ActivityStore, GraphStore, sourceOf, withProjection } from "@backtrail/store/projections";
import type { TaskOptions } from "../../core/options/task.js";
import { besideIndex } from "../../read/digests/location.js";
import type { Activity } from "../../read/digests/open.js";
import { type Observed, observeAgain } from "./observe-again.js";

/**
 * Brings the graph up to date with the activity store, whose lock covers it, and runs `use` on it.
 *
 * @param isAnew - Discard what is there.
 */
export async function useGraph<Result>(
  { store: activity, workspace, isReadOnly }: Activity,
  task: TaskOptions,
  use: (store: GraphStore<Edge>) => Result,
  isAnew = false,
): Promise<Result> {
  const lock = isReadOnly ? "readOnly" : "writable";
  const request = { ...besideIndex(workspace, "graph"), basis: () => activity.epoch, lock, isAnew } as const;
  const used = await withProjection(GraphStore<Edge>, request, (store, access) => {
    if (access === "writable") update(store, activity, task);
    return store.value("cursor") === undefined ? null : { result: use(store) };
  });
  return used?.result as Result;
}

function update(store: GraphStore<Edge>, activity: ActivityStore, { onProgress, signal }: TaskOptions): void {
  const known = store.value<number>("cursor");
  const { cursor, names } = activity.changesSince(known ?? 0);
  if (cursor === known) return;
  const writer = store.writer();
  const pending = new Set(names);
  const moved = new Set<string>();
  function observe(origin: string): Observed {
    const source = sourceOf(origin);
    if (!("eventId" in source)) return observeAgain(activity, store, source, moved.has(origin));
    const digest = activity.event(source.eventId);
    return { notes: digest ? observeEvent(digest) : [] };
  }
  let done = 0;
  for (const origin of pending) {
    signal?.throwIfAborted();
    const { notes, places } = observe(origin);
    const { root = "", projectId = "" } = notes[0] ?? {};
    for (const other of places && notes.length === 0 ? [] : writer.setHome(origin, { root, projectId })) {
      pending.add(other);
      moved.add(other);
    }
    pending.delete(origin);
    // Once a folder is gone, only some clients' transcripts still name its repository.
    const repository = root !== "" && projectId === root ? writer.repositoryAt(root) : undefined;
    const placed = repository ? notes.map((note) => ({ ...note, projectId: repository })) : notes;
    writer.replace(origin, placed, places);
    onProgress?.({ phase: "linking", done: ++done, total: done + pending.size });
  }
  relink(store, writer);
  store.setValue("cursor", cursor);
  store.commit();
}
