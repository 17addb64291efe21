import { type PullRequest, pullRequestEvent } from "@backtrail/activity";
import type { View } from "../../core/workspace.js";
import type { TimelineEvent } from "./schemas.js";

const stringOf = (value: unknown) => (typeof value === "string" ? value : undefined);

/**
 * What a commit or a pull request gains from the other events of its piece of work.
 *
 * @param read - Gives an event by its id, as it stands alone.
 */
export function fieldsFromRelatives(
  { snapshot }: View,
  event: TimelineEvent,
  read: (eventId: string) => TimelineEvent | undefined,
): Partial<TimelineEvent> {
  const { successor, opening, predecessors } = snapshot.events.linksOf(event.event_id);
  if (event.type === "pull_request") {
    const fuller = read(opening ?? successor ?? "");
    const number = Number(event.pr_number ?? fuller?.pr_number) || undefined;
    const isOnGitHub = number && event.project_id?.startsWith("github.com/");
    const { summary, ...fields } = pullRequestEvent({
      action: (event.pr_action ?? "opened") as PullRequest["action"],
      number,
      url:
        stringOf(event.url ?? fuller?.url) ??
        (isOnGitHub ? `https://${event.project_id}/pull/${number}` : undefined),
      title: stringOf(event.title ?? fuller?.title),
    });
    // An event that another program logged keeps its own words.
    return event.pr_action ? { ...fields, summary } : {};
  }
  const hashOf = (id: string) => /^git-([\da-f]{7})/.exec(id)?.[1];
  const replaces = predecessors.flatMap((id) => hashOf(id) ?? []);
  // A squash is made outside any session, and an amend often repeats no message.
  const lacks = !event.session_id || !event.title;
  const earlier = lacks ? predecessors.flatMap((id) => read(id) ?? []) : [];
  const last = earlier
    .sort((a, b) => ((a.timestamp ?? "") < (b.timestamp ?? "") ? -1 : 1))
    .findLast((each) => each.session_id);
  return {
    ...(replaces.length > 0 && { replaces }),
    ...(successor && hashOf(successor) && { replaced_by: hashOf(successor) }),
    ...(last && !event.session_id && { session_id: last.session_id, provider: last.provider, ref: last.ref }),
    ...(last?.title !== undefined &&
      event.summary === "Commit" && { title: last.title, summary: `Amended: ${last.title}` }),
  };
}
