export type { GraphMethods } from "./methods.js";
export type {
  GraphFileOptions,
  GraphNeighborsOptions,
  GraphOptions,
  GraphQueryOptions,
  GraphSearchOptions,
  GraphTimelineOptions,
  ImportClaudeMemOptions,
  WhyOptions,
} from "./options.js";
export type {
  GraphEdge,
  GraphFileResult,
  GraphNeighborsResult,
  GraphNode,
  GraphPlaybookResult,
  GraphRebuildResult,
  GraphSearchResult,
  GraphTimelineResult,
  Observation,
  Successor,
  WhyEntry,
  WhyResult,
} from "./schemas.js";
