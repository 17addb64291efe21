import * as z from "zod";

/** Keeps the fields that later releases add, while its type lists only the known ones. */
const object = z.looseObject as unknown as typeof z.object;

/** The observation that replaced a decision. */
export const successorSchema = object({
  id: z.string(),
  title: z.string(),
  ref: z.string(),
  timestamp: z.string(),
});
/** The observation that replaced a decision. */
export interface Successor extends z.infer<typeof successorSchema> {}

/** A turn, commit, wrap-up or investigation, as the causal graph has it. An unknown string is empty. */
export const observationSchema = object({
  /** It stays the same when the graph is built again. */
  id: z.string(),
  /** Such as `discovery`, `decision`, `bugfix`, `feature`, `refactor`, `change` or `commit`. */
  type: z.string(),
  title: z.string(),
  /** The start of what a turn was asked. */
  prompt: z.string(),
  narrative: z.string(),
  concepts: z.array(z.string()),
  filesRead: z.array(z.string()),
  filesModified: z.array(z.string()),
  project: z.string(),
  projectId: z.string(),
  sessionId: z.string(),
  sessionTitle: z.string(),
  timestamp: z.string(),
  ref: z.string(),
  /** A commit's hash, which may be abbreviated. */
  sha: z.string(),
  /** A rewind left its turn behind. */
  abandoned: z.boolean(),
  supersededBy: successorSchema.nullable(),
});
/** A turn, commit, wrap-up or investigation, as the causal graph has it. An unknown string is empty. */
export interface Observation extends z.infer<typeof observationSchema> {}

/** An edge of the causal graph, which leads from `source` to `target`. Both are keys of nodes. */
export const graphEdgeSchema = object({
  type: z.string(),
  source: z.string(),
  target: z.string(),
  weight: z.number(),
  /** From 0 to 1. */
  confidence: z.number(),
  evidence: object({ text: z.string(), ref: z.string() }),
});
/** An edge of the causal graph, which leads from `source` to `target`. Both are keys of nodes. */
export interface GraphEdge extends z.infer<typeof graphEdgeSchema> {}

/** A node of a neighbourhood. */
export const graphNodeSchema = object({
  key: z.string(),
  /** `observation`, `session`, `project`, `concept` or `file`. */
  type: z.string(),
  label: z.string(),
  ref: z.string(),
  /** How many edges away from the centre it is. */
  hop: z.number(),
  /** The edge by which it was reached. The centre has none. */
  via: graphEdgeSchema.optional(),
  observation: observationSchema.optional(),
});
/** A node of a neighbourhood. */
export interface GraphNode extends z.infer<typeof graphNodeSchema> {}

const common = {
  /** Shows that this is Backtrail's own output, which is never indexed again. */
  marker: z.string(),
  /** In the language that `format` asked for. */
  diagram: z.string().optional(),
  warnings: z.array(z.string()),
};
const session = object({ sessionId: z.string(), title: z.string(), ref: z.string() });

/** What `Memory.graphSearch` returns. */
export const graphSearchResultSchema = object({
  ...common,
  query: z.string(),
  /** Runs of sessions that continue each other and all fit the query, the oldest first. */
  arcs: z.array(z.array(session)),
  /** Ordered by their best observation. */
  projects: z.array(
    object({ project: z.string(), observations: z.array(observationSchema.extend({ score: z.number() })) }),
  ),
});
/** What `Memory.graphSearch` returns. */
export interface GraphSearchResult extends z.infer<typeof graphSearchResultSchema> {}

/** What `Memory.graphNeighbors` returns. */
export const graphNeighborsResultSchema = object({
  ...common,
  target: z.string(),
  /** Null when the graph has no such node. */
  center: graphNodeSchema.nullable(),
  /** The centre, and then its neighbours, the best first. */
  nodes: z.array(graphNodeSchema),
  /** The edges among them. */
  edges: z.array(graphEdgeSchema),
});
/** What `Memory.graphNeighbors` returns. */
export interface GraphNeighborsResult extends z.infer<typeof graphNeighborsResultSchema> {}

/** What `Memory.graphTimeline` returns. */
export const graphTimelineResultSchema = object({
  ...common,
  project: z.string(),
  /** Whether `maxSessions` left out earlier ones. */
  hasEarlier: z.boolean(),
  /** The oldest first. */
  sessions: z.array(
    session.extend({
      status: z.string(),
      /** The nearest session that it continues. */
      continues: session.extend({ edge: graphEdgeSchema }).nullable(),
      observations: z.array(observationSchema),
    }),
  ),
});
/** What `Memory.graphTimeline` returns. */
export interface GraphTimelineResult extends z.infer<typeof graphTimelineResultSchema> {}

/** What `Memory.graphFile` returns. */
export const graphFileResultSchema = object({
  ...common,
  path: z.string(),
  projects: z.array(
    object({
      project: z.string(),
      /** The file's name there. */
      path: z.string(),
      /** How many observations read or changed it, those beyond the limit included. */
      total: z.number(),
      /** The oldest first. */
      observations: z.array(observationSchema),
    }),
  ),
});
/** What `Memory.graphFile` returns. */
export interface GraphFileResult extends z.infer<typeof graphFileResultSchema> {}

/** What `Memory.graphPlaybook` returns. */
export const graphPlaybookResultSchema = object({
  ...common,
  playbookId: z.string(),
  /** The oldest first. A run is a stretch within one session. */
  runs: z.array(
    object({
      sessionId: z.string(),
      filesModified: z.array(z.string()),
      observations: z.array(observationSchema),
    }),
  ),
  /** Of all runs. */
  filesModified: z.array(z.string()),
});
/** What `Memory.graphPlaybook` returns. */
export interface GraphPlaybookResult extends z.infer<typeof graphPlaybookResultSchema> {}

/** What `Memory.graphRebuild` returns. */
export const graphRebuildResultSchema = object({
  observations: z.number(),
  /** Of all five types. */
  nodes: z.number(),
  /** Of all ten types. */
  edges: z.number(),
  edgesByType: z.record(z.string(), z.number()),
  durationMs: z.number(),
  warnings: z.array(z.string()),
});
/** What `Memory.graphRebuild` returns. */
export interface GraphRebuildResult extends z.infer<typeof graphRebuildResultSchema> {}
