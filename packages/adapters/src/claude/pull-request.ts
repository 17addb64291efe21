import type { Part } from "@backtrail/schema";
import { stringOf } from "../parsing/fields.js";
import type { TranscriptRecord } from "../stream.js";

/** The part of a `pr-link` record, by which Claude Code ties a session to a pull request. */
export function pullRequestLink(record: TranscriptRecord): Part[] {
  const url = stringOf(record.prUrl);
  return url ? [{ type: "notification", text: `Linked pull request ${url}`, pullRequest: url }] : [];
}
