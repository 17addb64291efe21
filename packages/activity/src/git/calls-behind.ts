import { linkSightings } from "./link.js";
import type { PatchedCommit } from "./patches.js";
import { type PlacedSighting, sightingOf } from "./sighting.js";

/**
 * The calls that made a commit of git's log, or the commits that were amended, rebased or squashed into it, newest first.
 * For a squash merge that lists none of them, it is the call that opened its pull request.
 *
 * @param calls - What the transcripts say of commits and pull requests.
 */
export function callsBehind(
  { sha, subject, message, authoredAt, time }: Omit<PatchedCommit, "files">,
  project: string,
  calls: readonly PlacedSighting[],
): PlacedSighting[] {
  const sighting = sightingOf({
    type: "git_commit",
    commit_hash: sha,
    title: subject,
    body: message.slice(subject.length).trim(),
    authored_at: new Date(authoredAt).toISOString(),
    committed_at: new Date(time).toISOString(),
  });
  if (sighting?.of !== "commit") return [];
  const commit = { eventId: sha, project, sessionId: null, time: authoredAt, sighting };
  const links = linkSightings([...calls, commit]);
  const { successor, call } = links.get(commit) ?? {};
  // Later work may have replaced this commit in turn.
  if (successor && call) return [call];
  const made = calls.filter((each) => links.get(each)?.successor === sha);
  if (made.length > 0) return made.sort((a, b) => b.time - a.time);
  return calls.filter(
    ({ project: other, sighting: each }) =>
      other === project &&
      each.of === "pullRequest" &&
      each.action !== "merged" &&
      each.number &&
      each.number === sighting.pullRequest,
  );
}
