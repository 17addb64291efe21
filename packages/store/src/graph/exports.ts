export { GraphStore, type ObservationFilter } from "./graph-store.js";
export type { ShelfKey, StoredEdge, StoredObservation } from "./tables.js";
export type { GraphChange, GraphWriter } from "./writer.js";
