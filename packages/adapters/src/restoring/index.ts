export { MASKS } from "./editing.js";
export { type ClientFolder, directoryIn, openClientFolder, presentAmong, restorePathOf } from "./places.js";
export { type ArchivedStream, type PlannedFile, planFiles } from "./plan.js";
export { writeFiles } from "./write.js";
