import { groupBy } from "@backtrail/ranking";
import { byTime, type Edge, type Observation, scopeOf } from "../model.js";
import { supersedes } from "./decisions.js";
import { continues, dependsOn } from "./files.js";
import { Analyzed, type ListName, Lookback, type Past } from "./lookback.js";
import { informedBy } from "./reasons.js";
import { ledTo } from "./sequence.js";

/** What linking one observation gave. */
export interface Linked {
  /** The observation, as it was given. */
  observation: Observation;
  /** The inferred edges between it, or its session, and what came before. */
  edges: Edge[];
  /** Where a {@link Past} must show it from now on. */
  lists: ListName[];
}

/**
 * Infers the five causal kinds of edge, project by project, and in each the oldest observation first.
 *
 * Every rule looks only backwards, and only at the latest few observations of a list. So no cause postdates
 * its effect, the work is linear, and linking can resume: given what came before as `pastOf`, it yields exactly
 * what one run over everything would.
 *
 * @param pastOf - What was linked before in a project, which is named by its id or else its name.
 */
export function* linkObservations(
  observations: Iterable<Observation>,
  pastOf?: (project: string) => Past,
): Generator<Linked> {
  // One project at a time, since only its lists need then be in memory.
  for (const [project, own] of groupBy(observations, scopeOf)) {
    const lookback = new Lookback(pastOf?.(project));
    for (const observation of own.sort(byTime)) yield link(new Analyzed(observation), lookback);
  }
}

function link(entry: Analyzed, lookback: Lookback): Linked {
  const { observation } = entry;
  const reads = dependsOn(entry, lookback);
  const causes = ledTo(entry, lookback);
  const linked = new Set([
    ...reads.map(({ target }) => target),
    ...causes.filter(({ confidence }) => confidence >= 0.9).map(({ source }) => source),
  ]);
  const edges = causes.concat(
    reads,
    continues(entry, lookback),
    supersedes(entry, lookback),
    informedBy(entry, lookback).filter(({ target }) => !linked.has(target)),
  );
  lookback.reserve("project");
  if (observation.sessionId !== undefined) lookback.reserve("session", observation.sessionId);
  for (const path of entry.files) lookback.reserve("touched", path);
  for (const path of new Set(observation.filesModified)) lookback.reserve("changed", path);
  return { observation, edges, lists: lookback.add(entry) };
}
