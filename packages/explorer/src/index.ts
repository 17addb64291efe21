export type { Status } from "./background/background.js";
export { type Explorer, type ExplorerOptions, startExplorer } from "./server/start.js";
