export type { Recall, StatsMethods } from "./methods.js";
