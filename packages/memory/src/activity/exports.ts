export type { ActivityMethods } from "./methods.js";
