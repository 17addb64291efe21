import { RECALL_START } from "@backtrail/schema";
import { formatOf, writeOutput } from "../export/output.js";
import { printableDeep } from "../parts/text.js";
import { treeText } from "../text/lineage.js";
import type { Workspace } from "../workspace.js";
import { dotOf, mermaidOf } from "./diagrams.js";
import { sessionNamed } from "./family.js";
import { graphOf } from "./graph.js";
import type { TreeOptions } from "./methods.js";
import { pngOf, svgOf } from "./pictures.js";
import type { TreeResult } from "./schemas.js";

const DRAW = {
  text: treeText,
  json: (graph: TreeResult) => JSON.stringify(graph, null, 2),
  dot: dotOf,
  mermaid: mermaidOf,
  svg: (graph: TreeResult) => svgOf(dotOf(graph)),
};

export async function tree(
  workspace: Workspace,
  name: string | undefined,
  options: TreeOptions,
): Promise<TreeResult> {
  const format = formatOf(options, ["text", "json", "dot", "mermaid", "svg", "png"]);
  const graph: TreeResult = workspace.read((view) => {
    const session = sessionNamed(view, name);
    const { sessionId, provider } = session;
    const found = { marker: RECALL_START, sessionId, provider, ...graphOf(view, session) };
    return printableDeep({ ...found, format, content: null, output: null });
  });
  const { output } = options;
  if (format === "png") {
    const file = output ?? `tree-${graph.sessionId.slice(0, 8).replace(/\W/g, "_")}.png`;
    return { ...graph, output: writeOutput(file, [await pngOf(await DRAW.svg(graph))]) };
  }
  if (output !== undefined)
    return { ...graph, output: writeOutput(output, [await DRAW[format](graph), "\n"]) };
  return format === "text" || format === "json" ? graph : { ...graph, content: await DRAW[format](graph) };
}
