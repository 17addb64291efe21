import { existsSync } from "node:fs";
import { dirname } from "node:path";
import { blameLines, formerNames, projectPaths } from "@backtrail/activity";
import { authorsOfFile } from "@backtrail/causal-graph/stored";
import { normalizeDirectory, projectOf } from "@backtrail/schema/log";
import type { Settings } from "../../../core/settings.js";
import type { WhyOptions } from "../options.js";
import { findFiles, fullPath } from "../targets.js";
import { scopesOf } from "./commit.js";
import { writersOfLines } from "./lines.js";
import { commitOf, type Question } from "./question.js";

/** As compilers, editors and code hosts write a place in a file. A second number after a colon is a column. */
const FILE_AND_LINES = /^(.+?)(?::L?|#L)(\d+)(?:C\d+)?(?:[-–,]L?(\d+)(?:C\d+)?|:\d+)?:?$/;

/** A file, one of its lines, or a range of them. */
export async function aboutFile(
  settings: Settings,
  target: string,
  options: WhyOptions & { limit: number },
): Promise<Question> {
  const [, path = target, first, last = first] =
    (!existsSync(fullPath(settings, target, options.cwd)) && FILE_AND_LINES.exec(target)) || [];
  const whole = fullPath(settings, path, options.cwd);
  const isHere = existsSync(whole);
  const [lines, former] = await Promise.all([
    first === undefined ? null : blameLines(whole, [Number(first), Number(last)], settings.env),
    formerNames(whole, settings.env),
  ]);
  const [line] = lines ?? [];
  const end = lines?.at(-1)?.number;
  const commit = lines?.every((each) => each.commit === line?.commit) ? line?.commit : null;
  const place = first === last ? `line ${first}` : `lines ${first}-${last}`;
  return {
    kind: first === undefined ? "file" : "line",
    line: line
      ? { number: line.number, text: line.text.slice(0, 500), ...(end !== line.number && { last: end }) }
      : null,
    commit: commit && !commit.isCut ? commitOf(commit) : null,
    answer(source) {
      const known = findFiles(source, path, options, "here");
      // History may know the file only by an earlier name, or by its path in a worktree.
      const own = known.length > 0 || !isHere || options.project !== undefined ? known : placesOf(whole);
      const writers = lines ? own.flatMap((file) => writersOfLines(source, file, lines)) : [];
      if (writers.length > 0) return { authors: writers };
      const renamed = source.store
        .lists("touched", former)
        .filter(({ scope }) => own.some((file) => file.scope === scope));
      const files = [...known, ...renamed];
      const isForeign = files.length === 0 && (options.project !== undefined || isHere);
      const authors = isForeign ? [] : authorsOfFile(source, files, path, options.limit);
      if (first === undefined) return { authors };
      const reason = lines
        ? `No session is known to have written ${place}${commit?.isCut ? ", and this shallow clone lacks the commit" : ""}.`
        : `${path} is not here, so its ${place} cannot be read.`;
      if (authors.length === 0) return { authors, notice: commit?.isCut ? reason : undefined };
      // What became of other lines says nothing of this one.
      return {
        authors: authors.map((author) => ({ ...author, outcome: null })),
        notice: `${reason} This is about the whole file.`,
      };
    },
  };
}

function placesOf(file: string): { scope: string; name: string }[] {
  const folder = normalizeDirectory(dirname(file));
  const name = projectPaths(folder, projectOf(folder).root)(file);
  return scopesOf(folder).map((scope) => ({ scope, name }));
}
