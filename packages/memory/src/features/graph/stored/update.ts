import { failureOf } from "@backtrail/store";
import { GraphStore } from "@backtrail/store/internal";
import type { TaskOptions } from "../../../core/options/task.js";
import type { Activity } from "../../../read/digests/open.js";
import type { NoteStore } from "../note.js";
import { observeEvent } from "../observe/events.js";
import { relink } from "./link.js";
import { graphPath, graphsInMemory } from "./location.js";
import { type Observed, observeAgain } from "./session.js";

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
  const fits = (store: NoteStore | null) => !isAnew && epochOf(store) === activity.store.epoch;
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

/** Damage elsewhere in the file starts a new epoch, which would not help if this could not be read. */
function epochOf(store: NoteStore | null): string | number | undefined {
  try {
    return store?.note("epoch");
  } catch (error) {
    if (failureOf(error) !== "corrupt") throw error;
    return undefined;
  }
}

function update(store: NoteStore, { store: activity }: Activity, { onProgress, signal }: TaskOptions): void {
  const known = store.note<number>("cursor");
  const { cursor, sessions, eventIds } = activity.changesSince(known ?? 0);
  if (cursor === known) return;
  store.write((writer) => {
    // An origin is a session as a JSON array, or an event as an object. So a turn's account of a commit sorts first.
    const pending = new Set([
      ...sessions.map(({ provider, sessionId }) => JSON.stringify([sessionId, provider])),
      ...eventIds.map((eventId) => JSON.stringify({ eventId })),
    ]);
    const moved = new Set<string>();
    function observe(origin: string): Observed {
      const named: [sessionId: string, provider: string] | { eventId: string } = JSON.parse(origin);
      if (Array.isArray(named))
        return observeAgain(
          activity,
          store,
          writer,
          { sessionId: named[0], provider: named[1] },
          moved.has(origin),
        );
      const digest = activity.event(named.eventId);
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
    writer.setNote("epoch", activity.epoch);
    writer.setNote("cursor", cursor);
  });
}
