export {
  type ActivityChanges,
  ActivityStore,
  type ProjectPresence,
  type SignalUse,
} from "./activity-store.js";
export type {
  CommandStep,
  CommitStep,
  Deeds,
  Digest,
  DigestedSession,
  EventDigest,
  FileStep,
  Place,
  SessionUpdate,
  Step,
  TurnDeeds,
  TurnDigest,
} from "./digest.js";
export { packDigest, type StoredDigest } from "./packing.js";
export type { ChangeSource, IndexPosition, StampedSession, StampedTurn } from "./source.js";
export type { ActivityWriter } from "./writer.js";
