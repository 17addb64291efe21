// For @backtrail/memory alone. Any release may change these.
export type { TurnWork, WorkCatalog } from "./catalog/work.js";
export { type ActionRecord, EventCatalog, type EventQuery, type LoggedEvent } from "./events/catalog.js";
export { DIFF_SHAPES } from "./events/identity.js";
export type { Fork, LineageCatalog, TurnOutline } from "./link/catalog.js";
export { FORGOTTEN_TURN, forgottenTurnsNote, type TurnPosition } from "./link/forgotten-turns.js";
export { openForeignDatabase } from "./sqlite/foreign.js";
export { removeIndex } from "./sqlite/remove.js";
