import { GraphStore } from "@backtrail/store";
import type { Activity } from "../../activity/open.js";
import type { TaskOptions } from "../../refresh/options.js";
import type { NoteStore } from "../note.js";
import { observeEvent } from "../observe/events.js";
import { observeSession } from "../observe/turns.js";
import { relink } from "./link.js";
import { graphPath, graphsInMemory } from "./location.js";

/**
 * Brings the graph up to date with the activity store, whose lock covers it, and lends it out.
 *
 * @param isAnew - Discard what is there.
 */
export function useGraph<Result>(
  activity: Activity,
  task: TaskOptions,
  use: (store: NoteStore) => Result,
  isAnew = false,
): Result {
  const { workspace, folder, isReadOnly } = activity;
  const fits = (store: NoteStore | null | undefined) =>
    !isAnew && store?.note("epoch") === activity.store.epoch;
  if (folder !== null) {
    let store: NoteStore | null = GraphStore.open(graphPath(workspace));
    if (!fits(store)) {
      store?.close();
      store = isReadOnly ? null : GraphStore.create(graphPath(workspace));
    }
    try {
      if (store && !isReadOnly) update(store, activity, task);
      if (store) return use(store);
    } finally {
      store?.close();
    }
  }
  let store = graphsInMemory.get(workspace);
  if (!store || !fits(store)) {
    store?.close();
    store = GraphStore.create(null) as NoteStore;
    graphsInMemory.set(workspace, store);
  }
  update(store, activity, task);
  return use(store);
}

function update(store: NoteStore, { store: activity }: Activity, { onProgress, signal }: TaskOptions): void {
  const known = store.note<number>("cursor");
  const { cursor, sessions, eventIds } = activity.changesSince(known ?? 0);
  if (cursor === known) return;
  store.write((writer) => {
    // A turn knows more of a commit than an event does, and "a" sorts before "b".
    for (const [done, session] of sessions.entries()) {
      signal?.throwIfAborted();
      writer.replace(`a ${session.provider} ${session.sessionId}`, observeSession(activity.turnsOf(session)));
      onProgress?.({ phase: "linking", done, total: sessions.length });
    }
    for (const eventId of eventIds) {
      const digest = activity.event(eventId);
      writer.replace(`b ${eventId}`, digest ? observeEvent(digest) : []);
    }
    relink(store, writer);
    writer.setNote("epoch", activity.epoch);
    writer.setNote("cursor", cursor);
  });
}
