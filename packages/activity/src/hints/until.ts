import type { TurnDigest } from "../digests/model.js";
import type { FailureHistory } from "../failures/search.js";
import type { Step } from "../turn/steps.js";

/** A rewind is looked for within so many turns after one that it left behind. */
const TURNS_TO_REWIND = 100;

/** History as it stood at a time: without later turns and steps, and with the turns that were rewound only later. */
export function failuresUntil<Filter>(history: FailureHistory<Filter>, time: number): FailureHistory<Filter> {
  const isPast = (step: Pick<Step, "time">) => (step.time ?? 0) < time;
  const wasRewound = ({ sessionId, agentId, turn }: TurnDigest) => {
    const next = history.turnsFrom(sessionId, agentId, turn, TURNS_TO_REWIND).find((each) => !each.abandoned);
    return !next || isPast(next);
  };
  const asItWas = (turn: TurnDigest): TurnDigest => ({
    ...turn,
    abandoned: turn.abandoned && wasRewound(turn),
    changes: turn.changes.filter(isPast),
    commands: turn.commands.filter(isPast),
    commits: turn.commits.filter(isPast),
    remarks: turn.remarks?.filter(isPast),
  });
  return {
    signaturesAround: (text, limit) => history.signaturesAround(text, limit),
    repeatedFailures: (filter, limit) => history.repeatedFailures(filter, limit),
    failuresWith: (signature, filter) =>
      history.failuresWith(signature, filter).filter(([, at]) => isPast({ time: at })),
    digest: (id) => history.digest(id),
    turnsFrom: (...place) =>
      history
        .turnsFrom(...place)
        .filter(isPast)
        .map(asItWas),
    agentTurns: (sessionId, from, to) => history.agentTurns(sessionId, from, to).filter(isPast).map(asItWas),
    turnsAfter: (digest, count) => history.turnsAfter(digest, count).filter(isPast).map(asItWas),
  };
}
