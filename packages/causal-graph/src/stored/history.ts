import type { ListKey, ObservationFilter, StoredObservation } from "@backtrail/schema";
import { countGraph } from "../builder.js";
import { toData } from "../graph.js";
import { nodeKey } from "../model.js";
import { playbookRuns, timeline } from "../query/history.js";
import type {
  GraphFileResult,
  GraphPlaybookResult,
  GraphRebuildResult,
  GraphTimelineResult,
} from "../schemas.js";
import { commonFields, described, Excerpt } from "./excerpt.js";
import { sessionOf } from "./search.js";
import { type Format, type GraphReader, type GraphSource, keyOf } from "./store.js";

/** The newest sessions that the filter takes, the oldest first. `project` names them in the answer. */
export function graphTimeline(
  source: GraphSource,
  project: string,
  options: Format & ObservationFilter & { maxSessions: number },
): GraphTimelineResult {
  const { projects, since, maxSessions } = options;
  const ids = source.store.sessions({ projects, since }, maxSessions + 1);
  const notes = source.store.list({ projects, since, sessionIds: ids.slice(0, maxSessions) });

  const excerpt = new Excerpt(source, notes);
  excerpt.followSessions(notes, 1);
  const graph = excerpt.graph();
  const wanted = new Set(notes.map(({ id }) => id));
  const sessions = timeline(graph, ({ id }) => wanted.has(id)).map(
    ({ session, continues: edge, observations }) => {
      const [continued] = edge ? toData(graph, [edge.target]).nodes : [];
      return {
        ...sessionOf(session),
        status: session.status ?? "",
        continues: edge && continued ? { ...sessionOf(continued), edge } : null,
        observations: described(
          source,
          observations.map((each) => excerpt.note(keyOf(each))),
        ),
      };
    },
  );
  return { ...commonFields(source, options, notes), project, hasEarlier: ids.length > maxSessions, sessions };
}

/** Who read or changed a file, given its `touched` list in each project. */
export function graphFile(
  source: GraphSource,
  path: string,
  lists: readonly ListKey[],
  options: Format & { limit: number },
): GraphFileResult {
  const files = lists.map((list) => ({
    list,
    notes: source.store.latest(list, options.limit).reverse(),
  }));
  const notes = files.flatMap((file) => file.notes);
  const keys = [...notes.map(keyOf), ...files.map(({ list }) => nodeKey.file(list.scope, list.name))];
  return {
    ...commonFields(source, options, notes, { keys }),
    path,
    projects: files.map(({ list, notes }) => ({
      project: notes[0]?.project ?? "",
      path: list.name,
      total: source.store.size(list),
      observations: described(source, notes),
    })),
  };
}

/** The runs of a playbook. */
export function graphPlaybook(
  source: GraphSource,
  playbookId: string,
  options: Format & { projects?: readonly string[] },
): GraphPlaybookResult {
  const notes = source.store.list({ playbookId, projects: options.projects });
  const excerpt = new Excerpt(source, notes);
  const modifiedIn = (some: readonly StoredObservation[]) =>
    [...new Set(some.flatMap((note) => note.filesModified ?? []))].sort();
  const runs = playbookRuns(excerpt.graph(), playbookId).map((run) => {
    const own = run.map((each) => excerpt.note(keyOf(each)));
    return {
      sessionId: own[0]?.sessionId ?? "",
      filesModified: modifiedIn(own),
      observations: described(source, own),
    };
  });
  return { ...commonFields(source, options, notes), playbookId, runs, filesModified: modifiedIn(notes) };
}

/** Counts the nodes and edges. */
export function graphSize(store: GraphReader): Omit<GraphRebuildResult, "durationMs" | "warnings"> {
  const { nodes, edges } = countGraph(store.all());
  const edgesByType = { ...edges, ...store.countEdges() };
  const sum = (counts: Record<string, number>) => Object.values(counts).reduce((a, b) => a + b, 0);
  return { observations: nodes.observation, nodes: sum(nodes), edges: sum(edgesByType), edgesByType };
}
