export { ActivityStore, type ProjectPresence, type SignalUse } from "./activity/activity-store.js";
export type {
  Digest,
  DigestedSession,
  DigestedTurn,
  EventDigest,
  Place,
  SessionUpdate,
  TurnDigest,
} from "./activity/digest.js";
export { packDigest } from "./activity/packing.js";
export { GraphStore, type ObservationFilter } from "./graph/graph-store.js";
export type { ListKey } from "./graph/tables.js";
export type { GraphChange, GraphWriter } from "./graph/writer.js";
export {
  type Access,
  type ProjectionPlace,
  type ProjectionRequest,
  peekProjection,
  withProjection,
} from "./projection/access.js";
export { createProjection, openProjection, type ProjectionClass } from "./projection/file.js";
export type { IndexChanges, IndexPosition, StampedTurn } from "./projection/index-changes.js";
export { Projection } from "./projection/projection.js";
export { type Source, sourceName, sourceOf } from "./projection/source-name.js";
export { ValueCache } from "./projection/value-cache.js";
