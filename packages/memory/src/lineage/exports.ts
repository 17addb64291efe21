export type { HandoffOptions, LineageMethods, TreeOptions } from "./methods.js";
export type { DiffResult, HandoffResult, TreeEdge, TreeNode, TreeResult, Work } from "./schemas.js";
