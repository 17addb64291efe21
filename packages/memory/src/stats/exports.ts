export type { StatsMethods } from "./methods.js";
