import { RECALL_END, RECALL_START } from "@backtrail/schema";
import { edgeLabel, nodeLabel } from "../lineage/labels.js";
import type { TreeNode, TreeResult } from "../lineage/schemas.js";
import { counted, details } from "./format.js";

/**
 * A tree as indented lines, between the recall markers.
 *
 * @param paint - Colours the name of a node.
 */
export function treeText(
  { sessionId, provider, nodes, edges }: TreeResult,
  paint: (name: string, node: TreeNode) => string = (name) => name,
): string {
  const edgeTo = new Map(edges.map((edge) => [edge.to, edge]));
  const lastBelow = new Map(edges.map((edge) => [edge.from, edge.to]));
  const margins = new Map<string, string>();
  const lines = nodes.map((node) => {
    const [name, facts] = nodeLabel(node, 60);
    const label = details(paint(name, node), facts) + (node.id === sessionId ? "  <- this one" : "");
    const edge = edgeTo.get(node.id);
    if (!edge) return label;
    const margin = margins.get(edge.from) ?? "";
    const isLast = lastBelow.get(edge.from) === node.id;
    margins.set(node.id, margin + (isLast ? "   " : "│  "));
    const [place, evidence] = edgeLabel(edge);
    return `${margin}${isLast ? "└─" : "├─"} ${place} (${evidence}): ${label}`;
  });
  const sessions = counted(nodes.filter((node) => node.kind === "session").length, `${provider} session`);
  return [`${RECALL_START} ${sessions}`, ...lines, RECALL_END].join("\n");
}
