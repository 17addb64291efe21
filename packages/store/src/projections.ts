export { ActivityStore } from "./activity/activity-store.js";
export { type Backlog, backlogOf, type DigestJob, digestJobOf, partsIn } from "./activity/backlog.js";
export { type PackedDigest, packDigest } from "./activity/packing.js";
export type { PackedTurn, Procedures, RoutineRun, SessionUpdate, SignalFiring } from "./activity/writer.js";
export { GraphStore } from "./graph/graph-store.js";
export {
  type Access,
  type ProjectionPlace,
  type ProjectionRequest,
  peekProjection,
  takeProjection,
  withProjection,
} from "./projection/access.js";
export { createProjection, openProjection, type ProjectionClass } from "./projection/file.js";
export type { IndexChanges, IndexPosition, StampedTurn } from "./projection/index-changes.js";
export { Projection } from "./projection/projection.js";
export { type RowOrigin, sourceName, sourceOf } from "./projection/source-name.js";
export { ValueCache } from "./projection/value-cache.js";
