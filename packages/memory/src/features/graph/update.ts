import { observeDecisions, observeEvent, stableId } from "@backtrail/activity/digests";
import type { Edge } from "@backtrail/causal-graph";
import { relink } from "@backtrail/causal-graph/stored";
import { groupBy } from "@backtrail/ranking";
import type { StoredObservation } from "@backtrail/schema";
import { type ActivityStore, GraphStore, sourceOf, withProjection } from "@backtrail/store/projections";
import { besideIndex } from "../../core/beside-index.js";
import type { TaskOptions } from "../../core/options/task.js";
import type { Workspace } from "../../core/workspace.js";
import type { Activity } from "../../read/digests/open.js";
import { projectOfRuling } from "../../read/events/knowledge.js";
import { placedDecisions } from "./decisions.js";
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
    if (access === "writable") update(store, activity, workspace, task);
    return store.value("cursor") === undefined ? null : { result: use(store) };
  });
  return used?.result as Result;
}

function update(
  store: GraphStore<Edge>,
  activity: ActivityStore,
  workspace: Workspace,
  { onProgress, signal }: TaskOptions,
): void {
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
  /** Once a folder is gone, only some clients' transcripts still name its repository. */
  function inRepository(note: StoredObservation): StoredObservation {
    const repository = note.root && note.projectId === note.root && writer.repositoryAt(note.root);
    return repository ? { ...note, projectId: repository } : note;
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
    writer.replace(origin, notes.map(inRepository), places);
    onProgress?.({ phase: "linking", done: ++done, total: done + pending.size });
  }
  // Any session or event can repeat, replace or strike a decision of its project, so one change has those all read again.
  const stamps: Record<string, string> = JSON.parse(store.value<string>("rulings") ?? "{}");
  const rulings = workspace.read(({ snapshot }) => snapshot.rulings.list({}));
  const current: Record<string, string> = {};
  for (const [project, records] of groupBy(rulings, ({ event }) => projectOfRuling(event))) {
    const origin = `decisions ${stableId(project)}`;
    current[origin] = stableId(JSON.stringify(records));
    if (current[origin] === stamps[origin] && moved.size === 0) continue;
    const decisions = placedDecisions(workspace, activity, project ? { projects: [project] } : {}).filter(
      ({ event }) => projectOfRuling(event) === project,
    );
    writer.replace(origin, observeDecisions(decisions).map(inRepository));
  }
  for (const origin of Object.keys(stamps)) if (!(origin in current)) writer.replace(origin, []);
  store.setValue("rulings", JSON.stringify(current));
  relink(store, writer);
  store.setValue("cursor", cursor);
  store.commit();
}
