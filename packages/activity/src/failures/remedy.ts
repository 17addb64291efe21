import { programCalls } from "../shell/calls.js";
import type { CommandStep, FileStep, Remark } from "../turn/steps.js";
import { isInFile, lasting, OF_SHELL, tiedChanges, touchesTerm } from "./edits.js";
import { isSameFile, type Trouble, troublesOf } from "./trouble.js";

/** The command was called wrongly, so another call is the fix. */
const MISUSE =
  /(?:unexpected|unknown|unrecognized|invalid) (?:argument|flag|option|(?:sub)?command)|no library targets|is ambiguous|flags in the group|value is required|incompatible with/i;
const STEPS_TO_ANSWER = 16;
const REWRITES =
  /--(?:write|fix|apply)\b|\b(?:lint|format|check)[:-]fix\b|\bhk fix\b|\b(?:fmt|format|black|gofmt)\b(?!.*\bcheck\b)/;
/** Calls that change what a program finds when it runs: packages, generated files and services. */
const PREPARES =
  /^(?:npm|npx|pnpm|yarn|bunx?|pip3?|uv|poetry|cargo|rustup|go|bundle|composer|brew|apt(?:-get)?|mise|make|docker(?:-compose)?|systemctl|direnv|prisma|alembic|rails)(?: \S+){0,4} (?:i|install|add|get|update|upgrade|sync|tidy|ci|up|start|restart|trust|allow|rebuild|(?:\w+:)?(?:generate|migrat)[\w:]*)(?: |$)/;
/** Errors of which one kind of call is the usual remedy. */
const REMEDIES = [
  [/\[rejected\]|diverge/, /^git (?:pull|rebase|merge)\b/],
  [/EADDRINUSE|already in use/, /\bp?kill\b/],
  [/EACCES|[Pp]ermission denied/, /^ch(?:mod|own) /],
  [/\.lock'?: File exists/, /^rm .*\.lock/],
  [
    /(?:Required plugins are|Module) not installed|Inconsistent dependency lock file|Backend initialization required/,
    /^(?:terraform|tofu) (?:-\S+ )?init\b/,
  ],
] as const;
const STALE_BUILD = /\b(?:buil[dt]|dist)\b[^.]*\bstale\b|\bstale\b[^.]*\b(?:buil[dt]|dist)\b/;
const LACKS_BUILD = /cannot find|not found|no such|has no exported|does not provide|resolve/i;

/** One thing that happened after a failure. */
export interface Move<Turn> {
  turn: Turn;
  step: number;
  command?: CommandStep;
  change?: FileStep;
  remark?: Remark;
}

/** What followed the last showing of an error. */
interface Aftermath<Turn> {
  trouble: Trouble;
  /** The command that last showed it. */
  failed: CommandStep | null;
  /** The moves from there to the end. */
  since: readonly Move<Turn>[];
  /** The first run without it. */
  end?: Move<Turn>;
  pass?: Move<Turn>;
  /** The turns that worked on it. */
  atWork: ReadonlySet<Turn>;
  isOnlyError: boolean;
  diagnosis: Remark | null;
}

/** The edits or else the commands that mended an error. */
export function remedyOf<Turn extends { commands: CommandStep[] }>(
  aftermath: Aftermath<Turn>,
): { changes: FileStep[]; commands: CommandStep[] } {
  const { trouble, failed, since, end, pass, atWork, isOnlyError, diagnosis } = aftermath;
  const isEndAtWork = end !== undefined && atWork.has(end.turn);
  if (failed?.ok === false && isMisuse(trouble)) {
    // A call that was refused in its turn is nothing to copy.
    const accepted = isEndAtWork ? [end.command, pass?.command].find(isAccepted) : undefined;
    if (accepted && accepted.command !== failed.command) return { changes: [], commands: [accepted] };
  }
  const work = since.filter((move) => atWork.has(move.turn));
  const ran = isEndAtWork ? [...work, end].flatMap((move) => move.command ?? []) : [];
  // A formatter may have done its work though it then reports what it cannot mend.
  const commands = ran.filter(
    (each) =>
      each.command !== failed?.command &&
      (each.ok !== false || trouble.kind === "format") &&
      mayMend(each, trouble, diagnosis?.text),
  );
  if (trouble.kind === "format" && commands.length > 0) return { changes: [], commands };

  const isForTests = trouble.kind === "test" || trouble.kind === "raised";
  const edits = lasting(
    work.flatMap(({ change, turn }) =>
      change && !(isForTests && answersLinter(change, turn.commands)) ? change : [],
    ),
  );
  const isShownGone = isEndAtWork && (trouble.kind !== "raised" || pass !== undefined);
  // Other work often goes on beside the reading of a log.
  const isLogAtHand = diagnosis !== null && new Set(edits.map(({ path }) => path)).size === 1;
  const isAtHand = failed === null || (isOnlyError && (failed.ok === false ? isShownGone : isLogAtHand));
  const changes = tiedChanges(edits, trouble, {
    diagnosis: diagnosis?.text ?? "",
    isGone: end !== undefined,
    isEnclosed: isAtHand && commands.length === 0,
    isOnlyOne: (failed?.origins ?? []).filter(({ kind }) => kind === trouble.kind).length <= 2,
  });
  if (changes.length > 0 || !end) return { changes, commands: [] };
  if (commands.length > 0) return { changes, commands };
  // An edit for another request must show by itself that it is for this error.
  const others = lasting(since.flatMap((move) => move.change ?? []));
  return {
    changes: others.filter((each) => isInFile(each, trouble) && touchesTerm(each, trouble)),
    commands,
  };
}

/** Whether an edit follows closely on a linter's complaint about its file. */
function answersLinter({ path, step }: FileStep, commands: readonly CommandStep[]): boolean {
  return commands.some(
    ({ shownAt = step, origins = [] }) =>
      shownAt < step &&
      step < shownAt + STEPS_TO_ANSWER &&
      origins.some(
        ({ kind, file }) => (kind === "lint" || kind === "format") && file && isSameFile(path, file),
      ),
  );
}

export const isMisuse = ({ kind, line }: Trouble) => kind === "raised" && MISUSE.test(line);

const isAccepted = (command?: CommandStep) => command !== undefined && !troublesOf(command).some(isMisuse);

/** Whether a command can mend such an error. */
export function mayMend(
  { command, calls }: CommandStep,
  { kind, line, file }: Trouble,
  diagnosis = "",
): boolean {
  // What is set up on another machine does not help this one's shell.
  if (OF_SHELL.test(line) && command.startsWith("ssh ")) return false;
  const made = programCalls(calls ?? command);
  const runs = (pattern: RegExp) => made.some((call) => pattern.test(call));
  const removed = made.flatMap((call) => (call.startsWith("rm ") ? call.split(" ") : []));
  if (
    removed.some((path) => path.includes("/") && path.length > 5 && file?.includes(path.replace(/\*$/, "")))
  )
    return true;
  if (kind === "format" || kind === "lint") return runs(REWRITES);
  const usual = REMEDIES.find(([error]) => error.test(line));
  if (usual) return runs(usual[1]);
  const isLacking = LACKS_BUILD.test(line);
  const needsBuild = STALE_BUILD.test(diagnosis) || (isLacking && kind === "raised" && !OF_SHELL.test(line));
  if (needsBuild && runs(/^\w+ (?:\S+ ){0,3}build\b/)) return true;
  return runs(kind === "compile" && !isLacking ? /^\w+ (?:\S+ ){0,3}\S*generate\b/ : PREPARES);
}
