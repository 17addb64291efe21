import type { Edge, Session } from "@backtrail/causal-graph";
import type { GraphSource } from "@backtrail/causal-graph/stored";
import { formatRef } from "@backtrail/schema";
import type { ActivityStore, GraphStore } from "@backtrail/store/projections";
import type { Core } from "../../core/core.js";
import type { Workspace } from "../../core/workspace.js";
import { withActivity } from "../../read/digests/open.js";
import { openClaudeMem } from "./claude-mem/open.js";
import type { GraphOptions } from "./options.js";
import { useGraph } from "./update.js";

/** A graph, and what is known around it. */
export interface OpenedGraph extends GraphSource {
  store: GraphStore<Edge>;
  workspace: Workspace;
  /** Null for a claude-mem database. */
  activity: ActivityStore | null;
}

/** Runs `use` on the graph of our own history, up to date, or else on that of a claude-mem database. */
export async function withSource<Result>(
  core: Core,
  options: GraphOptions,
  use: (source: OpenedGraph) => Result,
  isAnew = false,
): Promise<Result> {
  if (options.claudeMem !== undefined && options.claudeMem !== false)
    return use({
      ...openClaudeMem(core.workspace, options.claudeMem, isAnew),
      workspace: core.workspace,
      activity: null,
    });
  return withActivity(core, options, (activity) => {
    const { workspace } = activity;
    const known = new Map<string, Session>();
    const session = (id: string) => {
      const found = known.get(id) ?? sessionOf(workspace, id);
      known.set(id, found);
      return found;
    };
    return useGraph(
      activity,
      options,
      (store) => use({ store, workspace, activity: activity.store, session, warnings: [] }),
      isAnew,
    );
  });
}

function sessionOf(workspace: Workspace, id: string): Session {
  const record = workspace.read(({ snapshot }) => snapshot.sessions.byId(id));
  if (!record) return { id };
  const ref = formatRef({ type: "session", sessionId: id, location: null, anchor: null });
  return { id, title: record.title, status: record.status, ref };
}
