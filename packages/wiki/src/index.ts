export { type BuildOptions, buildWiki } from "./build/build.js";
export { NOTES_VERSION, type Notes, takeNotes } from "./build/notes.js";
export { type CheckOptions, type CheckResult, checkWiki, type Fault } from "./check.js";
export { configuredDocuments, loadWikiConfig, type WikiConfig, type WikiHost } from "./config.js";
export { type RemoveOptions, redactPages, removeSources } from "./forget.js";
export { type AdoptOptions, adoptPages } from "./ingest/adopt.js";
export { type ApplyOptions, type ApplyResult, applyOperations } from "./ingest/apply.js";
export { paginate } from "./ingest/digest.js";
export {
  type Document,
  type DocumentSource,
  detectSource,
  documentAt,
  documentResolver,
  fileResolver,
  parseFileRef,
  readDocuments,
} from "./ingest/documents.js";
export { type EphemerisWiki, readEphemeris, saveWikiSettings } from "./ingest/ephemeris.js";
export { type DayOf, eventPlace, QUOTED_EVENTS, type QuotedEvent, quotedEvents } from "./ingest/events.js";
export { OPERATIONS_FORMAT, writingInstructions } from "./ingest/instructions.js";
export { lostPages } from "./lost-pages.js";
export { movePages } from "./move.js";
export * from "./read.js";
export { type CitedHistory, removeHistory } from "./remove-history.js";
export type {
  Citation,
  Place,
  ProjectPractice,
  Resolver,
  Source,
  SourceEntry,
  SourceKey,
  SourceName,
  SourceRuling,
} from "./source.js";
export type { WikiChanges } from "./storage/draft.js";
