// For front ends: the table of operations, and the means to write as their texts do.

export { eventLine } from "../text/events.js";
export { counted, details, indented, localDay, shellWord, size } from "../text/format.js";
export { type Display, type Emphasis, PLAIN } from "../text/passage.js";
export type { Call, Reply } from "./dispatch.js";
export { describeOption, offeredOptions } from "./help.js";
export type { Operand, Operation } from "./operation.js";
export { FAMILIES, OPERATIONS, type OperationName, type Operations } from "./table.js";
