export type { GraphMethods } from "./methods.js";
