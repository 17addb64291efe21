import type { Edge } from "./edges.js";

/** A set of edges to draw. */
export interface Cluster {
  title: string;
  edges: readonly Edge[];
  /** Entities to draw even without an edge. */
  nodes?: readonly { id: string }[];
}

/** Writes sets of edges in Graphviz's language, each in a box of its own. Names appear only as labels, and as text. */
export function toDot(clusters: readonly Cluster[]): string {
  const boxes = clusters.flatMap(({ title, edges, nodes = [] }, box) => {
    const names = new Set([...nodes.map(({ id }) => id), ...edges.flatMap(({ a, b }) => [a, b])]);
    const ids = new Map(Array.from(names, (name, at) => [name, `n${box}_${at}`]));
    const lines = [
      `label=${quoted(title)};`,
      ...Array.from(ids, ([name, id]) => `${id} [label=${quoted(name)}];`),
      ...edges.map(({ a, b, k, llr }) => {
        const width = (1 + Math.log1p(llr / 10)).toFixed(1);
        return `${ids.get(a)} -- ${ids.get(b)} [label=${quoted(`k=${k} G²=${llr}`)}, penwidth=${width}];`;
      }),
    ];
    return [`  subgraph cluster_${box} {`, ...lines.map((line) => `    ${line}`), "  }"];
  });
  return ["graph cooccurrence {", "  node [shape=box, style=rounded];", ...boxes, "}"].join("\n");
}

/** Graphviz reads backslashes and HTML entities even within quotes. */
function quoted(text: string): string {
  return `"${text
    .replace(/["\\]/g, "\\$&")
    .replaceAll("&", "&amp;")
    .replace(/\p{Cc}/gu, " ")}"`;
}
