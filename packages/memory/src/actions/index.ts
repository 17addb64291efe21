// For @backtrail/plugin alone, whose hooks must load no more than this. Any release may change these.
export {
  type CallSetting,
  type Commit,
  type CommitSize,
  commitEvent,
  eventsOfCall,
  type GitCall,
  gitCallsOf,
} from "@backtrail/adapters";
export { createRedactor, type RedactorOptions } from "@backtrail/redact";
export { commitEventsOf, type GitSetting, runGit } from "./git.js";
