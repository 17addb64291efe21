import { type Identifier, identifiersIn, parseQuery } from "@backtrail/ranking";
import { type Selection, type Snapshot, unionOf } from "@backtrail/store";
import type { View } from "../core/workspace.js";
import type { Ranked, Ranking } from "./candidate.js";

/** Where no event tells of a commit or a pull request, this many of the places that mention it stand for it. */
const MOST_MENTIONS = 3;

/** What the ids in a query name, be they in its text or not. */
export interface Named {
  parts: number[];
  /** The ids that name something, as typed. */
  ids: string[];
}

/** Looks up the sessions, commits and pull requests that a query names. Filters play no part, so that counts agree. */
export function namedBy({ snapshot }: View, query: string): Named {
  const found = identifiersIn(query).map((identifier) => ({
    id: identifier.text,
    parts:
      identifier.type === "id" ? partsOfId(snapshot, identifier) : partsOfPullRequest(snapshot, identifier),
  }));
  return {
    parts: [...new Set(found.flatMap(({ parts }) => parts))],
    ids: found.flatMap(({ id, parts }) => (parts.length > 0 ? id : [])),
  };
}

function partsOfId(snapshot: Snapshot, { text: id, mayBeCommit }: Identifier & { type: "id" }): number[] {
  const { sessions, turns } = snapshot;
  const named = id.length < 8 ? [] : [...sessions.find(id), sessions.findByAgent(id) ?? []].flat();
  const openings = named.flatMap((session) => firstHit(snapshot, turns.openingParts(session.id, id)));
  if (openings.length > 0 || !mayBeCommit) return openings;
  // Git shortens a hash to seven digits or more.
  const short = id.slice(0, 7).toLowerCase();
  const made = partOfEvent(snapshot, `git-${short}`);
  return made.length > 0 ? made : mentionsOf(snapshot, `${short}*`);
}

function partsOfPullRequest(
  snapshot: Snapshot,
  { number, repository }: Identifier & { type: "pullRequest" },
): number[] {
  const phrase = `"${repository ? `${repository}/` : ""}pull/${number}"`;
  const seen = snapshot.events
    .sightings()
    .flatMap(({ eventId, sighting }) =>
      sighting.of === "pullRequest" && sighting.number === number ? partOfEvent(snapshot, eventId) : [],
    );
  const addresses = repository ? snapshot.select({}).search(parseQuery(phrase)) : undefined;
  const made = seen.filter((part) => addresses?.permits(part) ?? true);
  return made.length > 0 ? made : mentionsOf(snapshot, phrase);
}

/** The transcript's own account comes before a log's. */
function partOfEvent(snapshot: Snapshot, eventId: string): number[] {
  const { action, logged } = snapshot.timeline.find(eventId) ?? {};
  return firstHit(
    snapshot,
    [action?.result, action?.call, logged?.part].filter((part) => part !== undefined),
  );
}

function firstHit(snapshot: Snapshot, parts: readonly number[]): number[] {
  const everything = snapshot.select({});
  return parts.filter((part) => everything.describe(part)).slice(0, 1);
}

function mentionsOf(snapshot: Snapshot, words: string): number[] {
  return snapshot
    .select({})
    .search(parseQuery(words))
    .top(MOST_MENTIONS)
    .map(({ part }) => part);
}

/** Puts what was named before the matches. */
export function namedFirst(named: Named, selection: Selection, ranking: Ranking): Ranking {
  const traits = named.parts.flatMap((part) => selection.describe(part) ?? []);
  if (traits.length === 0) return ranking;
  // The margin is more than any match gains when it is read.
  const score = 2 * (ranking.top(1)[0]?.score ?? 0.5);
  const first = traits.map(
    (each): Ranked => ({
      ...each,
      score,
      explain: { named: score },
      source: ranking.byMeaning?.get(each.part) ?? "keyword",
    }),
  );
  const parts = unionOf([ranking.parts(), first.map(({ part }) => part)]);
  return {
    total: parts.length,
    parts: () => parts,
    byMeaning: ranking.byMeaning,
    top: (count) =>
      [...first, ...ranking.top(count).filter(({ part }) => !named.parts.includes(part))].slice(0, count),
  };
}
