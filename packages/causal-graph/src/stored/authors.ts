import { distinctBy } from "@backtrail/ranking";
import type { ListKey, StoredObservation } from "@backtrail/schema";
import { chain } from "../query/neighbors.js";
import { described, Excerpt } from "./excerpt.js";
import { type GraphSource, keyOf, type Named } from "./store.js";

/** How many of a file's latest changes are looked through. */
export const RECENT_CHANGES = 40;
const CHAIN_LENGTH = 4;
/** The most entries from one session, so that one busy session does not hide all others. */
const MOST_OF_A_SESSION = 2;

/** An observation that bears on the question, and how. */
export interface Author {
  relation: "edit" | "commit" | "read" | "mention" | "named";
  evidence: string;
  note: StoredObservation;
  /** The file that is asked about, as its project names it. */
  path?: string;
}

export const newestFirst = (a: Author, b: Author) => b.note.time - a.note.time;

/** Edits, then reads, then mentions, and of each the newest first. */
export function authorsOfFile(
  { store }: GraphSource,
  files: readonly ListKey[],
  name: string,
  limit: number,
): Author[] {
  const on = (lists: readonly ListKey[], relation: Author["relation"], verb: string) =>
    lists
      .flatMap((list) =>
        store
          .latest(list, Math.max(limit, RECENT_CHANGES))
          .map((note) => ({ note, relation, evidence: `${verb} ${list.name}`, path: list.name })),
      )
      .sort(newestFirst);
  const changes = on(
    files.map((file) => ({ ...file, kind: "changed" })),
    "edit",
    "Changed",
  );
  // A logged commit tells what changed, but only a turn tells what was asked.
  const isLogged = ({ note }: Author) => note.sha !== undefined;
  const edits = spread(
    changes.filter((change) => !isLogged(change)),
    limit,
  );
  if (edits.length >= limit) return edits;
  const mentions = store
    .lists("mentioned", [name.split("/").findLast(Boolean) ?? ""])
    .filter(({ scope }) => files.length === 0 || files.some((file) => file.scope === scope));
  return distinctAuthors([
    ...edits,
    ...changes.filter(isLogged),
    ...on(files, "read", "Read"),
    ...on(mentions, "mention", "Mentioned"),
  ]).slice(0, limit);
}

/** The first `limit`, of which a session fills more than its share only where others have no more. */
function spread(authors: readonly Author[], limit: number): Author[] {
  const counts = new Map<string, number>();
  const placed = authors.map((author) => {
    const session = author.note.sessionId ?? author.note.id;
    const count = (counts.get(session) ?? 0) + 1;
    counts.set(session, count);
    return { author, isExtra: Number(count > MOST_OF_A_SESSION) };
  });
  return placed
    .sort((a, b) => a.isExtra - b.isExtra)
    .slice(0, limit)
    .map(({ author }) => author)
    .sort(newestFirst);
}

/** The first for each observation. */
export function distinctAuthors(authors: readonly Author[]): Author[] {
  return distinctBy(authors, ({ note }) => note.id);
}

/** The turns of the session that made a commit. Those that changed files come first. */
export function authorsOfOwnCommit({ store }: GraphSource, commit: StoredObservation): Author[] {
  const causes = commit.causes ?? [];
  return store
    .find(causes.map(({ id }) => id))
    .map((note): Author => {
      const evidence = causes.find(({ id }) => id === note.id)?.evidence ?? "";
      return { note, relation: note.filesModified?.length ? "edit" : "commit", evidence };
    })
    .sort((a, b) => Number(a.relation !== "edit") - Number(b.relation !== "edit") || newestFirst(a, b));
}

/** The observations that were named, or those in which a named session changed or decided something. */
export function authorsOfRef({ store }: GraphSource, named: Named): Author[] {
  if ("notes" in named) return named.notes.map((note) => ({ note, relation: "named", evidence: "" }));
  return named.session
    .flatMap((list) => store.latest(list, Infinity))
    .filter(({ filesModified, type }) => filesModified?.length || type === "decision")
    .map((note) => ({ note, relation: note.filesModified?.length ? "edit" : "named", evidence: "" }));
}

export const COMMIT_HASH = /^[\da-f]{7,64}$/i;

/** The commits that a hash of any length can mean. */
export function commitsOf({ store }: GraphSource, hash: string): StoredObservation[] {
  const wanted = hash.toLowerCase();
  if (!COMMIT_HASH.test(wanted)) return [];
  return store.commits(wanted).filter(({ sha = "" }) => sha.startsWith(wanted) || wanted.startsWith(sha));
}

/** The commits that were made of an observation, and besides those, what led to it and what came of it. */
export function chainsOf(source: GraphSource, note: StoredObservation) {
  const excerpt = new Excerpt(source, [note]);
  excerpt.followChain(note, "causes", CHAIN_LENGTH);
  excerpt.followChain(note, "effects", CHAIN_LENGTH);
  const graph = excerpt.graph();
  const isOwnCommit = (other: StoredObservation) =>
    other.sha !== undefined && Boolean(other.causes?.some(({ id }) => id === note.id));
  const commits = [note, ...graph.outNeighbors(keyOf(note)).flatMap((key) => excerpt.note(key) ?? [])].filter(
    (each) => (each === note ? each.sha !== undefined : isOwnCommit(each)),
  );
  const steps = (direction: "causes" | "effects") =>
    chain(
      graph,
      [keyOf(note)],
      direction,
      CHAIN_LENGTH + (direction === "effects" ? commits.length : 0),
    ).flatMap(({ node, edge }) => {
      const step = excerpt.note(node.key);
      return commits.includes(step)
        ? []
        : described(source, [step]).map((observation) => ({ observation, edge }));
    });

  return { commits, before: steps("causes"), after: steps("effects") };
}
