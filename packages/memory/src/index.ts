export { matchingWords } from "@backtrail/ranking";
export { BacktrailError } from "@backtrail/schema";
export type { ActivityMethods } from "./activity/methods.js";
export type { FixOptions, ManeuversOptions, RelatedOptions } from "./activity/options.js";
export type {
  CooccurrenceGraph,
  Fix,
  FixResult,
  ManeuversResult,
  RelatedResult,
} from "./activity/schemas.js";
export type { BrowseMethods } from "./browse/methods.js";
export type { Images, Outline, Suggestions } from "./browse/schemas.js";
export type { ContextOptions } from "./context/context.js";
export type {
  BackupOptions,
  CustodyMethods,
  DoctorOptions,
  ForgetOptions,
  RedactOptions,
} from "./custody/methods.js";
export type {
  BackupResult,
  DoctorCheck,
  DoctorResult,
  ForgetResult,
  RedactResult,
  SyncResult,
} from "./custody/schemas.js";
export type { EvalOptions } from "./eval/evaluate.js";
export type { EventsOptions } from "./events/list.js";
export type { EventsMethods } from "./events/methods.js";
export type { SessionMarks, TimelineEvent } from "./events/schemas.js";
export type { ExportMethods, ExportOptions } from "./export/methods.js";
export type { ExportHeader, ExportResult, ImportSessionResult } from "./export/schemas.js";
export type { FocusOptions } from "./focus/focus.js";
export type { InvestigateOptions } from "./focus/investigate.js";
export type { FocusMethods } from "./focus/methods.js";
export type { PlaceOptions } from "./focus/place.js";
export type {
  Focus,
  FocusItem,
  InvestigateResult,
  Investigation,
  SessionStart,
  WrapupResult,
} from "./focus/schemas.js";
export type { SessionStartOptions } from "./focus/session-start.js";
export type { WrapupOptions } from "./focus/wrapup.js";
export type { GraphMethods } from "./graph/methods.js";
export type {
  GraphFileOptions,
  GraphNeighborsOptions,
  GraphOptions,
  GraphQueryOptions,
  GraphSearchOptions,
  GraphTimelineOptions,
  ImportClaudeMemOptions,
  WhyOptions,
} from "./graph/options.js";
export type {
  GraphEdge,
  GraphFileResult,
  GraphNeighborsResult,
  GraphNode,
  GraphPlaybookResult,
  GraphRebuildResult,
  GraphSearchResult,
  GraphTimelineResult,
  Observation,
  Successor,
  WhyEntry,
  WhyResult,
} from "./graph/schemas.js";
export type { ImportGitOptions } from "./import/git.js";
export type { LogOptions } from "./import/log.js";
export type { ImportMethods } from "./import/methods.js";
export type { ImportOptions } from "./import/run.js";
export type { ImportResult, LogResult } from "./import/schemas.js";
export type { HandoffOptions, LineageMethods, TreeOptions } from "./lineage/methods.js";
export type { DiffResult, HandoffResult, TreeEdge, TreeNode, TreeResult, Work } from "./lineage/schemas.js";
export { type Memory, type MemoryOptions, openMemory } from "./memory.js";
export type { Time } from "./options/check.js";
export type { FilterOptions } from "./options/filters.js";
export type { Progress, TaskOptions } from "./refresh/options.js";
export type { RestoreMethods, RestoreOptions } from "./restore/methods.js";
export type { RestoreResult, ResumeResult } from "./restore/schemas.js";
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
export type { Outcome } from "./schemas/outcome.js";
export type { IndexResult, IndexStats, RebuildResult, RefreshResult } from "./schemas/refresh.js";
export type { Hit, SearchResult, SessionHits } from "./schemas/search.js";
export type { SessionInfo } from "./schemas/sessions.js";
export type { SearchOptions } from "./search/options.js";
export type { EmbedOptions } from "./semantic/embed.js";
export type { MarkFilters } from "./sessions/lifecycle.js";
export type { SessionsOptions } from "./sessions/sessions.js";
export type { Recall, StatsMethods, StatsOptions } from "./stats/methods.js";
export type { Stats } from "./stats/schemas.js";
export type {
  WikiMethods,
  WikiPendingOptions,
  WikiQueryOptions,
  WikiReadOptions,
  WikiWriteOptions,
} from "./wiki/methods.js";
export type {
  EphemerisImport,
  WikiAnswer,
  WikiApplyResult,
  WikiBuildResult,
  WikiCheckResult,
  WikiDigest,
  WikiInstructions,
  WikiPage,
  WikiPages,
  WikiPending,
} from "./wiki/schemas.js";
