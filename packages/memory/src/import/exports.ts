export type { ImportGitOptions } from "./git.js";
export type { LogOptions } from "./log.js";
export type { ImportMethods } from "./methods.js";
export type { ImportOptions } from "./run.js";
export type { ImportResult, LogResult } from "./schemas.js";
