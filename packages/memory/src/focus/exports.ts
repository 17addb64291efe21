export type { FocusMethods } from "./methods.js";
