import type { Tool } from "../tool.js";
import { explainTools } from "./explain.js";
import { context, focus, handoff, search, sessions, tree } from "./recall.js";
import { record } from "./record.js";
import { wikiTools } from "./wiki.js";

/** Every tool, in the order that clients list them. */
export const TOOLS: readonly Tool[] = [
  search,
  context,
  sessions,
  focus,
  record,
  ...explainTools,
  tree,
  handoff,
  ...wikiTools,
];
