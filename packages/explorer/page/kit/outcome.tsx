import type { Outcome } from "@backtrail/memory";
import { day } from "./format";
import { Badge } from "./labels";

const TONES = { kept: "good", reverted: "bad", "changed since": "warn", unknown: undefined } as const;

export const shortHash = (sha: string) => sha.slice(0, 7);

/** A commit event's summary without the tag before it and the files after it. */
export const commitLine = (summary: string) => summary.replace(/^\[\w+\] (?=Commit)| \| files: .*/gs, "");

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
