// What the CLI and the MCP server both print. Any release may change these.
export * from "./activity.js";
export { contextPassage } from "./context.js";
export { investigateText, wrapupText } from "./focus.js";
export {
  abridged,
  clipped,
  counted,
  details,
  grouped,
  indented,
  localDay,
  localTime,
  oneLine,
  shellWord,
  size,
  wrapped,
} from "./format.js";
export * from "./graph.js";
export * from "./import.js";
export * from "./lineage.js";
export type { Emphasis, Passage, PassageOptions } from "./passage.js";
export * from "./wiki.js";
