import {
  type BlamedLine,
  CLOCK_SLACK_MS,
  callsBehind,
  comparableLine,
  editedLines,
  type FileStep,
  type FoundCommit,
} from "@backtrail/activity";
import type { TurnDigest } from "@backtrail/activity/digests";
import {
  type Author,
  authorsOfOwnCommit,
  commitsOf,
  distinctAuthors,
  newestFirst,
  RECENT_CHANGES,
} from "@backtrail/causal-graph/stored";
import type { ListKey, StoredObservation } from "@backtrail/schema";
import { normalizeDirectory, projectOf } from "@backtrail/schema/log";
import { anchorOf } from "../../../core/parts/address.js";
import { readEvent } from "../../../read/events/read-event.js";
import { findTarget } from "../../../read/sessions/resolve.js";
import type { OpenedGraph } from "../source.js";
import { filesAt, findNamed } from "../targets.js";

const MOST_COMMIT_FILES = 20;
const MOST_CALLS = 20;

export function digestOf(
  { activity }: OpenedGraph,
  { sessionId, agentId, turn }: StoredObservation,
): TurnDigest | undefined {
  return sessionId === undefined || turn === undefined
    ? undefined
    : activity?.turn(sessionId, agentId ?? null, turn);
}

/** The turns whose calls made a commit without printing its hash, or made its earlier versions. */
export function authorsByCalls(source: OpenedGraph, commit: FoundCommit): Author[] {
  const events = source.workspace.read((view) =>
    callsBehind(commit, projectOf(commit.checkout).project, view.snapshot.events.sightings())
      .slice(0, MOST_CALLS)
      .flatMap(({ eventId }) => view.snapshot.timeline.find(eventId) ?? [])
      .map((entry) => readEvent(view, entry)),
  );
  const authors = events.flatMap(({ ref, type, commit_hash: hash, pr_number: number }): Author[] => {
    const [own] = typeof hash === "string" ? commitsOf(source, hash) : [];
    if (own?.turn !== undefined) return authorsOfOwnCommit(source, own);
    const named = findNamed(source, ref);
    const note = named && "notes" in named ? named.notes.find(({ sha }) => sha === undefined) : undefined;
    const evidence =
      type === "pull_request"
        ? `The turn belongs to pull request #${number}, which the commit names`
        : "The turn's `git commit` matches it by time and message";
    return note ? [{ note, relation: "commit", evidence }] : [];
  });
  return distinctAuthors(authors);
}

/** A commit that a person made, or that was rebased, goes back to the turns whose lines it holds. */
export function authorsOfForeignCommit(source: OpenedGraph, commit: FoundCommit): Author[] {
  const authors = [...commit.files].slice(0, MOST_COMMIT_FILES).flatMap(([path, lines]) =>
    filesAt(source, `${normalizeDirectory(commit.checkout)}/${path}`).flatMap((file) => {
      // Only the last turn to write a line is its author.
      const [added, removed] = [new Set(lines.added), new Set(lines.removed)];
      return changersOf(source, file, commit).flatMap((note): Author[] => {
        const held = editsOf(source, note, file.name).flatMap((edit) => [
          ...(edit.added ?? []).filter((line) => added.delete(line)),
          ...(edit.removed ?? []).filter((line) => removed.delete(line)),
        ]);
        return held.length > 0
          ? [{ note, relation: "edit", evidence: `The commit holds its change of ${path}: ${held[0]}` }]
          : [];
      });
    }),
  );
  return distinctAuthors(authors.sort(newestFirst));
}

/** The last turn that wrote a line's text before it was committed, or else those behind its commit. */
export function authorsOfLine(
  source: OpenedGraph,
  file: ListKey,
  { number, text, commit }: BlamedLine,
): Author[] {
  const path = file.name;
  const [own] = commit ? commitsOf(source, commit.sha) : [];
  const committers = (own ? authorsOfOwnCommit(source, own) : []).filter(({ note }) =>
    note.filesModified?.includes(path),
  );
  const wanted = comparableLine(text);
  const candidates =
    committers.length > 0 ? committers.map(({ note }) => note) : changersOf(source, file, commit);
  const note = candidates.find(
    (each) => wanted !== "" && editsOf(source, each, path).some((edit) => hasAdded(source, edit, wanted)),
  );
  if (note) return [{ note, relation: "edit", path, evidence: `Wrote the text of line ${number}` }];
  const evidence = `Changed ${path} for the commit that git blames for line ${number}`;
  return committers.map((author) => ({ ...author, path, evidence }));
}

function changersOf({ store }: OpenedGraph, file: ListKey, commit: FoundCommit | null): StoredObservation[] {
  return store.latest(
    { ...file, kind: "changed" },
    RECENT_CHANGES,
    commit ? commit.time + CLOCK_SLACK_MS : undefined,
  );
}

function editsOf(source: OpenedGraph, note: StoredObservation, path: string): FileStep[] {
  return digestOf(source, note)?.changes.filter((change) => change.path === path) ?? [];
}

/** A digest keeps only an edit's few longest lines, so a shorter one is looked for in the call itself. */
function hasAdded({ workspace }: OpenedGraph, { added = [], path, ref }: FileStep, line: string): boolean {
  if (added.includes(line)) return true;
  if (added.length < 2 || added.some((each) => each.length < line.length)) return false;
  return workspace.read((view) => {
    const target = findTarget(view, ref);
    const { agentId = null, turn = null, callId = null } = target?.location ?? {};
    if (!target || turn === null) return false;
    return view.snapshot.turns
      .turns(target.session.id, agentId, turn)
      .flatMap((each) => view.snapshot.turns.parts(each))
      .filter((record) => anchorOf(record) === target.anchor)
      .map((record) => view.parts.read(record))
      .some(
        (part) =>
          part?.type === "toolCall" &&
          part.callId === callId &&
          editedLines(part.input, path, Infinity).added?.includes(line),
      );
  });
}
