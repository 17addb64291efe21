import * as stored from "@backtrail/causal-graph/stored";
import { usageError } from "@backtrail/schema/options";
import type { Core } from "../../core/core.js";
import { checkFilters, clockFor, projectFilter } from "../../core/options/filters.js";
import { listOf } from "../../core/options/values.js";
import { withExactEvidence } from "./evidence.js";
import {
  type GraphFileOptions,
  type GraphNeighborsOptions,
  type GraphOptions,
  type GraphPlaybookOptions,
  type GraphSearchOptions,
  type GraphTimelineOptions,
  graphFileOptions,
  graphNeighborsOptions,
  graphSearchOptions,
  graphTimelineOptions,
} from "./options.js";
import type { GraphRebuildResult } from "./schemas.js";
import { withSource } from "./source.js";
import { findFiles, findNamed } from "./targets.js";

export function graphSearch(core: Core, query: string | undefined, options: GraphSearchOptions) {
  const { settings } = core.workspace;
  const {
    limit = graphSearchOptions.limit.default,
    maxSessions = graphSearchOptions.maxSessions.default,
    format,
  } = options;
  const filter = { ...checkFilters(settings, options), now: Number(clockFor(settings, options).now) };
  return withSource(core, options, (source) =>
    stored.graphSearch(source, query ?? "", {
      ...filter,
      also: listOf(options.also),
      limit,
      maxSessions,
      format,
    }),
  );
}

export function graphNeighbors(core: Core, given: string, options: GraphNeighborsOptions) {
  const target = given.trim();
  const { maxResults: limit = graphNeighborsOptions.maxResults.default, format } = options;
  return withSource(core, options, (source) => {
    const center = findNamed(source, target) ?? { files: findFiles(source, target, options, "here") };
    const found = stored.graphNeighbors(source, target, center, { limit, format });
    return { ...found, edges: found.edges.map((edge) => withExactEvidence(source, edge)) };
  });
}

export function graphTimeline(core: Core, given: string | undefined, options: GraphTimelineOptions) {
  const project = given?.trim();
  if (!project) throw usageError("Name a project. `backtrail stats` lists them.");
  const { maxSessions = graphTimelineOptions.maxSessions.default, format } = options;
  const filter = checkFilters(core.workspace.settings, { ...options, project });
  return withSource(core, options, (source) =>
    stored.graphTimeline(source, project, { ...filter, maxSessions, format }),
  );
}

export function graphFile(core: Core, given: string, options: GraphFileOptions) {
  const path = given.trim();
  const { limit = graphFileOptions.limit.default, format } = options;
  return withSource(core, options, (source) =>
    stored.graphFile(source, path, findFiles(source, path, options, "everywhere"), { limit, format }),
  );
}

export function graphPlaybook(core: Core, id: string, options: GraphPlaybookOptions) {
  const filter = projectFilter(core.workspace.settings, options);
  return withSource(core, options, (source) =>
    stored.graphPlaybook(source, id.trim(), { ...options, ...filter }),
  );
}

export function graphRebuild(core: Core, options: GraphOptions): Promise<GraphRebuildResult> {
  const start = performance.now();
  return withSource(
    core,
    options,
    ({ store, warnings }) => ({
      ...stored.graphSize(store),
      durationMs: Math.round(performance.now() - start),
      warnings,
    }),
    true,
  );
}
