import { byTime, type Edge, grouped, type Observation, scopeOf } from "../model.js";
import { supersedes } from "./decisions.js";
import { continues, dependsOn } from "./files.js";
import { informedBy } from "./reasons.js";
import { ledTo } from "./sequence.js";
import { Entry, type Past, type Shelf, Shelves } from "./shelves.js";

/** What linking one observation gave. */
export interface Linked {
  /** The observation, as it was given. */
  observation: Observation;
  /** The inferred edges between it, or its session, and what came before. */
  edges: Edge[];
  /** Where a {@link Past} must show it from now on. */
  shelves: Shelf[];
}

/**
 * Infers the five causal kinds of edge, project by project, and in each the oldest observation first.
 *
 * Every rule looks only backwards, and only at the latest few observations of a shelf. So no cause postdates
 * its effect, the work is linear, and linking can resume: given what came before as `pastOf`, it yields exactly
 * what one run over everything would.
 *
 * @param pastOf - What was linked before in a project, which is named by its id or else its name.
 */
export function* linkObservations(
  observations: Iterable<Observation>,
  pastOf?: (project: string) => Past,
): Generator<Linked> {
  // One project at a time, since only its shelves need then be in memory.
  for (const [project, own] of grouped(observations, scopeOf)) {
    const shelves = new Shelves(pastOf?.(project));
    for (const observation of own.sort(byTime)) yield link(new Entry(observation), shelves);
  }
}

function link(entry: Entry, shelves: Shelves): Linked {
  const { observation } = entry;
  const reads = dependsOn(entry, shelves);
  const edges = ledTo(entry, shelves).concat(
    reads,
    continues(entry, shelves),
    supersedes(entry, shelves),
    informedBy(entry, shelves).filter(({ target }) => !reads.some((read) => read.target === target)),
  );
  shelves.reserve("project");
  if (observation.sessionId !== undefined) shelves.reserve("session", observation.sessionId);
  for (const path of entry.files) shelves.reserve("touched", path);
  for (const path of new Set(observation.filesModified)) shelves.reserve("changed", path);
  return { observation, edges, shelves: shelves.file(entry) };
}
