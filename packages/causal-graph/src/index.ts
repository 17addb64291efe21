export { countGraph } from "./builder.js";
export { type BuildOptions, buildGraph, type CausalGraph, toData } from "./graph.js";
export { type Linked, linkObservations } from "./link/link.js";
export type { ListName, Past } from "./link/lookback.js";
export {
  type Edge,
  type EdgeAttributes,
  type EdgeType,
  type Evidence,
  type GraphData,
  type GraphNode,
  type KnownCause,
  type NodeAttributes,
  type NodeType,
  nodeKey,
  type Observation,
  type Session,
} from "./model.js";
export { type Drawable, toDot, toMermaid, toText } from "./output/formats.js";
export { arcs, playbookRuns, type TimelineEntry, timeline } from "./query/history.js";
export { causeAndEffect, chain, type Neighbor, neighbors } from "./query/neighbors.js";
export { type Ranked, rankMatches, supersededBy } from "./query/rank.js";
