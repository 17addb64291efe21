import type { CommandStep, Faults, FileStep, Remark } from "../turn/steps.js";
import type { TurnSummary } from "../turn/summary.js";
import { touchesTerm } from "./edits.js";
import { diagnosisOf, goesOn } from "./remarks.js";
import { isMisuse, type Move, remedyOf } from "./remedy.js";
import { corrects, provesPass, repeats } from "./reruns.js";
import { signatureOf } from "./signature.js";
import { isSameFile, quotedIn, speaksOf, type Trouble, troublesOf } from "./trouble.js";

const CALLS_TO_CORRECT = 3;
/** A remark that does not name the error is taken for one about it only this soon after. */
const [REMARKS_AT_HAND, STEPS_AT_HAND] = [3, 6];
/** The order in which checks usually run. A failure at an earlier stage hides those of the later ones. */
const STAGE = { format: 0, lint: 0, compile: 1, raised: 2, test: 2 };

/** A turn, as {@link episodeOf} needs it. */
export interface EpisodeTurn
  extends Pick<TurnSummary, "prompt" | "errors" | "origins" | "changes" | "commands" | "remarks"> {
  /** Its number in the thread. */
  turn: number;
  /** Tells the turns of later sessions from those of the first. */
  sessionId?: string;
  /** The directory that the session ran in. */
  cwd?: string;
  /** A rewind left it behind. */
  abandoned?: boolean;
}

/** An error, from where it first showed to where it was gone. */
export interface Episode<Turn extends EpisodeTurn = EpisodeTurn> {
  /** The turn in which it showed. */
  turn: Turn;
  /** Null when it was pasted into the prompt. */
  command: CommandStep | null;
  /** The line that names it. */
  error: string;
  /** The file that the output placed it in. */
  file?: string;
  /**
   * `fixed`: something that belongs to the error was changed, and a later run no longer had it. `unconfirmed`: no run
   * shows whether the change helped. `passed`: a run passed, for no known reason. `open`: none of these.
   */
  status: "fixed" | "unconfirmed" | "passed" | "open";
  /** How many runs showed it. */
  attempts: number;
  /** The edits that belong to it, each file's most telling one last. */
  changes: FileStep[];
  /** The commands that mended it. */
  commands: CommandStep[];
  /** What the agent made of it. */
  diagnosis: Remark | null;
  /** The run that passed. Null when none was seen. */
  passed: CommandStep | null;
  /** The turn in which it ended. */
  last: Turn;
}

/**
 * Follows an error to its end.
 *
 * @param turns - The turn in which it showed, those after it, and then any of later sessions.
 * @param signatures - Those to look for, the best first.
 * @param file - Where the error showed in several files, the one to prefer.
 */
export function episodeOf<Turn extends EpisodeTurn>(
  turns: readonly Turn[],
  signatures: readonly string[],
  file?: string,
): Episode<Turn> | null {
  const [turn] = turns;
  const found = turn && firstShowing(turn, signatures, file);
  if (!turn || !found) return null;
  const { command, trouble } = found;
  const shows = ({ errors = [], origins = [] }: Faults) =>
    errors.some((line, at) => {
      const other = origins[at]?.file;
      const isElsewhere = other && trouble.file && !isSameFile(other, trouble.file);
      return !isElsewhere && signatureOf(line) === trouble.signature;
    });
  const moves = turns
    .filter((each) => turn.abandoned || !each.abandoned)
    .flatMap(movesOf)
    .filter((move) => move.turn !== turn || move.step > (command?.step ?? -1));
  const { attempts, end, pass } = endOf(moves, command, trouble, shows, turn.cwd);

  // What was tried before the error last showed did not mend it.
  const latest = attempts.at(-1);
  const start = latest ? moves.indexOf(latest) + 1 : 0;
  const since = moves.slice(start, end && moves.indexOf(end));
  const atWork = turnsAtWork(turns, latest?.turn ?? turn, trouble, shows);
  const failed = latest?.command ?? command;
  const isOnlyError = isAlone(failed ?? turn, trouble);
  const said = (list: readonly Move<Turn>[]) =>
    list.flatMap(({ remark, turn: at }) =>
      remark && (at !== turn || remark.step > (command?.shownAt ?? -1)) ? remark : [],
    );
  const work = since.filter((move) => atWork.has(move.turn));
  const firstEdit = work.findIndex((move) => move.change);
  const isRightAfter = (move: Move<Turn>) =>
    move.turn === (latest?.turn ?? turn) && (!failed || move.step <= (failed.shownAt ?? 0) + STEPS_AT_HAND);
  const isLeadingToEdit = (at: number) => at < firstEdit && (end !== undefined || failed?.ok !== false);
  const early = said(
    work.filter(
      (move, at) => isLeadingToEdit(at) || ((firstEdit < 0 || at < firstEdit) && isRightAfter(move)),
    ),
  ).slice(0, REMARKS_AT_HAND);
  const diagnosis =
    diagnosisOf(said(work), trouble, (remark) => isOnlyError && early.includes(remark)) ??
    diagnosisOf(said(moves.slice(0, start)), trouble, () => false);
  const { changes, commands } = remedyOf({
    trouble,
    failed,
    since,
    end,
    pass,
    atWork,
    isOnlyError,
    diagnosis,
  });

  const isTied = changes.length + commands.length > 0;
  // A pass long after, with no known cause, is other work's.
  const passed = pass && (isTied || atWork.has(pass.turn)) ? pass : undefined;
  const changedIn = since.findLast((move) =>
    changes.some(({ ref, step }) => ref === move.change?.ref && step === move.step),
  )?.turn;
  return {
    turn,
    command,
    error: trouble.line,
    file: trouble.file,
    status: isTied ? (end ? "fixed" : "unconfirmed") : passed ? "passed" : "open",
    attempts: 1 + attempts.length,
    changes,
    commands,
    diagnosis,
    passed: passed?.command ?? null,
    last: changedIn ?? (isTied ? end?.turn : undefined) ?? latest?.turn ?? turn,
  };
}

function firstShowing(turn: EpisodeTurn, signatures: readonly string[], file?: string) {
  const showings = [...turn.commands, null].flatMap((command) =>
    troublesOf(command ?? turn)
      .filter(({ signature }) => signatures.includes(signature))
      .map((trouble) => ({ command, trouble })),
  );
  const rank = ({ trouble }: (typeof showings)[number]) =>
    signatures.indexOf(trouble.signature) -
    (file && trouble.file && isSameFile(file, trouble.file) ? 0.5 : 0);
  return showings.sort((a, b) => rank(a) - rank(b))[0];
}

/** A turn's edits, commands and remarks in order. Where one call is both, as `sed -i` is, the edit comes first. */
function movesOf<Turn extends EpisodeTurn>(turn: Turn): Move<Turn>[] {
  return [
    ...turn.changes.map((change) => ({ turn, step: change.step, change })),
    ...turn.commands.map((command) => ({ turn, step: command.step, command })),
    ...(turn.remarks ?? []).map((remark) => ({ turn, step: remark.step, remark })),
  ].sort((a, b) => a.step - b.step);
}

/** The runs that showed the error again, the first that no longer did, and the first that passed. */
function endOf<Turn>(
  moves: readonly Move<Turn>[],
  first: CommandStep | null,
  trouble: Trouble,
  shows: (faults: Faults) => boolean,
  cwd?: string,
) {
  const failed = first?.ok === false ? first : null;
  let attempts: Move<Turn>[] = [];
  let end: Move<Turn> | undefined;
  let [calls, hasActed] = [0, failed !== null];
  for (const move of moves) {
    const { command } = move;
    hasActed ||= move.change !== undefined;
    if (!command) continue;
    if (shows(command)) {
      // Reading the same log again is no new run.
      if (command.ok === false) [attempts, end, calls] = [[...attempts, move], undefined, 0];
      continue;
    }
    const isCorrection =
      failed !== null && isMisuse(trouble) && ++calls <= CALLS_TO_CORRECT && corrects(command, failed);
    if (!hasActed || (!command.proof && !command.errors)) continue;
    if (!isCorrection && !repeats(command, failed, trouble, cwd)) continue;
    if (provesPass(command, trouble)) return { attempts, end: end ?? move, pass: move };
    // Once a run gets as far and fails in another way, later changes are for that error.
    if (failed && command.ok === false && getsPast(command, trouble)) end ??= move;
  }
  return { attempts, end, pass: undefined };
}

function getsPast({ origins = [], command }: CommandStep, { kind }: Trouble): boolean {
  const isWhole = origins.length < 8 && !/\|\s*(?:tail|head|[ef]?grep|rg)\b/.test(command);
  const asFar = origins.filter((origin) => STAGE[origin.kind] >= STAGE[kind]);
  return isWhole && (kind === "test" ? asFar.some((origin) => origin.kind === "test") : asFar.length > 0);
}

/** The turn in which the error last showed, those that go on from it, and those whose prompt brings it up. */
function turnsAtWork<Turn extends EpisodeTurn>(
  turns: readonly Turn[],
  from: Turn,
  trouble: Trouble,
  shows: (faults: Faults) => boolean,
): Set<Turn> {
  const atWork = new Set([from]);
  for (const [at, turn] of turns.entries()) {
    const previous = turns[at - 1];
    if (!previous || at <= turns.indexOf(from)) continue;
    // An assent after edits agrees to the next piece of work.
    const isNext = atWork.has(previous) && previous.sessionId === turn.sessionId;
    const isWaiting = isNext && (previous === from || previous.changes.length === 0);
    const isRaised = speaksOf(turn.prompt, trouble) && /\b(?:fix|fail|error|broke)/i.test(turn.prompt);
    if (
      shows(turn) ||
      isRaised ||
      (isWaiting && (goesOn(turn.prompt) || actsOnDiagnosis(turn, previous, trouble)))
    )
      atWork.add(turn);
  }
  return atWork;
}

/** Whether a turn edits the code that the turn before it, which changed nothing, quoted when it explained the error. */
function actsOnDiagnosis({ changes }: EpisodeTurn, previous: EpisodeTurn, trouble: Trouble): boolean {
  const terms = (previous.remarks ?? []).flatMap(({ text }) => quotedIn(text));
  return (
    previous.changes.length === 0 && changes.some((change) => touchesTerm(change, { ...trouble, terms }))
  );
}

/** Whether an output's other errors, if any, are in the same file. */
function isAlone({ origins = [] }: Faults, { file }: Trouble): boolean {
  const others = origins.filter((origin) => origin.kind !== "raised" && origin.file && origin.file !== file);
  return file === undefined || others.length === 0;
}
