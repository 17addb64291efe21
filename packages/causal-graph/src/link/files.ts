import { type Edge, nodeKey, type Observation, refOf } from "../model.js";
import { DAY, edgeBetween, endOf, firstFew, isSameSession } from "./edge.js";
import type { Analyzed, Lookback } from "./lookback.js";
import { commonSubject } from "./subject.js";

/** Instructions, manifests, logs and scratch files, which work of every kind reads or changes. */
const COMMON_FILE =
  /^(?:\/private)?\/tmp\/[^/]+$|(?:^|\/)\.(?:agents|claude|codex|cursor|gemini)\/(?!plans\/|worktrees\/)|(?:^|\/)(?:(?:README|CLAUDE|AGENTS|GEMINI|CONTRIBUTING|CHANGELOG|MEMORY|SKILL|TODO)(?:\.\w+)?|package(?:-lock)?\.json|(?:Cargo|pyproject)\.toml|go\.(?:mod|sum)|[^/]+[.-]lock(?:\.yaml)?)$/;
/** A file is common too when its last eight uses come from this many sessions. */
const CROWD = 6;

function isCommon(path: string, lookback: Lookback): boolean {
  if (COMMON_FILE.test(path)) return true;
  const users = lookback.latest("touched", path).flatMap(({ observation }) => observation.sessionId ?? []);
  return new Set(users).size >= CROWD;
}

/** An agent opens many files on its way, so a read shows a dependency only where the work is related. */
function buildsOn(reader: Analyzed, modifier: Analyzed, path: string, lookback: Lookback): boolean {
  if (COMMON_FILE.test(path)) return false;
  const { observation } = reader;
  if (!observation.isGuessed) return !isCommon(path, lookback);
  if (!isSameSession(observation, modifier.observation))
    return commonSubject(reader, modifier, isCommon(path, lookback) ? 3 : 2) !== undefined;
  return Boolean(observation.filesModified?.includes(path) || commonSubject(reader, modifier, 1));
}

/** A read depends on the latest change of the file, and on no change if it is not known which came first. */
export function dependsOn(entry: Analyzed, lookback: Lookback): Edge[] {
  const { observation } = entry;
  const byModifier = new Map<string, { modifier: Observation; paths: string[] }>();
  for (const path of new Set(observation.filesRead)) {
    const [change] = lookback.latest("changed", path);
    if (!change) continue;
    const modifier = change.observation;
    if (modifier.time === observation.time || endOf(modifier) > observation.time) continue;
    if (!buildsOn(entry, change, path, lookback)) continue;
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
export function continues(entry: Analyzed, lookback: Lookback): Edge[] {
  const { observation, files } = entry;
  const { sessionId, filesModified = [] } = observation;
  if (sessionId === undefined) return [];
  const opening = lookback.latest("opening", sessionId)[0]?.observation;
  if (!opening) lookback.reserve("opening", sessionId);
  const start = (opening ?? observation).time;
  const changed = new Set(filesModified);
  const seen = new Set<string>();
  const edges: Edge[] = [];
  for (const path of files) {
    if (COMMON_FILE.test(path)) continue;
    for (const earlier of lookback.latest(changed.has(path) ? "touched" : "changed", path)) {
      const other = earlier.observation.sessionId;
      if (other === undefined) continue;
      const pause = start - endOf(lookback.lastOfSession(earlier));
      if (pause < 0 || pause > DAY || other === sessionId || seen.has(other)) continue;
      const least = isCommon(path, lookback) ? 3 : 2;
      const subject =
        earlier.observation.filesModified?.includes(path) && commonSubject(entry, earlier, least);
      if (observation.isGuessed && !subject) continue;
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
        evidence: {
          text: `Took up ${path} after ${duration(pause)}${observation.isGuessed ? `, on the same subject: ${subject}` : ""}`,
          ref: refOf(observation),
        },
      });
    }
  }
  return edges;
}

function duration(ms: number): string {
  const minutes = Math.round(ms / 60_000);
  return minutes < 120 ? `${minutes} min` : `${Math.round(minutes / 60)} h`;
}
