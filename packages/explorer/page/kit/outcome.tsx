import type { Outcome } from "@backtrail/memory";
import { parseCommitSummary } from "@backtrail/schema";
import { day } from "./format";
import { Badge } from "./labels";

const TONES = { kept: "good", reverted: "bad", "changed since": "warn", unknown: undefined } as const;

export const shortHash = (sha: string) => sha.slice(0, 7);

/** A commit event's summary without the tag before it and the files after it. */
export function commitLine(summary: string): string {
  const { hash, subject } = parseCommitSummary(summary);
  return `Commit${hash && ` ${hash}`}${subject && `: ${subject}`}`;
}

export function OutcomeBadge({ status, reason }: Outcome) {
  return (
    <span title={reason}>
      <Badge tone={TONES[status]}>{status === "unknown" ? "outcome unknown" : status}</Badge>
    </span>
  );
}

/** Whether work held in git, with the commit that undid it or else the reason. */
export function OutcomeLine(outcome: Outcome) {
  const { by, reason } = outcome;
  return (
    <>
      <OutcomeBadge {...outcome} />{" "}
      {by ? `by ${shortHash(by.sha)} on ${day(by.timestamp)}: ${by.subject}` : reason}
    </>
  );
}
