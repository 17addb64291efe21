export type { LineageMethods } from "./methods.js";
