export { type ConformanceCase, conformanceCases } from "./cases.js";
