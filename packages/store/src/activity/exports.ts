export type { ChangeSource, IndexPosition, StampedSession, StampedTurn } from "./source.js";
