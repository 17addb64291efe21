import { existsSync } from "node:fs";
import { dirname } from "node:path";
import { blameLines, formerNames, projectPaths } from "@backtrail/activity";
import { ABSOLUTE } from "@backtrail/activity/digests";
import { authorsOfFile, RECENT_CHANGES } from "@backtrail/causal-graph/stored";
import { createRedactor } from "@backtrail/redact";
import type { ListKey } from "@backtrail/schema";
import { normalizeDirectory, projectOf } from "@backtrail/schema/log";
import type { Core } from "../../../core/core.js";
import type { WhyOptions } from "../options.js";
import { type OpenedGraph, withSource } from "../source.js";
import { findFiles, fullPath, withoutCopies } from "../targets.js";
import { scopesOf } from "./commit.js";
import { aboutFolder } from "./folder.js";
import { writersOfLines } from "./lines.js";
import { changesTo, pathOf } from "./paths.js";
import { commitOf, type Question } from "./question.js";

/** As compilers, editors and code hosts write a place in a file. A second number after a colon is a column. */
const FILE_AND_LINES = /^(.+?)(?::L?|#L)(\d+)(?:C\d+)?(?:[-–,]L?(\d+)(?:C\d+)?|:\d+)?:?$/;

/** A folder, a file, one of its lines, or a range of them. */
export async function aboutFile(
  core: Core,
  target: string,
  options: WhyOptions & { limit: number },
): Promise<Question> {
  const { settings } = core.workspace;
  const { indexOnly } = options;
  const isLiteral = !indexOnly && existsSync(fullPath(settings, target, options.cwd));
  const [, path = target, first, last = first] = (!isLiteral && FILE_AND_LINES.exec(target)) || [];
  const filesIn = (source: OpenedGraph) =>
    indexOnly
      ? withoutCopies(findFiles(source, path, options, "everywhere"))
      : findFiles(source, path, options, "here");
  const whole = indexOnly
    ? await withSource(core, options, (source) => checkedOut(source, filesIn(source)))
    : fullPath(settings, path, options.cwd);
  const isHere = whole !== undefined && existsSync(whole);
  const [lines, former] = await Promise.all([
    isHere && first !== undefined ? blameLines(whole, [Number(first), Number(last)], settings.env) : null,
    isHere ? formerNames(whole, settings.env) : [],
  ]);
  const [line] = lines ?? [];
  const end = lines?.at(-1)?.number;
  const commit = lines?.every((each) => each.commit === line?.commit) ? line?.commit : null;
  const place = first === last ? `line ${first}` : `lines ${first}-${last}`;
  return {
    kind: first === undefined ? "file" : "line",
    line: line
      ? {
          number: line.number,
          text: createRedactor(settings.config.redaction).redact(line.text).slice(0, 500),
          ...(end !== line.number && { last: end }),
        }
      : null,
    commit: commit && !commit.isCut ? commitOf(commit) : null,
    answer(source) {
      const known = filesIn(source);
      const paths = withoutCopies(known).map((file) => pathOf(source, file.name, [file]));
      if (indexOnly && paths.length > 1) return { authors: [], paths };
      const local = isHere && options.project === undefined ? placesOf(whole) : undefined;
      const folder = known.length === 0 && first === undefined && aboutFolder(source, path, local, options);
      if (folder) return folder;
      // History may know the file only by an earlier name, or by its path in a worktree.
      const own = known.length > 0 ? known : (local ?? []);
      const writers = lines ? own.flatMap((file) => writersOfLines(source, file, lines)) : [];
      if (writers.length > 0) return { authors: writers, paths };
      const renamed = source.store
        .lists("touched", former)
        .filter(({ scope }) => own.some((file) => file.scope === scope));
      const files = [...known, ...renamed];
      const isForeign = files.length === 0 && (options.project !== undefined || isHere);
      const authors = isForeign ? [] : authorsOfFile(source, files, path, options.limit);
      const total = changesTo(source, files);
      if (first === undefined) return { authors, paths, total };
      const reason = lines
        ? `No session is known to have written ${place}${commit?.isCut ? ", and this shallow clone lacks the commit" : ""}.`
        : `${path} is not here, so its ${place} cannot be read.`;
      if (authors.length === 0) return { authors, notice: commit?.isCut ? reason : undefined };
      // What became of other lines says nothing of this one.
      return {
        authors: authors.map((author) => ({ ...author, outcome: null })),
        notice: `${reason} This is about the whole file.`,
        paths,
        total,
      };
    },
  };
}

/** Where the one file of a project that these lists name is now. Only history says so, and never a request. */
function checkedOut({ store }: OpenedGraph, lists: readonly ListKey[]): string | undefined {
  const [file, other] = lists;
  if (!file || other || ABSOLUTE.test(file.name)) return undefined;
  return store
    .latest(file, RECENT_CHANGES)
    .flatMap(({ root }) => (root ? `${root}/${file.name}` : []))
    .find((path) => existsSync(path));
}

function placesOf(file: string): { scope: string; name: string }[] {
  const folder = normalizeDirectory(dirname(file));
  const name = projectPaths(folder, projectOf(folder).root)(file);
  return scopesOf(folder).map((scope) => ({ scope, name }));
}
