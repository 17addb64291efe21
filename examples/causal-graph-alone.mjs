// A baker's notebook as a causal graph: what led to the last change of recipe?
import { buildGraph, chain, toData, toText } from "@backtrail/causal-graph";

const notebook = [
  ["2026-03-02T06:00Z", "decision", "Proof the loaves overnight", "It frees the morning."],
  ["2026-03-09T07:00Z", "discovery", "Crumb is dense in cold weather", "The cellar was at 6 degrees."],
  [
    "2026-03-09T15:00Z",
    "decision",
    "Proof the loaves by the oven",
    "Instead of overnight, because cold weather left the crumb dense.",
  ],
];

const graph = buildGraph(
  notebook.map(([at, type, title, narrative], page) => ({
    id: `${page}`,
    ref: `page ${page + 1}`,
    project: "sourdough",
    time: Date.parse(at),
    type,
    title,
    narrative,
  })),
);

const causes = chain(graph, ["obs:2"], "causes").map(({ node }) => node.key);
console.log(toText(toData(graph, ["obs:2", ...causes])));
