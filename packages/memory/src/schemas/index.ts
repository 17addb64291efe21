export * from "../activity/schemas.js";
export * from "../browse/schemas.js";
export * from "../custody/schemas.js";
export * from "../events/schemas.js";
export * from "../export/schemas.js";
export * from "../focus/schemas.js";
export * from "../graph/schemas.js";
export * from "../import/schemas.js";
export * from "../lineage/schemas.js";
export * from "../restore/schemas.js";
export * from "../stats/schemas.js";
export * from "../wiki/schemas.js";
export {
  agentContextSchema,
  contentBlockSchema,
  contextResultSchema,
  eventContextSchema,
  overviewSchema,
  turnDetailSchema,
} from "./context.js";
export { embedResultSchema } from "./embed.js";
export { evalResultSchema } from "./eval.js";
export * from "./outcome.js";
export { indexResultSchema, indexStatsSchema, rebuildResultSchema, refreshResultSchema } from "./refresh.js";
export { hitSchema, searchResultSchema, sessionHitsSchema } from "./search.js";
export { sessionInfoSchema } from "./sessions.js";
