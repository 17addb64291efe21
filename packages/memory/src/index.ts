export { matchingWords } from "@backtrail/ranking";
export { BacktrailError, type ToolMeaning } from "@backtrail/schema";
export type { Time } from "@backtrail/schema/options";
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
} from "@backtrail/wiki/results";
export { providerNames } from "./core/adapters/names.js";
export type { FilterOptions } from "./core/options/filters.js";
export type { Progress, TaskOptions } from "./core/options/task.js";
export type { IndexResult, IndexStats, RebuildResult, RefreshResult } from "./core/refresh-schemas.js";
export type {
  CooccurrenceOptions,
  FixOptions,
  ManeuversOptions,
  RelatedOptions,
} from "./features/activity/options.js";
export type {
  CooccurrenceGraph,
  Fix,
  FixResult,
  ManeuversResult,
  RelatedResult,
} from "./features/activity/schemas.js";
export type { BackupOptions } from "./features/backup/options.js";
export type { BackupResult } from "./features/backup/schemas.js";
export type { Images, Located, Outline, Suggestions } from "./features/browse/schemas.js";
export type { DoctorOptions } from "./features/doctor/options.js";
export type { DoctorCheck, DoctorResult } from "./features/doctor/schemas.js";
export type { EmbedOptions } from "./features/embed/options.js";
export type { EmbedResult } from "./features/embed/schemas.js";
export type { EvalOptions } from "./features/eval/options.js";
export type { EvalResult } from "./features/eval/schemas.js";
export type { ExportOptions } from "./features/export/options.js";
export type { ExportHeader, ExportResult, ImportSessionResult } from "./features/export/schemas.js";
export type {
  FocusOptions,
  InvestigateOptions,
  PlaceOptions,
  SessionStartOptions,
  WrapupOptions,
} from "./features/focus/options.js";
export type {
  Focus,
  FocusItem,
  InvestigateResult,
  Investigation,
  SessionStart,
  Standup,
  WrapupResult,
} from "./features/focus/schemas.js";
export type { ForgetOptions, RedactOptions } from "./features/forget/options.js";
export type { ForgetResult, RedactResult } from "./features/forget/schemas.js";
export type {
  GraphFileOptions,
  GraphNeighborsOptions,
  GraphOptions,
  GraphPlaybookOptions,
  GraphQueryOptions,
  GraphSearchOptions,
  GraphTimelineOptions,
  WhyOptions,
} from "./features/graph/options.js";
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
} from "./features/graph/schemas.js";
export type { ImportGitOptions, ImportOptions, LogOptions } from "./features/import/options.js";
export type { ImportResult, LogResult } from "./features/import/schemas.js";
export type { HandoffOptions, TreeOptions } from "./features/lineage/options.js";
export type {
  DiffResult,
  HandoffResult,
  TreeEdge,
  TreeNode,
  TreeResult,
  Work,
} from "./features/lineage/schemas.js";
export type { HintsOptions, RecallOptions } from "./features/recall/options.js";
export type { HintsResult, RecallResult } from "./features/recall/schemas.js";
export type { RestoreOptions } from "./features/restore/options.js";
export type { RestoreResult, ResumeResult } from "./features/restore/schemas.js";
export type { Recall, StatsOptions } from "./features/stats/options.js";
export type { Stats } from "./features/stats/schemas.js";
export type { SyncResult } from "./features/sync/schemas.js";
export type {
  WikiBuildOptions,
  WikiPagesOptions,
  WikiPendingOptions,
  WikiQueryOptions,
  WikiReadOptions,
  WikiWriteOptions,
} from "./features/wiki/options.js";
export { type Memory, type MemoryOptions, openMemory } from "./memory.js";
export type { ContextOptions } from "./read/context/options.js";
export type {
  AgentContext,
  ContentBlock,
  ContextResult,
  EventContext,
  Overview,
  TurnDetail,
} from "./read/context/schemas.js";
export type { Outcome } from "./read/digests/outcome-schema.js";
export type { EventsOptions } from "./read/events/options.js";
export type { SessionMarks, TimelineEvent } from "./read/events/schemas.js";
export type { ArchiveOptions, MarkFilters, SessionsOptions, TagOptions } from "./read/sessions/options.js";
export type { SessionInfo } from "./read/sessions/schemas.js";
export type { SearchOptions } from "./search/options.js";
export type { Hit, SearchResult, SessionHits } from "./search/schemas.js";
