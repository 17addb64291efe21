import type { Database } from "../sqlite/database.js";
import { compareText, loadMember, type Member } from "./member.js";

/** The sessions that are connected to this one by named parents or shared prompts, ancestors first. */
export function loadFamily(database: Database, session: number): Member[] {
  const members = new Map<number, Member>();
  const waiting = [session];
  for (let id = waiting.pop(); id !== undefined; id = waiting.pop()) {
    if (members.has(id)) continue;
    const member = loadMember(database, id);
    members.set(id, member);
    waiting.push(...relativesOf(database, member));
  }
  return members.size === 1 ? [...members.values()] : inOrderOfDescent(database, [...members.values()]);
}

export function relativesOf(
  database: Database,
  member: Pick<Member, "id" | "sessionId" | "namedParent">,
): number[] {
  return database.column<number>(
    `SELECT id AS value FROM sessions WHERE sessionId = ?3 OR namedParent IN (?2, ?3)
     UNION SELECT other.session FROM promptKeys mine JOIN promptKeys other USING (key) WHERE mine.session = ?1`,
    member.id,
    member.sessionId,
    member.namedParent,
  );
}

/**
 * A named parent always comes first. Otherwise the older file does, and of two that start alike, the one that
 * went its own way first (or never did). Nothing here depends on the order in which files were read.
 */
function inOrderOfDescent(database: Database, members: Member[]): Member[] {
  const promptTimes = (member: Member) =>
    database.column<number>(
      "SELECT DISTINCT coalesce(time, 0) AS value FROM promptKeys WHERE session = ? ORDER BY 1",
      member.id,
    );
  const byAge = members
    .map((member) => ({ member, begun: member.facts.createdAt ?? 0, prompts: promptTimes(member) }))
    .sort(
      (a, b) =>
        Number(a.member.namedParent !== null) - Number(b.member.namedParent !== null) ||
        a.begun - b.begun ||
        compareTimes(a.prompts, b.prompts) ||
        compareText(a.member.sessionId, b.member.sessionId),
    )
    .map(({ member }) => member);

  const ordered: Member[] = [];
  const seen = new Set<Member>();
  const place = (member: Member | undefined): void => {
    if (!member || seen.has(member)) return;
    seen.add(member);
    place(members.find((other) => other.sessionId === member.namedParent));
    ordered.push(member);
  };
  byAge.forEach(place);
  return ordered;
}

/** By the first time that differs. A list comes before those that go on from it. */
function compareTimes(a: number[], b: number[]): number {
  const at = a.findIndex((time, i) => time !== b[i]);
  return at < 0 ? a.length - b.length : (a[at] ?? 0) - (b[at] ?? -Infinity);
}
