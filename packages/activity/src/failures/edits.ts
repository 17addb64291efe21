import type { FileStep } from "../turn/steps.js";
import { isSameFile, quotedIn, stemOf, type Trouble, usesTerm } from "./trouble.js";

/** If no more files than this changed before the error went, they are its fix even though it names none of them. */
const FEW_FILES = 2;
const SHOWN_LINES = 4;
const COMMENT = /^(?:\/\/|\/?\*|# )/;
const PRINTS =
  /^(?:console\.\w+|print(?:ln|f)?!?|eprintln!|dbg!|fmt\.Print\w*|t\.Logf?|System\.out\.print\w*|process\.std(?:err|out)\.write|debugger|breakpoint)\s*[(;]|\bDEBUG\b[\]:]|^(?:\/\/|#) ?[Dd]ebug\b/;
const TEST_FILE = /(?:^|\/)test_[^/]+$|[._](?:test|spec)\.\w+$/;
const NOTES = /\.(?:mdx?|txt|log|out)$|^\/(?:private\/)?tmp\/[^/]+$/;
const LINT_SETTINGS = /(?:lint|biome|prettier|ruff|pyproject)[^/]*$/;
/** The agent's own finding that the error is not of its making. */
const DISOWNS = /\b(?:pre-?existing|unrelated|not related|flak[ey])|既有|無關|无关/i;
/** The shell's complaint about a command, which no edit mends. */
export const OF_SHELL = /^(?:\S*\b(?:ba|z)?sh|\(eval\)):|command not found|hook error/;

function linesOf(change: FileStep): string[] {
  const { added = [], removed = [] } = change.fuller ?? change;
  return [...added, ...removed];
}

/** Without prints that were put in or taken out to look at something, and edits that a later one took back. */
export function lasting(changes: readonly FileStep[]): FileStep[] {
  const isProbe = (change: FileStep) => {
    const prints = linesOf(change).filter((line) => PRINTS.test(line));
    const isOneSided = !change.added || !change.removed;
    // What is only added to a test cannot make it pass, so the lines around a print there serve the print.
    if (prints.length > 0 && !change.removed?.length && TEST_FILE.test(change.path)) return true;
    return prints.length > 0 && prints.length * (isOneSided ? 2 : 1) >= linesOf(change).length;
  };
  const isUndone = ({ path, added }: FileStep, at: number) =>
    added?.every((line) =>
      changes.slice(at + 1).some((each) => each.path === path && each.removed?.includes(line)),
    );
  return changes.filter((change, at) => !isProbe(change) && !isUndone(change, at));
}

export const isInFile = ({ path }: FileStep, { file }: Trouble) =>
  file !== undefined && isSameFile(path, file);
export const touchesTerm = (change: FileStep, trouble: Trouble) =>
  usesTerm(linesOf(change).join("\n"), trouble);

/** What is known of the stretch of work after a failure. */
export interface Setting {
  /** What the agent said of the error. */
  diagnosis: string;
  /** A later run no longer had the error. */
  isGone: boolean;
  /** Nothing but this error was at hand, so a few edits need no other evidence. */
  isEnclosed: boolean;
  /** The run showed no other kind of error in the same file. */
  isOnlyOne: boolean;
}

/** The edits that belong to an error, the most telling last. */
export function tiedChanges(changes: readonly FileStep[], trouble: Trouble, setting: Setting): FileStep[] {
  const { diagnosis } = setting;
  const told = { ...trouble, terms: quotedIn(diagnosis) };
  const evidence = (line: string) =>
    4 * Number(line === trouble.source) + 2 * Number(usesTerm(line, trouble)) + Number(usesTerm(line, told));
  const worth = (line: string) => evidence(line) + (COMMENT.test(line) ? 0 : 0.5);
  const telling = (lines: readonly string[] = []) =>
    lines.toSorted((a, b) => worth(b) - worth(a)).slice(0, SHOWN_LINES);
  const tied = chosen(changes, trouble, setting);
  return tied
    .map((change) => {
      const { fuller = change, added: _, removed: __, ...rest } = change;
      const best = Math.max(0, ...linesOf(change).map(worth));
      // Of many lines that mend several errors, any one may be for another.
      const inFile = tied.flatMap((each) => (each.path === change.path ? linesOf(each) : []));
      const isGuess = best < 1 && !setting.isOnlyOne && inFile.length > 2 * SHOWN_LINES;
      return {
        best,
        change: isGuess ? rest : { ...rest, added: telling(fuller.added), removed: telling(fuller.removed) },
      };
    })
    .sort((a, b) => a.best - b.best)
    .map(({ change }) => change);
}

function chosen(changes: readonly FileStep[], trouble: Trouble, { diagnosis, isGone, isEnclosed }: Setting) {
  const { file, kind, line } = trouble;
  if (OF_SHELL.test(line)) return [];
  const own = changes.filter((change) => isInFile(change, trouble));
  const isPlaced = kind !== "test" && kind !== "raised";
  if ((isPlaced && own.length > 0) || line.startsWith("CONFLICT")) return own;
  const code = changes.filter((change) => own.includes(change) || !NOTES.test(change.path));
  // Only its settings can mend what a linter found in a file that did not change.
  if (kind === "lint" || kind === "format")
    return isGone ? code.filter(({ path }) => LINT_SETTINGS.test(path)) : [];
  const isNear = ({ path }: FileStep) =>
    (file !== undefined && stemOf(path) === stemOf(file)) ||
    diagnosis.includes(path.split("/").at(-1) ?? path);
  if (DISOWNS.test(diagnosis)) return isGone ? code.filter(isNear) : [];
  if (isPlaced && !isGone) return [];
  if (isEnclosed && new Set(code.map(({ path }) => path)).size <= FEW_FILES) return code;
  // A short plain word turns up in any edit.
  const names = { ...trouble, terms: trouble.terms.filter((term) => !/^[a-z]{1,7}$/.test(term)) };
  return code.filter((change) => touchesTerm(change, names) || isNear(change));
}
