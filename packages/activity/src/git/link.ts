import type { CommitSighting, PlacedSighting, PullRequestSighting } from "./sighting.js";
import { addTo, versionsOf } from "./versions.js";

/** How an event relates to the others of its piece of work. */
export interface SightingLink {
  /** The id of the event that stands for it now: the amended, rebased or squashed commit, or the fuller report. */
  successor?: string;
  /** For a logged commit, the call that made it or an earlier version of it. */
  call?: PlacedSighting;
  /** For a merge, the id of the event that opened the pull request. */
  opening?: string;
}

/** A branch is seldom open for longer, and subjects do come back. */
const LONGEST_BRANCH_MS = 30 * 86_400_000;

/** Finds the events that tell of one piece of work. The answer does not depend on their order. */
export function linkSightings(sightings: readonly PlacedSighting[]): Map<PlacedSighting, SightingLink> {
  const sorted = sightings.toSorted((a, b) => a.time - b.time || (a.eventId < b.eventId ? -1 : 1));
  const links = new Map<PlacedSighting, SightingLink>();
  const link = (from: PlacedSighting, more: SightingLink) => links.set(from, { ...links.get(from), ...more });
  linkCommits(
    sorted.filter((each): each is Commit => each.sighting.of === "commit"),
    link,
  );
  linkPullRequests(
    sorted.filter((each): each is PullRequest => each.sighting.of === "pullRequest"),
    link,
  );
  return links;
}

type Commit = PlacedSighting<CommitSighting>;
type PullRequest = PlacedSighting<PullRequestSighting>;
type Link = (from: PlacedSighting, link: SightingLink) => void;

/** A commit with its amended and rebased versions. */
interface Work {
  all: Commit[];
  /** The fullest sighting of the last version. */
  head: Commit;
  squashedInto?: Work;
}

function linkCommits(commits: readonly Commit[], link: Link): void {
  const works = versionsOf(commits).map((versions): Work => {
    let call: Commit | undefined;
    for (const version of versions) {
      call = fullest(version.filter(({ sessionId }) => sessionId !== null)) ?? call;
      for (const each of version) if (each.sessionId === null && call) link(each, { call });
    }
    return { all: versions.flat(), head: fullest(versions.at(-1) ?? []) as Commit };
  });
  findSquashes(works);
  for (const work of works) {
    const successor = lastOf(work).head.eventId;
    for (const each of work.all) if (each.eventId !== successor) link(each, { successor });
  }
}

function fullest(seen: readonly Commit[]): Commit | undefined {
  return (
    seen.find(({ sessionId }) => sessionId === null) ?? seen.find(({ sighting }) => sighting.hash) ?? seen[0]
  );
}

const lastOf = (work: Work): Work => (work.squashedInto ? lastOf(work.squashedInto) : work);
const madeAt = ({ head }: Work) => head.sighting.committedAt ?? head.time;

/** @param works - Oldest first. */
function findSquashes(works: readonly Work[]): void {
  const bySubject = new Map<string, Work[]>();
  for (const work of works)
    for (const key of new Set(work.all.map(({ project, sighting }) => `${project} ${sighting.subject}`)))
      addTo(bySubject, key, work);
  const squash = (part: Work | undefined, into: Work | undefined) => {
    if (part && into && !part.squashedInto && lastOf(into) !== part) part.squashedInto = into;
  };

  const bySession = new Map<string, Work[]>();
  for (const work of works) {
    const { project, time, sighting } = work.head;
    const { squashes = [], pullRequest, isSquash, fixes } = sighting;
    const latest = (subject: number, fits: (other: Work) => boolean) =>
      bySubject
        .get(`${project} ${subject}`)
        ?.findLast((other) => other !== work && !other.squashedInto && fits(other));
    // A rebase dates a squash by its first commit, so the paragraphs of any other commit name no earlier work.
    const start = isSquash ? madeAt(work) - LONGEST_BRANCH_MS : time;
    for (const [at, subject] of squashes.entries()) {
      // A pull request's title is often one of the listed subjects too.
      if (pullRequest && at === 0 && squashes.includes(subject, 1)) continue;
      squash(
        latest(subject, ({ head }) => head.time >= start && head.time <= madeAt(work)),
        work,
      );
    }
    // A fixup has been folded in once the commit that it names was made anew.
    if (fixes)
      squash(
        work,
        latest(fixes, (other) => other.head.time <= time && madeAt(other) > madeAt(work)),
      );

    const call = work.all.find(({ sessionId }) => sessionId !== null);
    if (!call?.sessionId) continue;
    const { undone } = call.sighting;
    const earlier = undone
      ? (bySession.get(call.sessionId) ?? []).filter((each) => !each.squashedInto).slice(-undone)
      : [];
    for (const part of earlier) squash(part, work);
    addTo(bySession, call.sessionId, work);
  }
}

/** A pull request is opened once and merged once, however many calls, links and hooks tell of it. */
function linkPullRequests(all: readonly PullRequest[], link: Link): void {
  const firsts = new Map<string, PullRequest>();
  const keep = (key: string, each: PullRequest) => {
    const first = firsts.get(key);
    if (!first) firsts.set(key, each);
    else if (first.eventId !== each.eventId) link(each, { successor: first.eventId });
  };
  const withAction = (action: string) => all.filter(({ sighting }) => sighting.action === action);
  for (const each of [...withAction("opened"), ...withAction("linked")])
    keep(`${each.sighting.url ?? each.eventId}`, each);
  const openings = [...firsts.values()];
  for (const merge of withAction("merged")) {
    const { url, number } = merge.sighting;
    // `gh pr merge` alone means the current branch, which is taken to be that of the session's last pull request.
    const isMeant = ({ project, sessionId, time, sighting }: PullRequest) =>
      number === undefined
        ? sessionId !== null && sessionId === merge.sessionId && time <= merge.time
        : project === merge.project && sighting.number === number;
    const opening = url === undefined ? openings.findLast(isMeant) : firsts.get(`${url}`);
    if (opening) link(merge, { opening: opening.eventId });
    keep(
      `merged ${url ?? opening?.sighting.url ?? (number ? `${merge.project} ${number}` : merge.eventId)}`,
      merge,
    );
  }
}
