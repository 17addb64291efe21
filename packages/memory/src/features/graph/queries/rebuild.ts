import { countGraph } from "@backtrail/causal-graph";
import type { Core } from "../../../core/core.js";
import type { GraphOptions } from "../options.js";
import type { GraphRebuildResult } from "../schemas.js";
import { withSource } from "../source.js";

export function graphRebuild(core: Core, options: GraphOptions): Promise<GraphRebuildResult> {
  const start = performance.now();
  return withSource(
    core,
    options,
    ({ store, warnings }) => {
      const { nodes, edges } = countGraph(store.all());
      const edgesByType = { ...edges, ...store.countEdges() };
      const sum = (counts: Record<string, number>) => Object.values(counts).reduce((a, b) => a + b, 0);
      const durationMs = Math.round(performance.now() - start);
      return {
        observations: nodes.observation,
        nodes: sum(nodes),
        edges: sum(edgesByType),
        edgesByType,
        durationMs,
        warnings,
      };
    },
    true,
  );
}
