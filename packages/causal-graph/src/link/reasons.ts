import { countShared } from "@backtrail/ranking";
import type { Edge } from "../model.js";
import type { Clause } from "./cues.js";
import { DAY, edgeBetween, endOf, isSameSession } from "./edge.js";
import type { Analyzed, Lookback } from "./lookback.js";
import { isSubject } from "./subject.js";

function sharedWith({ heading, observation }: Analyzed, { keywords }: Clause): number {
  if (!observation.isGuessed) return countShared(heading, keywords);
  return [...keywords.keys()].filter((stem) => heading.has(stem) && isSubject(stem)).length;
}

/** Links an observation to the reasons that it states, and to earlier ones that state it as their effect. */
export function informedBy(entry: Analyzed, lookback: Lookback): Edge[] {
  const { observation } = entry;
  const isNear = ({ observation: earlier }: Analyzed) =>
    isSameSession(earlier, observation) || observation.time - endOf(earlier) <= DAY;
  const edges = new Map<string, Edge>();
  function link(reason: Analyzed, { sentence }: Clause, witness: Analyzed, weight: number): void {
    // A guessed title meets two words of a clause by chance.
    const least = reason.observation.isGuessed ? 3 : 2;
    if (weight < least || weight <= (edges.get(reason.observation.id)?.weight ?? 0)) return;
    const grounds = {
      text: sentence,
      witness: witness.observation,
      weight,
      confidence: weight > 2 ? 0.9 : 0.7,
    };
    edges.set(reason.observation.id, edgeBetween(observation, "informed_by", reason.observation, grounds));
  }

  for (const clause of entry.clauses.filter(({ isEffect }) => !isEffect)) {
    const own = observation.sessionId === undefined ? [] : lookback.latest("session", observation.sessionId);
    let best = { reason: entry, weight: 0 };
    // Of equal matches, the latest in its own session wins.
    for (const reason of [...lookback.latest("project").filter(isNear), ...own]) {
      const weight = sharedWith(reason, clause);
      if (weight >= best.weight) best = { reason, weight };
    }
    link(best.reason, clause, entry, best.weight);
  }
  for (const cause of lookback.latest("effects").filter(isNear)) {
    for (const clause of cause.clauses.filter(({ isEffect }) => isEffect))
      link(cause, clause, cause, sharedWith(entry, clause));
  }
  // In a reply or a commit, "which caused" tells of the fault that was just mended, and not of later work.
  if (!observation.isGuessed && entry.clauses.some(({ isEffect }) => isEffect)) lookback.reserve("effects");
  return [...edges.values()];
}
