export type { ActivityMethods } from "./methods.js";
export type { FixOptions, ManeuversOptions, RelatedOptions } from "./options.js";
export type {
  CooccurrenceGraph,
  Fix,
  FixResult,
  ManeuversResult,
  Outcome,
  RelatedResult,
} from "./schemas.js";
