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
export { indexResultSchema, indexStatsSchema, rebuildResultSchema, refreshResultSchema } from "./refresh.js";
export { hitSchema, searchResultSchema, sessionHitsSchema } from "./search.js";
export { sessionInfoSchema } from "./sessions.js";
