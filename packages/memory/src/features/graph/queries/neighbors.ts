import { neighbors, nodeKey, toData } from "@backtrail/causal-graph";
import type { ListKey } from "@backtrail/store/projections";
import { keyOf, type Note, scopeOf } from "../note.js";
import { type GraphNeighborsOptions, graphNeighborsOptions } from "../options.js";
import type { GraphNeighborsResult, GraphNode } from "../schemas.js";
import type { Source } from "../source.js";
import { commonFields, described, Excerpt } from "./excerpt.js";
import { findFiles, findNamed } from "./targets.js";

export function graphNeighbors(
  source: Source,
  given: string,
  options: GraphNeighborsOptions,
): GraphNeighborsResult {
  const target = given.trim();
  const limit = options.maxResults ?? graphNeighborsOptions.maxResults.default;
  const excerpt = new Excerpt(source);
  const key = load(source, excerpt, target, limit, options);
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
function load(
  source: Source,
  excerpt: Excerpt,
  target: string,
  limit: number,
  options: GraphNeighborsOptions,
): string | undefined {
  const { store } = source;
  const named = findNamed(source, target);
  if (named && "notes" in named) {
    const [note] = named.notes;
    if (note) loadAround(source, excerpt, note, limit);
    return note && keyOf(note);
  }
  const timeOf = (list: ListKey) => store.latest(list, 1)[0]?.time ?? 0;
  const lists = named?.session ?? findFiles(source, target, options, "here");
  const [list] = lists.map((each) => ({ ...each, time: timeOf(each) })).sort((a, b) => b.time - a.time);
  if (!list) return undefined;
  const notes = [
    ...store.latest(list, limit),
    ...(named ? [] : store.latest({ ...list, kind: "changed" }, limit)),
  ];
  excerpt.add(notes);
  excerpt.follow(notes, limit);
  if (!named) return nodeKey.file(list.scope, list.name);
  excerpt.followSessions(notes.slice(0, 1), 2);
  return nodeKey.session(list.name);
}

function loadAround({ store }: Source, excerpt: Excerpt, note: Note, limit: number): void {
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
