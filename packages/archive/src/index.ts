export type { Appender } from "./frames/appender.js";
export { Archive } from "./frames/archive.js";
export { ArchiveFile, type StoredFrame } from "./frames/archive-file.js";
export type { FrameContent } from "./frames/data-frame.js";
export type { DataDescriptor } from "./frames/format.js";
export type { Frame } from "./frames/read.js";
