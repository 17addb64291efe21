export { matchingWords } from "@backtrail/ranking";
export { BacktrailError } from "@backtrail/schema";
export type { Time } from "@backtrail/schema/options";
export type {
  CooccurrenceOptions,
  FixOptions,
  ManeuversOptions,
  RelatedOptions,
} from "./activity/options.js";
export type {
  CooccurrenceGraph,
  Fix,
  FixResult,
  ManeuversResult,
  RelatedResult,
} from "./activity/schemas.js";
export type { Images, Outline, Suggestions } from "./browse/schemas.js";
export type { ContextOptions } from "./context/options.js";
export type {
  BackupOptions,
  DoctorOptions,
  ForgetOptions,
  RedactOptions,
} from "./custody/options.js";
export type {
  BackupResult,
  DoctorCheck,
  DoctorResult,
  ForgetResult,
  RedactResult,
  SyncResult,
} from "./custody/schemas.js";
export type { EvalOptions } from "./eval/options.js";
export type { EventsOptions } from "./events/options.js";
export type { SessionMarks, TimelineEvent } from "./events/schemas.js";
export type { ExportOptions } from "./export/options.js";
export type { ExportHeader, ExportResult, ImportSessionResult } from "./export/schemas.js";
export type {
  FocusOptions,
  InvestigateOptions,
  PlaceOptions,
  SessionStartOptions,
  WrapupOptions,
} from "./focus/options.js";
export type {
  Focus,
  FocusItem,
  InvestigateResult,
  Investigation,
  SessionStart,
  WrapupResult,
} from "./focus/schemas.js";
export type {
  GraphFileOptions,
  GraphNeighborsOptions,
  GraphOptions,
  GraphQueryOptions,
  GraphSearchOptions,
  GraphTimelineOptions,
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
export type { ImportGitOptions, ImportOptions, LogOptions } from "./import/options.js";
export type { ImportResult, LogResult } from "./import/schemas.js";
export type { HandoffOptions, TreeOptions } from "./lineage/options.js";
export type { DiffResult, HandoffResult, TreeEdge, TreeNode, TreeResult, Work } from "./lineage/schemas.js";
export { type Memory, type MemoryOptions, openMemory } from "./memory.js";
export type { FilterOptions } from "./options/filters.js";
export type { Progress, TaskOptions } from "./refresh/options.js";
export type { RestoreOptions } from "./restore/options.js";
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
export type { EmbedOptions } from "./semantic/options.js";
export type { ArchiveOptions, MarkFilters, SessionsOptions, TagOptions } from "./sessions/options.js";
export type { Recall, StatsOptions } from "./stats/options.js";
export type { Stats } from "./stats/schemas.js";
export type {
  WikiPendingOptions,
  WikiQueryOptions,
  WikiReadOptions,
  WikiWriteOptions,
} from "./wiki/options.js";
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
