import type { TurnDigest } from "../digests/model.js";
import type { Step } from "../turn/steps.js";

/** The steps of sub-agents are numbered in fractions, so that they fit between two steps of their caller. */
const FRACTION = 1e-6;

/** A thread's turns, each with the edits, commands and remarks of the sub-agents that it started, in order of time. */
export function withDelegated(thread: readonly TurnDigest[], agents: readonly TurnDigest[]): TurnDigest[] {
  return thread.map((turn) => {
    const callerOf = ({ time }: TurnDigest) => thread.findLast((each) => (each.time ?? 0) <= (time ?? 0));
    const started = agents.filter((agent) => callerOf(agent) === turn);
    const own = stepsOf(turn);
    const theirs = started.flatMap(stepsOf).sort((a, b) => (a.time ?? 0) - (b.time ?? 0) || a.step - b.step);
    const placed = <Kind extends Step & { shownAt?: number }>(each: Kind): Kind => {
      const before = own.filter(({ time }) => (time ?? 0) <= (each.time ?? 0));
      const last = Math.max(0, ...before.map(({ step, shownAt = step }) => shownAt));
      const step = last + (theirs.indexOf(each) + 1) * FRACTION;
      return { ...each, step, ...(each.shownAt !== undefined && { shownAt: step }) };
    };
    return {
      ...turn,
      changes: [...turn.changes, ...started.flatMap(({ changes }) => changes.map(placed))],
      commands: [...turn.commands, ...started.flatMap(({ commands }) => commands.map(placed))],
      remarks: [...(turn.remarks ?? []), ...started.flatMap(({ remarks = [] }) => remarks.map(placed))],
    };
  });
}

function stepsOf({ changes, commands, remarks = [] }: TurnDigest): (Step & { shownAt?: number })[] {
  return [...changes, ...commands, ...remarks];
}
