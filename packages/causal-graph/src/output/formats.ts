import type { Edge, GraphNode, NodeType } from "../model.js";

/** What the output formats need of a graph. */
export interface Drawable {
  /** Its nodes. */
  nodes: readonly Pick<GraphNode, "key" | "type" | "label">[];
  /** Those that lack an end are left out. */
  edges: readonly Edge[];
}

const LONGEST_LABEL = 80;

/** One line, with nothing that a terminal acts on or that turns text around. */
function plain(text: string, length = LONGEST_LABEL): string {
  const characters = [
    ...text
      .toWellFormed()
      .replace(/[\p{Cc}\p{Bidi_Control}\s]+/gu, " ")
      .trim(),
  ];
  return characters.length > length ? `${characters.slice(0, length - 3).join("")}...` : characters.join("");
}

/** Keys hold the user's text too, so the diagrams number their nodes. */
function numbered({ nodes, edges }: Drawable) {
  const named = new Map(nodes.map((node, position) => [node.key, { ...node, name: `n${position}` }]));
  const arrows = edges.flatMap((edge) => {
    const [from, to] = [named.get(edge.source), named.get(edge.target)];
    return from && to ? { edge, from, to } : [];
  });
  return { nodes: [...named.values()], arrows };
}

/** Two lines for each edge: its ends and direction, then its evidence. */
export function toText(graph: Drawable): string {
  return numbered(graph)
    .arrows.map(({ edge: { type, confidence, evidence }, from, to }) => {
      const grounds = `${confidence}: ${plain(evidence.text, 300)} (${plain(evidence.ref, 300)})`;
      return `${plain(from.label)} --${type}--> ${plain(to.label)}\n  ${grounds}`;
    })
    .join("\n");
}

const DOT_SHAPES: Readonly<Record<NodeType, string>> = {
  observation: "box",
  session: "ellipse",
  project: "folder",
  concept: "hexagon",
  file: "note",
};

/** Graphviz's language. An edge's evidence is its tooltip. */
export function toDot(graph: Drawable): string {
  // Graphviz reads entities and backslash sequences within a quoted string.
  const quoted = (text: string, length?: number) =>
    `"${plain(text, length).replace(/["\\]/g, "\\$&").replaceAll("&", "&amp;")}"`;
  const { nodes, arrows } = numbered(graph);
  return [
    "digraph causal {",
    "  rankdir=LR;",
    ...nodes.map(({ name, type, label }) => `  ${name} [shape=${DOT_SHAPES[type]}, label=${quoted(label)}];`),
    ...arrows.map(({ edge: { type, confidence, evidence }, from, to }) => {
      const tooltip = quoted(`${evidence.text} (${evidence.ref})`, 500);
      return `  ${from.name} -> ${to.name} [label=${quoted(`${type} ${confidence}`)}, tooltip=${tooltip}];`;
    }),
    "}",
  ].join("\n");
}

const MERMAID_SHAPES: Readonly<Record<NodeType, readonly [open: string, close: string]>> = {
  observation: ["[", "]"],
  session: ["([", "])"],
  project: ["[[", "]]"],
  concept: ["{{", "}}"],
  file: ["[/", "/]"],
};

/** A Mermaid flowchart. */
export function toMermaid(graph: Drawable): string {
  // Mermaid reads HTML, Markdown, icons, maths and directives within quotes, so only harmless characters stay.
  const quoted = (text: string) =>
    `"${plain(text).replace(/[^\p{L}\p{N}\p{M} .,/'?=+-]/gu, (each) => `#${each.codePointAt(0)};`) || " "}"`;
  const { nodes, arrows } = numbered(graph);
  return [
    "flowchart LR",
    ...nodes.map(({ name, type, label }) => `  ${name}${MERMAID_SHAPES[type].join(quoted(label))}`),
    ...arrows.map(({ edge, from, to }) => `  ${from.name} -->|"${edge.type} ${edge.confidence}"| ${to.name}`),
  ].join("\n");
}
