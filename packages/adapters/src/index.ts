export { actionsOf } from "@backtrail/activity";
export { parseLine } from "@backtrail/schema";
export { builtInAdapters } from "./built-in.js";
export { claudeAdapter } from "./claude/adapter.js";
export type {
  ClaudeMemData,
  ClaudeMemObservation,
  ClaudeMemRecord,
  ClaudeMemSession,
  ClaudeMemText,
  SqliteReader,
} from "./claude-mem/model.js";
export { claudeMemPath, readClaudeMem } from "./claude-mem/read.js";
export type {
  Client,
  EditableRecord,
  RecordedStream,
  RestoreChanges,
  RestoredFile,
  Restorer,
  SavedMemories,
  TypedPrompt,
} from "./client.js";
export { codexAdapter } from "./codex/adapter.js";
export type {
  FactsEvent,
  OpenDatabase,
  PartEvent,
  ReadEvent,
  RecordFields,
  RecordParser,
  RetractEvent,
  SkippedEvent,
  TranscriptAdapter,
  TurnEvent,
  TurnUpdateEvent,
  UsageEvent,
} from "./contract.js";
export { copilotAdapter } from "./copilot/adapter.js";
export { applicationData, editorUserFolders, rootsOf, type UserSystem } from "./folders.js";
export { type RecordRules, recordRulesOf } from "./forgetting/rules.js";
export { geminiAdapter } from "./gemini/adapter.js";
export { opencodeAdapter } from "./opencode/adapter.js";
export { type DiscoverOptions, discover, type TranscriptSource } from "./reading/discover.js";
export {
  cursorAt,
  type LineBatch,
  type ReadLinesOptions,
  readLines,
  type SourceCursor,
} from "./reading/lines.js";
export { decodeLine, pushLine } from "./reading/records.js";
export { readSession } from "./reading/session.js";
export { isReadToEnd, readSourceLines } from "./reading/source-lines.js";
export { type ResumeToken, readTranscript, type TranscriptEvent } from "./reading/transcript.js";
export type { StreamIdentity, TranscriptRecord } from "./stream.js";
