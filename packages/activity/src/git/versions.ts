import type { CommitSighting, PlacedSighting } from "./sighting.js";

type Commit = PlacedSighting<CommitSighting>;

/** The sightings of one commit object. */
interface Version {
  seen: Commit[];
  /** When it was made. */
  time: number;
  project: string;
  hash?: string;
  parent?: string;
  subject?: number;
  authoredAt?: number;
  /** The call that made it, where its result shows success. */
  call?: Commit;
  /** All the versions of its piece of work. They share this list. */
  work: Version[];
}

/** A client dates a result when it has it, git to the second, and a container's clock can be a little off. */
const TIGHT_MS = 2000;
const LOOSE_MS = 120_000;
/** How long a commit may take whose call returned while it ran, as when its hooks run the tests. */
const RUNNING_MS = 30 * 60_000;

export function addTo<Key, Item>(groups: Map<Key, Item[]>, key: Key, item: Item): void {
  const group = groups.get(key);
  if (group) group.push(item);
  else groups.set(key, [item]);
}

/**
 * Groups commits into pieces of work. Each is a list of versions, oldest first, and each version a list of sightings.
 * A doubtful call that nothing confirms is in none.
 *
 * @param commits - Oldest first.
 */
export function versionsOf(commits: readonly Commit[]): Commit[][][] {
  const versions = byHash(commits);
  const unnamed = commits.filter(({ sighting }) => !sighting.hash);
  const bySubject = new Map<number | undefined, Version[]>();
  for (const version of versions) addTo(bySubject, version.subject, version);

  // The surer calls choose first, and those that can go only by the time last.
  const sure = unnamed.filter(({ sighting }) => !sighting.doubt);
  const named = [...sure, ...unnamed.filter(({ sighting }) => sighting.doubt)].filter(
    ({ sighting }) => sighting.subject,
  );
  const placed = new Set<Commit>();
  const place = (call: Commit, candidates: readonly Version[], slack: number) => {
    const version = placed.has(call) ? undefined : madeBy(call, candidates, slack);
    if (!version) return;
    placed.add(call);
    version.seen.push(call);
    if (!call.sighting.doubt) version.call = call;
  };
  for (const call of named) place(call, bySubject.get(call.sighting.subject) ?? [], TIGHT_MS);
  for (const call of sure)
    if (call.sighting.subject) place(call, bySubject.get(call.sighting.subject) ?? [], LOOSE_MS);
  // A file or a hook may have given the message.
  for (const call of sure)
    if (!placed.has(call))
      place(
        call,
        versions.filter(({ project }) => project === call.project),
        TIGHT_MS,
      );
  for (const call of sure) if (!placed.has(call)) versions.push(versionOf([call]));

  versions.sort((a, b) => a.time - b.time);
  joinByAuthorDate(versions);
  joinByCall(versions, bySubject);
  return [...new Set(versions.map(({ work }) => work))].map((work) =>
    work.sort((a, b) => a.time - b.time || Number(isAmend(a)) - Number(isAmend(b))).map(({ seen }) => seen),
  );
}

const isAmend = ({ seen }: Version) => seen.some(({ sighting }) => sighting.amends);

function byHash(commits: readonly Commit[]): Version[] {
  const groups = new Map<string, Commit[]>();
  // Seven digits can name two commits.
  for (const each of commits)
    if (each.sighting.hash) addTo(groups, `${each.sighting.hash} ${each.sighting.subject}`, each);
  return [...groups.values()].map(versionOf);
}

function versionOf(seen: Commit[]): Version {
  const known = <Field extends keyof CommitSighting>(field: Field) =>
    seen.find(({ sighting }) => sighting[field] !== undefined)?.sighting[field];
  const call = seen.find(({ sessionId }) => sessionId !== null);
  const { time, project } = seen.find(({ sessionId }) => sessionId === null) ?? (call as Commit);
  const version: Version = {
    seen,
    time: known("committedAt") ?? call?.time ?? time,
    project,
    hash: known("hash"),
    parent: known("parent"),
    subject: known("subject"),
    authoredAt: known("authoredAt"),
    call,
    work: [],
  };
  version.work.push(version);
  return version;
}

/** How far a time lies outside a call. */
function distance({ time: end, sighting: { calledAt = end, doubt } }: Commit, time: number): number {
  return Math.max(calledAt - time, time - end - (doubt === "running" ? RUNNING_MS : 0), 0);
}

/** The commit that was made while a call ran. One that another call is known to have made explains only a doubtful call. */
function madeBy(call: Commit, candidates: readonly Version[], slack: number): Version | undefined {
  // An amend keeps the author's date, and a later rebase changes the other.
  const timeOf = ({ time, authoredAt }: Version) => (call.sighting.amends ? time : (authoredAt ?? time));
  const cost = (version: Version) =>
    Math.abs(timeOf(version) - call.time) + (version.project === call.project ? 0 : RUNNING_MS);
  return candidates
    .filter((version) => (!version.call || call.sighting.doubt) && distance(call, timeOf(version)) <= slack)
    .sort((a, b) => cost(a) - cost(b) || a.time - b.time)[0];
}

function join(a: Version, b: Version): void {
  if (a.work === b.work) return;
  for (const version of b.work) {
    a.work.push(version);
    version.work = a.work;
  }
}

/** An amend and a rebase keep the author's date, and either the subject or the parent. */
function joinByAuthorDate(versions: readonly Version[]): void {
  const groups = new Map<string, Version[]>();
  for (const each of versions) if (each.authoredAt) addTo(groups, `${each.project} ${each.authoredAt}`, each);
  for (const group of groups.values()) {
    const hashes = new Set(group.map(({ hash }) => hash));
    // A script can make a row of commits within one second, and give them one subject too.
    const isInRow = (each: Version) => each.parent !== undefined && hashes.has(each.parent);
    for (const [at, later] of group.entries()) {
      const earlier = group.slice(0, at).findLast((each) => {
        if (each.subject === later.subject) return !isInRow(each) && !isInRow(later);
        if (each.parent !== undefined && each.parent === later.parent) return each.time < later.time;
        return isAmend(later);
      });
      if (earlier) join(earlier, later);
    }
  }
}

/** A transcript gives no author's date for a new commit, but that date lies within its call. */
function joinByCall(
  versions: readonly Version[],
  bySubject: ReadonlyMap<number | undefined, Version[]>,
): void {
  const isOriginal = (version: Version) => version.call !== undefined && !isAmend(version);
  for (const version of versions) {
    const { call, authoredAt, subject } = version;
    if (!call || authoredAt || isAmend(version)) continue;
    const rewritten = (bySubject.get(subject) ?? []).filter(
      (each) => each.authoredAt && !each.work.some(isOriginal),
    );
    const nearest = rewritten
      .filter((each) => distance(call, each.authoredAt ?? 0) <= (each.time > call.time ? LOOSE_MS : TIGHT_MS))
      .sort((a, b) => distance(call, a.authoredAt ?? 0) - distance(call, b.authoredAt ?? 0))[0];
    if (nearest && (distance(call, nearest.authoredAt ?? 0) <= TIGHT_MS || nearest.parent !== version.hash))
      join(version, nearest);
  }

  const earlier = new Map<string, Version[]>();
  for (const version of versions) {
    const { call, authoredAt, subject } = version;
    if (!call) continue;
    const before = earlier.get(call.project) ?? [];
    addTo(earlier, call.project, version);
    // Git prints a date only for a commit that rewrites another, so this knows an amend whose call was not seen.
    const rewrites = isAmend(version) || call.sighting.authoredAt !== undefined;
    if (!rewrites || version.work.some((each) => each.time < version.time)) continue;
    const amended = before.findLast((each) => {
      if (each === version || !each.call) return false;
      if (authoredAt && distance(each.call, authoredAt) <= TIGHT_MS) return true;
      if (each.call.sessionId !== call.sessionId || !isAmend(version)) return false;
      return !authoredAt || (each.subject === subject && !each.authoredAt);
    });
    if (amended) join(amended, version);
  }
}
