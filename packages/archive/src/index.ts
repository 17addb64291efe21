// What reading and archiving need. Forgetting, sync, backup and checks have entries of their own, so that a search loads none.

export { audit } from "./folder/audit.js";
export {
  type DataFolder,
  expiredBefore,
  type FolderOwner,
  type FolderSettings,
  type HeldSession,
  type Outdated,
  openDataFolder,
  type Removal,
} from "./folder/data-folder.js";
export { Exclusions } from "./folder/exclusions.js";
export { archivedMainLines, type Lines, textsOf } from "./folder/lines.js";
export { type Log, type LogRange, readLog } from "./folder/logs.js";
export { MachineLabels } from "./folder/machine-labels.js";
export { isTombstoneLog } from "./folder/names.js";
export { framesOf, type SourceFrame, type SourceReader } from "./folder/source-frames.js";
export type { Formats, TranscriptFormat } from "./folder/transcript-format.js";
export { areRulesDue } from "./forget/applied-rules.js";
export { ForgetFilter, type FrameFilter } from "./forget/filter.js";
export { noteForgetting, readForgetting, withheldSessions } from "./forget/progress.js";
export type { Appender } from "./frames/appender.js";
export { Archive } from "./frames/archive.js";
export { ArchiveFile, type StoredFrame } from "./frames/archive-file.js";
export type { FrameContent } from "./frames/data-frame.js";
export type { DataDescriptor } from "./frames/format.js";
export type { Frame } from "./frames/read.js";
export { applyCopyMerge, planCopyMerges, type Sources } from "./merge/local-copies.js";
export type { Task } from "./task.js";
