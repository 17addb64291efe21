export type { FocusOptions } from "./focus.js";
export type { InvestigateOptions } from "./investigate.js";
export type { FocusMethods } from "./methods.js";
export type { PlaceOptions } from "./place.js";
export type {
  Focus,
  FocusItem,
  InvestigateResult,
  Investigation,
  SessionStart,
  WrapupResult,
} from "./schemas.js";
export type { SessionStartOptions } from "./session-start.js";
export type { WrapupOptions } from "./wrapup.js";
