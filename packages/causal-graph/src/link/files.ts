import { type Edge, nodeKey, type Observation, refOf } from "../model.js";
import { DAY, edgeBetween, endOf, firstFew } from "./edge.js";
import type { Analyzed, Lookback } from "./lookback.js";

/** A read depends on the latest change of the file, and on no change if it is not known which came first. */
export function dependsOn({ observation }: Analyzed, lookback: Lookback): Edge[] {
  const byModifier = new Map<string, { modifier: Observation; paths: string[] }>();
  for (const path of new Set(observation.filesRead)) {
    const modifier = lookback.latest("changed", path)[0]?.observation;
    if (!modifier || modifier.time === observation.time || endOf(modifier) > observation.time) continue;
    const known = byModifier.get(modifier.id);
    if (known) known.paths.push(path);
    else byModifier.set(modifier.id, { modifier, paths: [path] });
  }
  return [...byModifier.values()].map(({ modifier, paths }) =>
    edgeBetween(observation, "depends_on", modifier, {
      text: `Read ${firstFew(paths)}, last changed there`,
      witness: observation,
      // The longer ago, the likelier a change that no observation saw.
      confidence: observation.time - endOf(modifier) <= 7 * DAY ? 0.8 : 0.6,
    }),
  );
}

/** A session continues one that had ended at most a day before it began, if they share a file that one changed. */
export function continues({ observation, files }: Analyzed, lookback: Lookback): Edge[] {
  const { sessionId, filesModified = [] } = observation;
  if (sessionId === undefined) return [];
  const opening = lookback.latest("opening", sessionId)[0]?.observation;
  if (!opening) lookback.reserve("opening", sessionId);
  const start = (opening ?? observation).time;
  const changed = new Set(filesModified);
  const seen = new Set<string>();
  const edges: Edge[] = [];
  for (const path of files) {
    for (const earlier of lookback.latest(changed.has(path) ? "touched" : "changed", path)) {
      const other = earlier.observation.sessionId;
      if (other === undefined) continue;
      const pause = start - endOf(lookback.lastOfSession(earlier));
      if (pause < 0 || pause > DAY || other === sessionId || seen.has(other)) continue;
      seen.add(other);
      const pair = `${sessionId} ${other}`;
      if (lookback.latest("continued", pair).length > 0) continue;
      lookback.reserve("continued", pair);
      edges.push({
        type: "continues",
        source: nodeKey.session(sessionId),
        target: nodeKey.session(other),
        weight: 1,
        confidence: 0.7,
        evidence: { text: `Took up ${path} after ${duration(pause)}`, ref: refOf(observation) },
      });
    }
  }
  return edges;
}

function duration(ms: number): string {
  const minutes = Math.round(ms / 60_000);
  return minutes < 120 ? `${minutes} min` : `${Math.round(minutes / 60)} h`;
}
