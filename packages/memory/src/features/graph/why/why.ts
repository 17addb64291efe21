import { existsSync } from "node:fs";
import { blameLine, type FoundCommit, findCommit, outcomesOf } from "@backtrail/activity";
import { nodeKey } from "@backtrail/causal-graph";
import {
  type Author,
  authorsOfFile,
  authorsOfOwnCommit,
  authorsOfRef,
  COMMIT_HASH,
  commonFields,
  distinctAuthors,
  type Named,
} from "@backtrail/causal-graph/stored";
import type { StoredObservation } from "@backtrail/schema";
import type { Core } from "../../../core/core.js";
import { directoryOf } from "../../../core/options/places.js";
import { type WhyOptions, whyOptions } from "../options.js";
import type { WhyResult } from "../schemas.js";
import { type OpenedGraph, withSource } from "../source.js";
import { findFiles, findNamed, fullPath } from "../targets.js";
import { authorsByCalls, authorsOfForeignCommit, authorsOfLine } from "./authors.js";
import { explain } from "./explain.js";

const HEAD = /^HEAD(?:[~^]\d*)*$/;
/** As compilers, editors and code hosts write a place in a file. */
const FILE_AND_LINE = /^(.+?)(?::(\d+)(?:[:-]\d+)?:?|#L(\d+)(?:-L\d+)?)$/;

/** What a target turned out to be, and how to find who is behind it. */
interface Question extends Pick<WhyResult, "kind" | "line" | "commit"> {
  answer(source: OpenedGraph): { authors: Author[]; notice?: string };
}

export async function why(core: Core, given: string, options: WhyOptions): Promise<WhyResult> {
  const target = given.trim();
  const limit = options.limit ?? whyOptions.limit.default;
  const task = { onProgress: options.onProgress, signal: options.signal };
  // Git is asked while the lock is not held, so that nobody waits for it.
  const named = await withSource(core, task, (source) => findNamed(source, target));
  const { answer, ...question } = await questionOf(core, target, named, { ...options, limit });
  const { fields, explained, notice } = await withSource(core, task, (source) => {
    const { authors, notice } = answer(source);
    const explained = authors.slice(0, limit).map((author) => ({ ...author, ...explain(source, author) }));
    const steps = explained.flatMap(({ entry }) => [...entry.before, ...entry.after]);
    const notes = [
      ...explained.map(({ note }) => note),
      ...source.store.find(steps.map(({ observation }) => observation.id)),
    ];
    return {
      fields: commonFields(source, options, notes, { keys: notes.map(({ id }) => nodeKey.observation(id)) }),
      explained,
      notice,
    };
  });

  const paths = [...new Set(explained.map(({ path }) => path))];
  const outcomes = await Promise.all(
    paths.map(async (path) => {
      const group = explained.filter((each) => each.path === path);
      const found = await outcomesOf(
        core.workspace.settings,
        group.map(({ work }) => work),
        { path },
      );
      return group.map((each, position) => [each, found[position]] as const);
    }),
  );
  const outcomeOf = new Map(outcomes.flat());
  const entries = explained.map((each) => ({ ...each.entry, outcome: outcomeOf.get(each) ?? null }));
  return { ...fields, target, ...question, notice: notice ?? null, entries };
}

async function questionOf(
  core: Core,
  target: string,
  named: Named | null,
  options: WhyOptions & { limit: number },
): Promise<Question> {
  const { settings } = core.workspace;
  const notes = named && "notes" in named ? named.notes : [];
  const note = notes[0]?.sha === undefined ? undefined : notes[0];
  const isRevision =
    !named &&
    (COMMIT_HASH.test(target) || HEAD.test(target)) &&
    !existsSync(fullPath(settings, target, options.cwd));
  if (note || isRevision) {
    const folder = note?.root ?? directoryOf(settings, options.cwd ?? ".");
    const revision = note?.sha ?? target;
    const needsGit = note?.turn === undefined && (COMMIT_HASH.test(revision) || HEAD.test(revision));
    return aboutCommit(note, needsGit ? await findCommit(folder, revision, settings.env) : null);
  }
  if (named)
    return {
      kind: "ref",
      line: null,
      commit: null,
      answer: (source) => ({ authors: authorsOfRef(source, named) }),
    };

  const [, path = target, colon, hash] =
    (!existsSync(fullPath(settings, target, options.cwd)) && FILE_AND_LINE.exec(target)) || [];
  const number = (colon ?? hash) === undefined ? undefined : Number(colon ?? hash);
  const line =
    number === undefined
      ? null
      : await blameLine(fullPath(settings, path, options.cwd), number, settings.env);
  return {
    kind: number === undefined ? "file" : "line",
    line: line && { number: line.number, text: line.text.slice(0, 500) },
    commit: line?.commit ? commitOf(line.commit) : null,
    answer(source) {
      const files = findFiles(source, path, options, "here");
      const writers = line ? files.flatMap((file) => authorsOfLine(source, file, line)) : [];
      if (writers.length > 0) return { authors: writers };
      const isForeign =
        files.length === 0 &&
        (options.project !== undefined || existsSync(fullPath(settings, path, options.cwd)));
      const authors = isForeign ? [] : authorsOfFile(source, files, path, options.limit);
      if (number === undefined || authors.length === 0) return { authors };
      const reason = line
        ? `No session is known to have written line ${number}`
        : `${path} is not here, so its line ${number} cannot be read`;
      return { authors, notice: `${reason}. This is about the whole file.` };
    },
  };
}

function commitOf({ sha, subject, time }: FoundCommit): WhyResult["commit"] {
  return { sha, subject, timestamp: new Date(time).toISOString() };
}

/** @param known - Its observation, if the target itself named one. */
function aboutCommit(known: StoredObservation | undefined, found: FoundCommit | null): Question {
  const told = known
    ? { sha: known.sha ?? "", subject: known.title, timestamp: new Date(known.time).toISOString() }
    : null;
  return {
    kind: "commit",
    line: null,
    commit: found ? commitOf(found) : told,
    answer(source) {
      const named = found && findNamed(source, found.sha);
      const note = known ?? (named && "notes" in named ? named.notes[0] : undefined);
      if (note?.turn !== undefined) return { authors: authorsOfOwnCommit(source, note) };
      const authors = found ? authorsOfForeignCommit(source, found) : [];
      const callers = found ? authorsByCalls(source, found) : [];
      // Who wrote the lines says more than who committed them.
      if (callers.length > 0) return { authors: distinctAuthors([...authors, ...callers]) };
      if (authors.length > 0)
        return { authors, notice: "No session made this commit, but it holds these sessions' edits." };
      if (note)
        return {
          authors: [{ note, relation: "commit", evidence: "The commit is logged, but no turn made it" }],
        };
      return {
        authors,
        notice: found ? undefined : "Neither the history nor this folder's repository has such a commit.",
      };
    },
  };
}
