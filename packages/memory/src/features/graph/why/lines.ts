import type { BlamedLine, Outcome } from "@backtrail/activity";
import { commitsOf, distinctAuthors } from "@backtrail/causal-graph/stored";
import { groupBy } from "@backtrail/ranking";
import type { ListKey } from "@backtrail/schema";
import type { OpenedGraph } from "../source.js";
import { makersOf } from "./commit.js";
import { addedLines, type Edit, editsOf } from "./edits.js";
import type { Writer } from "./question.js";

/** The turns that wrote some lines of a file, those with the most first. */
export function writersOfLines(
  source: OpenedGraph,
  file: Pick<ListKey, "scope" | "name">,
  lines: readonly BlamedLine[],
): Writer[] {
  const found = [...groupBy(lines, ({ commit }) => commit?.sha ?? "").values()].flatMap((own) =>
    writersInCommit(source, file, own),
  );
  const ranked = [...groupBy(found, ({ edit }) => edit.note.id).values()].sort((a, b) => b.length - a.length);
  const writers = ranked.flatMap((own): Writer[] => {
    const [first] = own.filter(({ isByText }) => isByText).concat(own);
    if (!first) return [];
    const named = namesOf(
      own.filter(({ isByText }) => isByText === first.isByText).map(({ line }) => line.number),
    );
    const evidence = first.isByText
      ? `Wrote the text of ${named}`
      : `Changed ${file.name} for the commit that git blames for ${named}`;
    return [
      { note: first.edit.note, relation: "edit", path: file.name, evidence, outcome: outcomeOf(first.line) },
    ];
  });
  return distinctAuthors(writers);
}

/** For lines of one commit, the last turn that wrote each before it, or else those that changed the file for it. */
function writersInCommit(
  source: OpenedGraph,
  file: Pick<ListKey, "scope" | "name">,
  lines: readonly BlamedLine[],
) {
  const { commit, path } = lines[0] as BlamedLine;
  const names = [...new Set([path ?? file.name, file.name])];
  const edits = names.flatMap((name) => editsOf(source, file.scope, name, commit?.time));
  const makers = commit && !commit.isCut ? makersOf(source, commit, commitsOf(source, commit.sha)[0]) : [];
  const committed = edits.filter(({ note }) => makers.some((maker) => maker.note.id === note.id));
  const texts = new Map<Edit, Set<string>>();
  const hasAdded = (edit: Edit, text: string) => {
    if (!texts.has(edit)) texts.set(edit, new Set(edit.steps.flatMap((step) => addedLines(source, step))));
    return texts.get(edit)?.has(text);
  };
  const found = lines.flatMap((line) => {
    const edit = [...committed, ...edits].find((each) => line.marks.some((mark) => hasAdded(each, mark)));
    return edit ? { line, edit, isByText: true } : [];
  });
  return found.length > 0
    ? found
    : lines.flatMap((line) => committed.map((edit) => ({ line, edit, isByText: false })));
}

/** A line that is there has held, whatever became of the rest of its edit. */
function outcomeOf({ commit }: BlamedLine): Outcome {
  const reason = commit ? "the line is as it was written" : "the line is in the working tree";
  return { status: "kept", reason, commit: commit && !commit.isCut ? commit.sha : null, by: null };
}

function namesOf(numbers: readonly number[]): string {
  const [first, last] = [Math.min(...numbers), Math.max(...numbers)];
  if (first === last) return `line ${first}`;
  return `${numbers.length > last - first ? "" : `${numbers.length} of `}lines ${first}-${last}`;
}
