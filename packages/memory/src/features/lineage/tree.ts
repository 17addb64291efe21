import { readFileSync } from "node:fs";
import { basename } from "node:path";
import { RECALL_END, RECALL_START } from "@backtrail/schema";
import { fileOf, formatOf, type OutputKind, writeOutput } from "../../core/output.js";
import { quotableResult } from "../../core/parts/text.js";
import type { Workspace } from "../../core/workspace.js";
import { sessionNamed } from "../../read/sessions/resolve.js";
import { dotOf, mermaidOf } from "./diagrams.js";
import { graphOf } from "./graph.js";
import { TREE_FORMATS, type TreeOptions } from "./options.js";
import { PNG_SIGNATURE, pngOf, signed, svgOf } from "./pictures.js";
import type { TreeResult } from "./schemas.js";
import { treeText } from "./text.js";

const DRAW = {
  text: treeText,
  json: (graph: TreeResult) => JSON.stringify(graph, null, 2),
  dot: dotOf,
  mermaid: mermaidOf,
  svg: (graph: TreeResult) => svgOf(dotOf(graph)),
};

/** How each format starts, with `@` for the marker. */
const STARTS =
  /^(?:@ \d+ \S+ sessions?\n|\{\n {2}"marker": "@",\n.*"sessionId".*\n.*"provider".*\n {2}"nodes"|\/\/ @\ndigraph lineage|flowchart LR\n {2}%% @\n {2}n0|<!-- @ -->\n<svg)/;

const TREE: OutputKind = {
  name: "tree",
  isEarlier({ path, start, end }) {
    if (start.startsWith("PNG\n", 1))
      return start.includes(PNG_SIGNATURE) || /^tree-\w{1,8}\.png$/.test(basename(path));
    const isWhole = start.startsWith("{") || end.replace(/ -->$/, "").endsWith(RECALL_END);
    return isWhole && STARTS.test(start.replace(RECALL_START, "@"));
  },
};

export async function tree(
  workspace: Workspace,
  name: string | undefined,
  options: TreeOptions,
): Promise<TreeResult> {
  const format = formatOf(options, TREE_FORMATS);
  const graph: TreeResult = workspace.read((view) => {
    const session = sessionNamed(view, name || undefined);
    const { sessionId, provider } = session;
    const found = { marker: RECALL_START, sessionId, provider, ...graphOf(view, session) };
    return quotableResult({ ...found, format, content: null, output: null });
  });
  if (format === "png") {
    const file = options.output ?? `tree-${graph.sessionId.slice(0, 8).replace(/\W/g, "_")}.png`;
    const picture = await pngOf(await DRAW.svg(graph));
    // A picture without our signature is ours if it is the very same one.
    const isEarlier: OutputKind["isEarlier"] = (old) =>
      TREE.isEarlier(old) || readFileSync(old.path).equals(picture);
    return { ...graph, output: await writeOutput(file, signed(picture), { ...TREE, isEarlier }, options) };
  }
  const file = fileOf(options);
  if (file !== undefined)
    return { ...graph, output: await writeOutput(file, [await DRAW[format](graph), "\n"], TREE, options) };
  return format === "text" || format === "json" ? graph : { ...graph, content: await DRAW[format](graph) };
}
