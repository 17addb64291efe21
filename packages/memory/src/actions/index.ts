export {
  type CallSetting,
  type Commit,
  type CommitSize,
  commitEvent,
  eventsOfCall,
} from "@backtrail/adapters";
