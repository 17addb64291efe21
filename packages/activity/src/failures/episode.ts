import { actingCalls, activeCalls } from "../shell/calls.js";
import type { CommandStep, FileStep } from "../turn/steps.js";
import type { TurnSummary } from "../turn/summary.js";
import { signatureOf } from "./error-lines.js";

/** How many turns, from that of a failure, are searched for the run that passes. */
export const TURNS_AHEAD = 10;
/** Where no run shows the end, the first of this many turns that changes a file is taken for the answer. */
const TURNS_TO_ANSWER = 3;

/** A turn, as {@link episodeOf} needs it. */
export interface EpisodeTurn extends Pick<TurnSummary, "errors" | "changes" | "commands"> {
  /** Its number in the thread. */
  turn: number;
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
  /** How many runs showed it. */
  attempts: number;
  /** The edits between the failure and the end. */
  changes: FileStep[];
  /** The commands in between that succeeded and may have changed something. */
  commands: CommandStep[];
  /** The run that passed. Null when none was seen. */
  passed: CommandStep | null;
  /** The turn in which it ended. */
  last: Turn;
}

type Move<Turn> = { turn: Turn } & (
  | { command: CommandStep; change?: never }
  | { change: FileStep; command?: never }
);

/**
 * Follows an error through a thread.
 *
 * @param turns - The turn in which it showed, and those after it.
 * @param signatures - Those to look for, the best first.
 */
export function episodeOf<Turn extends EpisodeTurn>(
  turns: readonly Turn[],
  signatures: readonly string[],
): Episode<Turn> | null {
  const [turn] = turns;
  const errorIn = ({ errors = [] }: { errors?: string[] }) => {
    const own = errors.map(signatureOf);
    return errors[own.indexOf(signatures.find((signature) => own.includes(signature)) ?? "")];
  };
  const command = turn?.commands.find(errorIn) ?? null;
  const error = turn && errorIn(command ?? turn);
  if (!turn || error === undefined) return null;

  const moves = turns
    .filter((each) => turn.abandoned || !each.abandoned)
    .flatMap(movesOf)
    .filter((move) => move.turn !== turn || (move.command ?? move.change).step > (command?.step ?? -1));
  const reruns = moves.filter(
    (move) => move.command && command?.ok === false && isRerun(move.command, command, turn.cwd),
  );
  const pass = reruns.find((move) => move.command?.ok && !errorIn(move.command));
  // Once a run fails in another way, this error is gone, and later changes are for that one.
  const gone = reruns.find((move) => move === pass || (move.command?.errors && !errorIn(move.command)));
  const end = gone
    ? { between: moves.slice(0, moves.indexOf(gone)), passed: pass?.command, last: (pass ?? gone).turn }
    : answerOf(turn, moves, command);
  const commands = end.between.flatMap((move) => move.command ?? []);
  return {
    turn,
    command,
    error,
    attempts: 1 + commands.filter(errorIn).length,
    changes: end.between.flatMap((move) => move.change ?? []),
    commands: commands.filter(
      (each) => each.ok && each !== end.passed && actingCalls(each.command).length > 0,
    ),
    passed: end.passed ?? null,
    last: end.last,
  };
}

/** A turn's edits and commands in order. Where one call is both, as `sed -i` is, the edit comes first. */
function movesOf<Turn extends EpisodeTurn>(turn: Turn): Move<Turn>[] {
  const moves: Move<Turn>[] = [
    ...turn.changes.map((change) => ({ turn, change })),
    ...turn.commands.map((command) => ({ turn, command })),
  ];
  return moves.sort((a, b) => (a.command ?? a.change).step - (b.command ?? b.change).step);
}

/** An error from a log or a prompt has no command to run again. The first that succeeds after the changes stands in. */
function answerOf<Turn extends EpisodeTurn>(
  turn: Turn,
  moves: readonly Move<Turn>[],
  command: CommandStep | null,
) {
  const answer = moves.find((move) => move.change && move.turn.turn < turn.turn + TURNS_TO_ANSWER);
  const last = answer?.turn ?? turn;
  const between = moves.filter((move) => move.turn.turn <= last.turn);
  const changed = between.findLastIndex((move) => move.change);
  if (!answer || command?.ok === false) return { between, passed: null, last };
  const isCheck = ({ ok, command }: CommandStep) =>
    ok && actingCalls(command).some((call) => !/^g(?:it|h) /.test(call));
  const check = between.slice(changed).find((move) => move.command && isCheck(move.command));
  return { between: between.slice(0, changed + 1), passed: check?.command, last };
}

/** Whether a command makes the failed one's last call again, flags aside, on more or fewer files. */
function isRerun(later: CommandStep, failed: CommandStep, cwd?: string): boolean {
  // A client's shell may stay where a `cd` took it, so the session's own directory says nothing.
  if (later.directory !== failed.directory && later.directory !== cwd && failed.directory !== cwd)
    return false;
  if (later.command === failed.command) return true;
  // Two inline scripts share nothing but their interpreter.
  const callsOf = ({ command }: CommandStep) =>
    activeCalls(command)
      .filter((call) => !call.includes("…") && !command.includes("<<"))
      .map((call) => call.split(" ").filter((word) => !word.startsWith("-")));
  const wanted = callsOf(failed).at(-1) ?? [];
  return callsOf(later).some((words) => {
    const [short, long] = words.length < wanted.length ? [words, wanted] : [wanted, words];
    // `make clean` is no run of `make`, but `pytest tests/a.py` is one of `pytest`.
    const isSameTask =
      short.length > 1 || (short.length > 0 && long.slice(1).every((word) => /[./]/.test(word)));
    return isSameTask && short.every((word, at) => word === long[at]);
  });
}
