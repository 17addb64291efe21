export type { CustodyMethods } from "./methods.js";
