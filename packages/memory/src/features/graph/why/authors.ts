import { posix } from "node:path";
import {
  type BlamedLine,
  CLOCK_SLACK_MS,
  comparableLine,
  editedLines,
  type FileStep,
  type FoundCommit,
} from "@backtrail/activity";
import { normalizeDirectory } from "@backtrail/schema/log";
import type { ListKey, TurnDigest } from "@backtrail/store/projections";
import { anchorOf } from "../../../core/parts/address.js";
import { findTarget } from "../../../read/sessions/resolve.js";
import type { Note } from "../note.js";
import { commitsOf, filesAt } from "../queries/targets.js";
import type { WhyEntry } from "../schemas.js";
import type { Source } from "../source.js";

/** How many of a file's latest changes are looked through. */
const RECENT = 40;
const MOST_COMMIT_FILES = 20;
/** One busy session should not hide all others. */
const MOST_OF_A_SESSION = 2;

/** An observation that bears on the question, and how. */
export interface Author extends Pick<WhyEntry, "relation" | "evidence"> {
  note: Note;
  /** The file that is asked about, as its project names it. */
  path?: string;
}

export function digestOf({ activity }: Source, { sessionId, agentId, turn }: Note): TurnDigest | undefined {
  return sessionId === undefined || turn === undefined
    ? undefined
    : activity?.turn(sessionId, agentId ?? null, turn);
}

const newestFirst = (a: Author, b: Author) => b.note.time - a.note.time;

/** Edits, then reads, then mentions, and of each the newest first. */
export function authorsOfFile(
  { store }: Source,
  files: readonly ListKey[],
  name: string,
  limit: number,
): Author[] {
  const on = (lists: readonly ListKey[], relation: Author["relation"], verb: string) =>
    lists
      .flatMap((list) =>
        store
          .latest(list, Math.max(limit, RECENT))
          .map((note) => ({ note, relation, evidence: `${verb} ${list.name}`, path: list.name })),
      )
      .sort(newestFirst);
  const edits = spread(
    on(
      files.map((file) => ({ ...file, kind: "changed" })),
      "edit",
      "Changed",
    ),
    limit,
  );
  if (edits.length >= limit) return edits;
  const mentions = store
    .lists("mentioned", [posix.basename(name)])
    .filter(({ scope }) => files.length === 0 || files.some((file) => file.scope === scope));
  return distinct([...edits, ...on(files, "read", "Read"), ...on(mentions, "mention", "Mentioned")]).slice(
    0,
    limit,
  );
}

function spread(authors: readonly Author[], limit: number): Author[] {
  const counts = new Map<string, number>();
  const placed = authors.map((author) => {
    const session = author.note.sessionId ?? author.note.id;
    const count = (counts.get(session) ?? 0) + 1;
    counts.set(session, count);
    return { author, wait: Number(count > MOST_OF_A_SESSION) };
  });
  return placed
    .sort((a, b) => a.wait - b.wait)
    .slice(0, limit)
    .map(({ author }) => author)
    .sort(newestFirst);
}

function distinct(authors: readonly Author[]): Author[] {
  const seen = new Set<string>();
  return authors.filter(({ note }) => !seen.has(note.id) && seen.add(note.id));
}

/** The turns of the session that made a commit. Those that changed files come first. */
export function authorsOfOwnCommit({ store }: Source, commit: Note): Author[] {
  const causes = commit.causes ?? [];
  return store
    .find(causes.map(({ id }) => id))
    .map((note): Author => {
      const evidence = causes.find(({ id }) => id === note.id)?.evidence ?? "";
      return { note, relation: note.filesModified?.length ? "edit" : "commit", evidence };
    })
    .sort((a, b) => Number(a.relation !== "edit") - Number(b.relation !== "edit") || newestFirst(a, b));
}

/** A commit that a person made, or that was rebased, goes back to the turns whose lines it holds. */
export function authorsOfForeignCommit(source: Source, commit: FoundCommit): Author[] {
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
  return distinct(authors.sort(newestFirst));
}

/** The last turn that wrote a line's text before it was committed, or else those behind its commit. */
export function authorsOfLine(source: Source, file: ListKey, { number, text, commit }: BlamedLine): Author[] {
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

function changersOf({ store }: Source, file: ListKey, commit: FoundCommit | null): Note[] {
  return store.latest(
    { ...file, kind: "changed" },
    RECENT,
    commit ? commit.time + CLOCK_SLACK_MS : undefined,
  );
}

function editsOf(source: Source, note: Note, path: string): FileStep[] {
  return digestOf(source, note)?.changes.filter((change) => change.path === path) ?? [];
}

/** A digest keeps only an edit's few longest lines, so a shorter one is looked for in the call itself. */
function hasAdded({ workspace }: Source, { added = [], path, ref }: FileStep, line: string): boolean {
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
