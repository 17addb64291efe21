export type { WikiMethods } from "./methods.js";
