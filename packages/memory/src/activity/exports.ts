export type { ActivityMethods } from "./methods.js";
export type {
  CooccurrenceGraph,
  Fix,
  FixResult,
  ManeuversResult,
  Outcome,
  RelatedResult,
} from "./schemas.js";
