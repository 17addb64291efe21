export { generateHistory, type History, type HistoryOptions } from "./history/generate.js";
export type { Needle } from "./history/story.js";
