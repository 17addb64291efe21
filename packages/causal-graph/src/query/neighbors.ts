import { type CausalGraph, edgeOf, nodeOf } from "../graph.js";
import { byText, type Edge, type EdgeType, type GraphNode } from "../model.js";

/** A node that was reached from another. */
export interface Neighbor {
  /** The node. */
  node: GraphNode;
  /** How many edges away it is. */
  hop: number;
  /** The last edge of the best path to it. */
  edge: Edge;
  /** From 0 to 1: the product of the strengths and confidences along that path. */
  score: number;
}

/** How much an edge says of why something happened. Concepts would join everything to everything. */
const STRENGTH: Readonly<Record<EdgeType, number>> = {
  supersedes: 1,
  informed_by: 1,
  led_to: 0.9,
  depends_on: 0.8,
  continues: 0.8,
  produced_by: 0.4,
  touches: 0.35,
  part_of: 0.2,
  relates_to: 0,
  co_occurs: 0,
};
/** The weight of reading a file, where changing it has 1. */
const READ = 0.6;

/**
 * The nodes one or two edges away, in either direction. They are ranked before they are cut: stated reasons
 * come before shared files, and among equals the nearest in time (to a node that has none: the newest).
 * A node is never listed without the one through which it was reached.
 *
 * @param key - A node's key. An unknown one has no neighbours.
 */
export function neighbors(graph: CausalGraph, key: string, limit = 20): Neighbor[] {
  if (!graph.hasNode(key)) return [];
  const best = new Map<string, { edge: string; hop: number; score: number }>();
  function step(from: string, hop: number, scoreSoFar: number): void {
    graph.forEachEdge(from, (edge, { type, confidence }, source, target, { observation }, { label }) => {
      const other = source === from ? target : source;
      const isRead = type === "touches" && !observation?.filesModified?.includes(label);
      const score = scoreSoFar * STRENGTH[type] * confidence * (isRead ? READ : 1);
      const known = best.get(other);
      if (other !== key && score > (known?.score ?? 0) && hop <= (known?.hop ?? hop))
        best.set(other, { edge, hop, score });
    });
  }
  step(key, 1, 1);
  for (const [from, { score }] of [...best].sort(([a], [b]) => byText(a, b))) step(from, 2, score * 0.9);

  const timeOf = (node: string) => graph.getNodeAttribute(node, "observation")?.time;
  const origin = timeOf(key) ?? Number.MAX_SAFE_INTEGER;
  const distance = (node: string) => Math.abs(origin - (timeOf(node) ?? origin));
  return [...best]
    .sort(([a, x], [b, y]) => y.score - x.score || distance(a) - distance(b) || byText(a, b))
    .slice(0, limit)
    .map(([node, { edge, hop, score }]) => ({
      node: nodeOf(graph, node),
      hop,
      edge: edgeOf(graph, edge),
      score,
    }));
}

/** The keys at an edge's two ends, the earlier first. Null for an edge that joins no two observations. */
export function causeAndEffect({
  type,
  source,
  target,
}: Pick<Edge, "type" | "source" | "target">): [cause: string, effect: string] | null {
  if (type === "led_to") return [source, target];
  return type === "depends_on" || type === "informed_by" || type === "supersedes" ? [target, source] : null;
}

/**
 * What led to some observations, or what came of them: the `limit` best that causal edges reach, the oldest first.
 * A walk never turns round, so no effect is given as a cause.
 */
export function chain(
  graph: CausalGraph,
  keys: readonly string[],
  direction: "causes" | "effects",
  limit = 8,
): Neighbor[] {
  const reached = new Set(keys);
  const found: Neighbor[] = [];
  let frontier: Neighbor[] = [];
  function open(from: string, hop: number, scoreSoFar: number): void {
    for (const edge of graph.edges(from).map((each) => edgeOf(graph, each))) {
      const next = causeAndEffect(edge)?.[direction === "causes" ? 0 : 1];
      const score = scoreSoFar * STRENGTH[edge.type] * edge.confidence;
      if (next !== undefined && !reached.has(next))
        frontier.push({ node: nodeOf(graph, next), hop, edge, score });
    }
  }
  for (const key of keys) if (graph.hasNode(key)) open(key, 1, 1);
  while (found.length < limit) {
    const [next] = frontier.sort((a, b) => b.score - a.score || byText(a.node.key, b.node.key));
    if (!next) break;
    found.push(next);
    reached.add(next.node.key);
    frontier = frontier.filter(({ node }) => node.key !== next.node.key);
    open(next.node.key, next.hop + 1, next.score);
  }
  return found.sort((a, b) => (a.node.observation?.time ?? 0) - (b.node.observation?.time ?? 0));
}
