import { RECALL_END, RECALL_START } from "@backtrail/schema";
import { edgeLabel, nodeLabel } from "./labels.js";
import type { TreeNode, TreeResult } from "./schemas.js";

type Tree = Pick<TreeResult, "sessionId" | "nodes" | "edges">;

const LABEL_CHARACTERS = 44;
const LINE = "#57606a";
const INK = "#1f2328";
/** By a session's state, or another node's kind. */
const FILLS: Readonly<Record<string, string>> = {
  new: "#fff3bf",
  active: "#b2f2bb",
  completed: "#cfe4ff",
  archived: "#d8dadd",
  subagent: "#ede4ff",
  rewind: "#ffe3e3",
};

/** Graphviz source. Nodes are numbered, so that text from a transcript stands only inside quoted labels. */
export function dotOf({ sessionId, nodes, edges }: Tree): string {
  const name = namer(nodes);
  return [
    `// ${RECALL_START}`,
    "digraph lineage {",
    '  graph [rankdir=LR, pad=0.2, nodesep=0.2, bgcolor="white"];',
    `  node [shape=box, fontname="DejaVu Sans", fontsize=11, margin="0.18,0.08", color="${LINE}", fontcolor="${INK}"];`,
    `  edge [fontname="DejaVu Sans", fontsize=9, arrowsize=0.7, color="${LINE}", fontcolor="${LINE}"];`,
    ...nodes.map((node) => {
      const style = `filled${node.kind === "session" ? "" : ",rounded"}${node.kind === "missing" ? ",dashed" : ""}`;
      const label = dotLabel(nodeLabel(node, LABEL_CHARACTERS));
      const width = node.id === sessionId ? 2.5 : 1;
      return `  ${name(node.id)} [label=${label}, style="${style}", fillcolor="${fillOf(node)}", penwidth=${width}];`;
    }),
    ...edges.map(
      (edge) =>
        `  ${name(edge.from)} -> ${name(edge.to)} [label=${dotLabel(edgeLabel(edge))}, style=${edge.type === "fork" ? "solid" : "dashed"}];`,
    ),
    "}",
    `// ${RECALL_END}`,
  ].join("\n");
}

/** A Mermaid flowchart of the same. */
export function mermaidOf({ sessionId, nodes, edges }: Tree): string {
  const name = namer(nodes);
  return [
    "flowchart LR",
    `  %% ${RECALL_START}`,
    ...nodes.map((node) => {
      const label = mermaidLabel(nodeLabel(node, LABEL_CHARACTERS));
      return `  ${name(node.id)}${node.kind === "session" ? `[${label}]` : `(${label})`}`;
    }),
    ...edges.map(
      (edge) =>
        `  ${name(edge.from)} ${edge.type === "fork" ? "-->" : "-.->"}|${mermaidLabel(edgeLabel(edge))}| ${name(edge.to)}`,
    ),
    ...nodes.map(
      (node) =>
        `  style ${name(node.id)} fill:${fillOf(node)},color:${INK},stroke:${LINE},stroke-width:${node.id === sessionId ? 3 : 1}px`,
    ),
    `  %% ${RECALL_END}`,
  ].join("\n");
}

function namer(nodes: readonly TreeNode[]): (id: string) => string {
  const positions = new Map(nodes.map(({ id }, position) => [id, position]));
  return (id) => `n${positions.get(id)}`;
}

function fillOf({ state, kind }: TreeNode): string {
  return FILLS[state ?? kind] ?? "#ffffff";
}

/** Graphviz reads entities in labels too, and passes characters that XML forbids on to the SVG. */
function dotLabel(lines: readonly string[]): string {
  const escaped = (line: string) =>
    line
      .replace(/["\\]/g, "\\$&")
      .replaceAll("&", "&amp;")
      .replace(/[\ufffe\uffff]/g, "");
  return `"${lines.map(escaped).join("\\n")}"`;
}

/** Mermaid gives a meaning to much punctuation, even in quotes, so all but the plainest is written as entities. */
function mermaidLabel(lines: readonly string[]): string {
  const escaped = (line: string) =>
    line.replace(/[^\p{L}\p{N}\p{M} .,·?/-]/gu, (character) => `#${character.codePointAt(0)};`);
  return `"${lines.map(escaped).join("<br>")}"`;
}
