// The format of archive files. Like that of the event log, it lies below all who read it.
export type { Appender } from "./appender.js";
export { Archive } from "./archive.js";
export { ArchiveFile, type DataFrame, type StoredFrame } from "./archive-file.js";
export type { FrameContent } from "./data-frame.js";
export type { DataDescriptor } from "./format.js";
export { encodeName } from "./names.js";
export type { Frame } from "./read.js";
