import { CLOCK_SLACK_MS, callsBehind, type FoundCommit, isDistinctive } from "@backtrail/activity";
import { type Author, authorsOfOwnCommit, commitsOf, distinctAuthors } from "@backtrail/causal-graph/stored";
import { countShared, groupBy, keywordsOf } from "@backtrail/ranking";
import type { StoredObservation } from "@backtrail/schema";
import { projectOf } from "@backtrail/schema/log";
import { counted } from "../../../core/text/format.js";
import { readEvent } from "../../../read/events/read-event.js";
import type { OpenedGraph } from "../source.js";
import { findNamed } from "../targets.js";
import { editsOf } from "./edits.js";
import { commitOf, type Question } from "./question.js";

const MOST_FILES = 40;
const MOST_CALLS = 20;
/** How long before a commit, and through how many observations, the request for it is looked for. */
const REQUEST_MS = 6 * 3_600_000;
const REQUEST_LOOKBACK = 40;

/** @param known - Its observation, if the target itself named one. */
export function aboutCommit(known: StoredObservation | undefined, found: FoundCommit | null): Question {
  const told = known ? commitOf({ sha: known.sha ?? "", subject: known.title, time: known.time }) : null;
  return {
    kind: "commit",
    line: null,
    commit: found ? commitOf(found) : told,
    judged: found?.files.size ? found : undefined,
    answer(source) {
      const note = known ?? (found ? commitsOf(source, found.sha)[0] : undefined);
      const makers = makersOf(source, found, note);
      const authors = namesakesFirst(withWriters(makers, found ? writersOf(source, found) : []), found);
      if (makers.length > 0) return { authors };
      if (authors.length > 0)
        return {
          authors,
          notice: "No session is known to have made this commit, but it holds these sessions' edits.",
        };
      const asked = found ? requestsFor(source, found) : [];
      if (asked.length > 0)
        return { authors: asked, notice: "No session is known to have made this commit or its edits." };
      if (note)
        return {
          authors: [{ note, relation: "commit", evidence: "The commit is logged, but no turn made it" }],
        };
      if (found?.isCut)
        return { authors, notice: "This shallow clone ends at the commit, so its changes are not known." };
      return {
        authors,
        notice: found ? undefined : "Neither the history nor this folder's repository has such a commit.",
      };
    },
  };
}

/** Who wrote the lines says more than who committed them, and says the most where the two agree. */
function withWriters(makers: readonly Author[], writers: readonly Author[]): Author[] {
  const sessions = new Set(makers.map(({ note }) => note.sessionId));
  return distinctAuthors([
    ...writers.filter(({ note }) => sessions.has(note.sessionId)),
    ...makers.filter(({ relation }) => relation === "edit"),
    ...writers,
    ...makers,
  ]);
}

/** A squash merge is about the commit that it is named after, even where notes or tests added more lines. */
function namesakesFirst(authors: Author[], commit: FoundCommit | null): Author[] {
  const subject = /^(.+) \(#\d+\)$/.exec(commit?.subject ?? "")?.[1];
  if (!subject) return authors;
  const namesakes = authors.filter(
    ({ note, relation }) => relation === "edit" && note.title?.includes(subject),
  );
  return distinctAuthors([...namesakes, ...authors]);
}

/** The turns whose calls made a commit, with or without printing its hash, or made its earlier versions. */
export function makersOf(
  source: OpenedGraph,
  commit: FoundCommit | null,
  note?: StoredObservation,
): Author[] {
  if (note?.turn !== undefined) return authorsOfOwnCommit(source, note);
  if (!commit) return [];
  const events = source.workspace.read((view) =>
    callsBehind(commit, projectOf(commit.checkout).project, view.snapshot.events.sightings())
      .slice(0, MOST_CALLS)
      .flatMap(({ eventId }) => view.snapshot.timeline.find(eventId) ?? [])
      .map((entry) => readEvent(view, entry)),
  );
  const authors = events.flatMap(({ ref, type, commit_hash: hash, pr_number: number }): Author[] => {
    const [own] = typeof hash === "string" ? commitsOf(source, hash) : [];
    if (own?.turn !== undefined) return authorsOfOwnCommit(source, own);
    return turnAt(
      source,
      ref,
      type === "pull_request"
        ? `The turn belongs to pull request #${number}, which the commit names`
        : "The turn's `git commit` matches it by time and message",
    );
  });
  return distinctAuthors(authors);
}

/** The turn that holds a call, if the ref leads to one. */
export function turnAt(source: OpenedGraph, ref: string, evidence: string): Author[] {
  const named = findNamed(source, ref);
  const note =
    named && "notes" in named ? named.notes.find(({ turn, sha }) => turn !== undefined && !sha) : undefined;
  return note ? [{ note, relation: note.filesModified?.length ? "edit" : "commit", evidence }] : [];
}

/** The ids under which the graph may know the project of a checkout. */
export function scopesOf(checkout: string): string[] {
  const { projectId, root } = projectOf(checkout);
  return [...new Set([projectId, root])];
}

/** The turns whose lines a commit holds, those with the most first. */
function writersOf(source: OpenedGraph, commit: FoundCommit): Author[] {
  const scopes = scopesOf(commit.checkout);
  const held = [...commit.files].slice(0, MOST_FILES).flatMap(([path, lines]) => {
    // Only the last turn to write a line is its author.
    const [added, removed] = [new Set(lines.added), new Set(lines.removed)];
    const edits = scopes.flatMap((scope) => editsOf(source, scope, path, commit.time));
    return edits.flatMap(({ note, steps }) =>
      steps
        .flatMap((step) => [
          ...(step.added ?? []).filter((line) => added.delete(line)),
          ...(step.removed ?? []).filter((line) => removed.delete(line)),
        ])
        .filter(isDistinctive)
        .map(() => ({ note, path })),
    );
  });
  return [...groupBy(held, ({ note }) => note.id).values()]
    .sort((a, b) => b.length - a.length)
    .flatMap((lines): Author[] => {
      const [first] = lines;
      const others = new Set(lines.map(({ path }) => path)).size - 1;
      const files = `${first?.path}${others > 0 ? ` and ${counted(others, "other file")}` : ""}`;
      return first
        ? [{ note: first.note, relation: "edit", evidence: `The commit holds its lines in ${files}` }]
        : [];
    });
}

/** A sub-agent whose transcript is lost leaves no edit. The prompt that asked for the work may still be there. */
function requestsFor({ store }: OpenedGraph, commit: FoundCommit): Author[] {
  const subject = keywordsOf(commit.subject.replace(/^\w+(?:\(.*?\))?!?: /, ""));
  const isAsked = ({ prompt = "", time, agentId }: StoredObservation) =>
    agentId === undefined &&
    commit.authoredAt - time < REQUEST_MS &&
    countShared(keywordsOf(prompt), subject) >= Math.max(3, subject.size * 0.6);
  return scopesOf(commit.checkout)
    .flatMap((scope) =>
      store.latest(
        { kind: "project", name: "", scope },
        REQUEST_LOOKBACK,
        commit.authoredAt + CLOCK_SLACK_MS,
      ),
    )
    .filter(isAsked)
    .map((note) => ({
      note,
      relation: "mention",
      evidence: "Asked for it shortly before, in the words of its subject",
    }));
}
