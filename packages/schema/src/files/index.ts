export { addressLimit } from "./address-limit.js";
export { decodeText } from "./decode.js";
export { linkTarget } from "./link.js";
export { findProgram } from "./program.js";
export { removeFile, removeTree } from "./remove.js";
export { isInUse } from "./retry.js";
export { isLaterVersion } from "./version.js";
export { DRAFT, isRunning, moveFile, type WriteOptions, writeAtomic, writeAtomicStream } from "./write.js";
