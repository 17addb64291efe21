import { invalidOption } from "@backtrail/schema/options";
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

/** The tools that some names or starts such as `wiki_*` choose. */
export function chooseTools(chosen: string | readonly string[] = "*"): Tool[] {
  const patterns = [chosen].flat().flatMap((each) => each.split(",").map((pattern) => pattern.trim()));
  const fits = (pattern: string, { name }: Tool) =>
    pattern.endsWith("*") ? name.startsWith(pattern.slice(0, -1)) : name === pattern;
  const unknown = patterns.find((pattern) => !TOOLS.some((tool) => fits(pattern, tool)));
  if (unknown !== undefined)
    throw invalidOption("tools", unknown, `among ${TOOLS.map(({ name }) => name).join(", ")}`);
  return TOOLS.filter((tool) => patterns.some((pattern) => fits(pattern, tool)));
}
