export type { EventsMethods } from "./methods.js";
