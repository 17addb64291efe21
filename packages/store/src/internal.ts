// For @backtrail/memory alone. Any release may change these.
export {
  type ActivityChanges,
  ActivityStore,
  type ProjectPresence,
  type SignalUse,
} from "./activity/activity-store.js";
export type {
  Digest,
  DigestedSession,
  DigestedTurn,
  EventDigest,
  Place,
  SessionUpdate,
  TurnDigest,
} from "./activity/digest.js";
export { packDigest, type StoredDigest } from "./activity/packing.js";
export type { ChangeSource, IndexPosition, StampedSession, StampedTurn } from "./activity/source.js";
export type { ActivityWriter } from "./activity/writer.js";
export type { TurnWork, WorkCatalog } from "./catalog/work.js";
export { type ActionRecord, EventCatalog, type EventQuery, type LoggedEvent } from "./events/catalog.js";
export { DIFF_SHAPES } from "./events/identity.js";
export { GraphStore, type ObservationFilter } from "./graph/graph-store.js";
export type { ListKey, StoredEdge, StoredObservation } from "./graph/tables.js";
export type { GraphChange, GraphWriter } from "./graph/writer.js";
export type { Fork, LineageCatalog, TurnOutline } from "./link/catalog.js";
export { FORGOTTEN_TURN, forgottenTurnsNote, type TurnPosition } from "./link/forgotten-turns.js";
export { openForeignDatabase } from "./sqlite/foreign.js";
export { removeIndex } from "./sqlite/remove.js";
