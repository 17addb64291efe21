import type { Tool } from "../tool.js";
import { fix, maneuvers } from "./activity.js";
import { context } from "./context.js";
import { focus } from "./focus.js";
import { graphTools } from "./graph.js";
import { handoff, tree } from "./lineage.js";
import { record } from "./record.js";
import { search } from "./search.js";
import { sessions } from "./sessions.js";
import { wikiTools } from "./wiki.js";

/** Every tool, in the order that clients list them. */
export const TOOLS: readonly Tool[] = [
  search,
  context,
  sessions,
  focus,
  record,
  fix,
  maneuvers,
  ...graphTools,
  tree,
  handoff,
  ...wikiTools,
];
