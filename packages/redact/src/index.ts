export { PatternError } from "./patterns/compile.js";
export { createRedactor, type Redactor, type RedactorOptions, RULES_VERSION } from "./redactor.js";
