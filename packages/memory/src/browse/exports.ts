export type { BrowseMethods } from "./methods.js";
export type { Images, Outline, Suggestions } from "./schemas.js";
