import { localDay, oneLine } from "../../core/text/format.js";
import type { Outcome } from "./outcome-schema.js";

/** One line, such as `reverted by 1a2b3c4 on 2026-03-02: Revert "Cache prices"`. */
export function outcomeText({ status, reason, commit, by }: Outcome): string {
  if (by) {
    const verb = status === "reverted" ? "reverted by" : `${status}, by`;
    return `${verb} ${by.sha.slice(0, 7)} on ${localDay(by.timestamp)}: ${oneLine(by.subject, 80)}`;
  }
  return status === "kept" && commit ? `kept (commit ${commit.slice(0, 7)})` : `${status} (${reason})`;
}
