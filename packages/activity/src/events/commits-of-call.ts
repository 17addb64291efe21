import type { Action, EventInput } from "@backtrail/schema";
import type { ToolCallPart, ToolResultPart } from "../calls/input.js";
import { endOf, scriptOf } from "../calls/shell-runs.js";
import { subjectKey } from "../git/sighting.js";
import { type CommitCall, commitCallsOf, saysNotCommitted } from "../shell/commit-calls.js";
import { commitEvent, reportedSize, reportOf, unnamedCommitEvent } from "./commit.js";

/** The type of a `git commit` whose success the transcript does not show. It counts only once the repository has it. */
export const ATTEMPTED_COMMIT = "attempted_commit";

const PIPED = /\bcommit\b[\s\S]*[^|]\|\s*(?:tail|head|grep|rg|sed|awk|cut|cat|tee)\b/;

/** One event for each commit that git reported, and one for each further `git commit` of the command. */
export function commitEvents(
  call: ToolCallPart,
  result: ToolResultPart,
  actions: readonly Action[],
): EventInput[] {
  const script = scriptOf(call);
  const unreported = commitCallsOf(script);
  const reported = actions.filter((action) => action.type === "commit");
  const made = reported.map(({ sha, subject, branch }) => {
    const named = unreported.findIndex((each) => subjectKey(each.subject ?? "") === subjectKey(subject));
    // A hook may have changed the message.
    const [own] = unreported.splice(named < 0 ? -1 : named, 1);
    // Git prints the date only of a commit that keeps an earlier one's, as after an amend.
    const date = Date.parse(/^ Date: (.+)/m.exec(reportOf(result.text, sha))?.[1] ?? "");
    return {
      ...commitEvent({ hash: sha, subject, size: reportedSize(result.text, sha) }),
      ...(branch && { git_branch: branch }),
      ...(own && rewriting(own)),
      ...(date > 0 && { authored_at: new Date(date).toISOString() }),
    };
  });
  if (unreported.length === 0) return made;

  const end = saysNotCommitted(result.text) ? "failed" : endOf(call, result);
  // Behind a pipe the exit code is the filter's.
  const isMasked = PIPED.test(script) && !/\d files? changed/.test(result.text);
  const hidden = unreported.map((each) => ({
    ...unnamedCommitEvent(each.subject),
    ...rewriting(each),
    ...((end !== "ok" || (isMasked && !each.isQuiet)) && {
      type: ATTEMPTED_COMMIT,
      is_running: end === "unknown",
    }),
  }));
  return [...made, ...hidden];
}

function rewriting({ amends, undone }: CommitCall): Partial<EventInput> {
  if (undone > 0) return { commit_action: "squash", squashed_commits: undone };
  return amends ? { commit_action: "amend" } : {};
}
