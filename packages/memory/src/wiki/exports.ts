export type {
  WikiMethods,
  WikiPendingOptions,
  WikiQueryOptions,
  WikiReadOptions,
  WikiWriteOptions,
} from "./methods.js";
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
} from "./schemas.js";
