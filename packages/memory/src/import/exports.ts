export type { ImportMethods } from "./methods.js";
