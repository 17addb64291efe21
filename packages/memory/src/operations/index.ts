// For front ends: the table of operations, and the means to write as their texts do.

export { counted, details, indented, localDay, shellWord, size } from "../core/text/format.js";
export { type Display, type Emphasis, PLAIN } from "../core/text/passage.js";
export { eventLine } from "../read/events/text.js";
export type { Call, Reply } from "./dispatch.js";
export { describeOption, offeredOptions } from "./help.js";
export type { Operand, Operation } from "./operation.js";
export { FAMILIES, OPERATIONS, type OperationName, type Operations } from "./table.js";
