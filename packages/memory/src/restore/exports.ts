export type { RestoreMethods, RestoreOptions } from "./methods.js";
export type { RestoreResult, ResumeResult } from "./schemas.js";
