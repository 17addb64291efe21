export { matchingWords } from "@backtrail/ranking";
export { BacktrailError } from "@backtrail/schema";
export * from "./activity/exports.js";
export * from "./browse/exports.js";
export type { ContextOptions } from "./context/context.js";
export * from "./custody/exports.js";
export type { EvalOptions } from "./eval/evaluate.js";
export * from "./events/exports.js";
export * from "./export/exports.js";
export * from "./focus/exports.js";
export * from "./graph/exports.js";
export * from "./import/exports.js";
export * from "./lineage/exports.js";
export { type Memory, type MemoryOptions, openMemory } from "./memory.js";
export type { Time } from "./options/check.js";
export type { FilterOptions } from "./options/filters.js";
export type { Progress, TaskOptions } from "./refresh/options.js";
export * from "./restore/exports.js";
export type {
  AgentContext,
  ContentBlock,
  ContextResult,
  EventContext,
  Overview,
  TurnDetail,
} from "./schemas/context.js";
export type { EmbedResult } from "./schemas/embed.js";
export type { EvalResult } from "./schemas/eval.js";
export type { IndexResult, IndexStats, RebuildResult, RefreshResult } from "./schemas/refresh.js";
export type { Hit, SearchResult, SessionHits } from "./schemas/search.js";
export type { SessionInfo } from "./schemas/sessions.js";
export type { SearchOptions } from "./search/options.js";
export type { EmbedOptions } from "./semantic/embed.js";
export type { MarkFilters } from "./sessions/lifecycle.js";
export type { SessionsOptions } from "./sessions/sessions.js";
export * from "./stats/exports.js";
export * from "./wiki/exports.js";
