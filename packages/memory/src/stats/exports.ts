export type { Recall, StatsMethods, StatsOptions } from "./methods.js";
export type { Stats } from "./schemas.js";
