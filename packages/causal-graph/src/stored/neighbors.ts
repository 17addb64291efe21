import type { ListKey, StoredObservation } from "@backtrail/schema";
import { toData } from "../graph.js";
import { nodeKey, scopeOf } from "../model.js";
import { neighbors } from "../query/neighbors.js";
import type { GraphNeighborsResult, GraphNode } from "../schemas.js";
import { commonFields, described, Excerpt } from "./excerpt.js";
import { type Format, type GraphSource, keyOf, type Named } from "./store.js";

/** An observation, or the lists of a session or a file in each project. */
type Center = Named | { files: ListKey[] };

/** The nodes one or two edges away from `center`, which `target` names in the answer. */
export function graphNeighbors(
  source: GraphSource,
  target: string,
  center: Center,
  options: Format & { limit: number },
): GraphNeighborsResult {
  const { limit } = options;
  const excerpt = new Excerpt(source);
  const key = load(source, excerpt, center, limit);
  if (key === undefined)
    return { ...commonFields(source, options, []), target, center: null, nodes: [], edges: [] };

  const graph = excerpt.graph();
  const found = new Map(neighbors(graph, key, limit).map((each) => [each.node.key, each]));
  const keys = [key, ...found.keys()];
  const data = toData(graph, keys);
  const nodes = data.nodes.map(({ key, type, label, ref, observation }): GraphNode => {
    const { hop = 0, edge: via } = found.get(key) ?? {};
    const more = observation && { observation: described(source, [excerpt.note(key)])[0] };
    return { key, type, label, ref, hop, ...(via && { via }), ...more };
  });
  const fields = commonFields(source, options, [], { excerpt, keys });
  return { ...fields, target, center: nodes[0] ?? null, nodes, edges: data.edges };
}

/** Loads all that can be among the best `limit` neighbours, and returns the centre's key. */
function load(source: GraphSource, excerpt: Excerpt, center: Center, limit: number): string | undefined {
  const { store } = source;
  if ("notes" in center) {
    const [note] = center.notes;
    if (note) loadAround(source, excerpt, note, limit);
    return note && keyOf(note);
  }
  const timeOf = (list: ListKey) => store.latest(list, 1)[0]?.time ?? 0;
  const isFile = "files" in center;
  const lists = isFile ? center.files : center.session;
  const [list] = lists.map((each) => ({ ...each, time: timeOf(each) })).sort((a, b) => b.time - a.time);
  if (!list) return undefined;
  const notes = [
    ...store.latest(list, limit),
    ...(isFile ? store.latest({ ...list, kind: "changed" }, limit) : []),
  ];
  excerpt.add(notes);
  excerpt.follow(notes, limit);
  if (isFile) return nodeKey.file(list.scope, list.name);
  excerpt.followSessions(notes.slice(0, 1), 2);
  return nodeKey.session(list.name);
}

function loadAround({ store }: GraphSource, excerpt: Excerpt, note: StoredObservation, limit: number): void {
  excerpt.add([note]);
  excerpt.follow(excerpt.follow([note], 2 * limit), limit);
  excerpt.followSessions([note], 1);
  const near = (kind: string, names: readonly string[]) => {
    const lists = names.slice(0, limit).map((name) => ({ kind, name, scope: scopeOf(note) }));
    excerpt.add(store.nearest(lists, note.time, limit + 1));
  };
  if (note.sessionId !== undefined) near("session", [note.sessionId]);
  for (const paths of [note.filesModified ?? [], note.filesRead ?? []]) {
    near("changed", paths);
    near("touched", paths);
  }
}
