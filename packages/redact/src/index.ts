export { type LinePiece, splitDamagedLine } from "./json/damaged-line.js";
export { PatternError } from "./patterns/compile.js";
export { createRedactor, type Redactor, type RedactorOptions, RULES_VERSION } from "./redactor.js";
