export * from "@backtrail/wiki/results";
export {
  indexResultSchema,
  indexStatsSchema,
  rebuildResultSchema,
  refreshResultSchema,
} from "./core/refresh-schemas.js";
export * from "./features/activity/schemas.js";
export * from "./features/backup/schemas.js";
export * from "./features/browse/schemas.js";
export * from "./features/doctor/schemas.js";
export { embedResultSchema } from "./features/embed/schemas.js";
export { evalResultSchema } from "./features/eval/schemas.js";
export * from "./features/export/schemas.js";
export * from "./features/focus/schemas.js";
export * from "./features/forget/schemas.js";
export * from "./features/graph/schemas.js";
export * from "./features/import/schemas.js";
export * from "./features/lineage/schemas.js";
export * from "./features/recall/schemas.js";
export * from "./features/restore/schemas.js";
export * from "./features/stats/schemas.js";
export * from "./features/sync/schemas.js";
export {
  agentContextSchema,
  contentBlockSchema,
  contextResultSchema,
  eventContextSchema,
  overviewSchema,
  turnDetailSchema,
} from "./read/context/schemas.js";
export * from "./read/digests/outcome-schema.js";
export * from "./read/events/schemas.js";
export { sessionInfoSchema } from "./read/sessions/schemas.js";
export { hitSchema, searchResultSchema, sessionHitsSchema } from "./search/schemas.js";
