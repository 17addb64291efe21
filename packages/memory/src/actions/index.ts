export {
  type CallSetting,
  type Commit,
  type CommitSize,
  commitEvent,
  eventsOfCall,
  type GitCall,
  gitCallsOf,
} from "@backtrail/adapters";
export { commitEventsOf, type GitSetting, runGit } from "./git.js";
