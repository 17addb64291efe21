export { PatternError } from "./patterns/compile.js";
export { createRedactor, type Redactor, type RedactorOptions } from "./redactor.js";
