import { statedFaults } from "../failures/error-lines.js";
import { commandStepOf, keptFaults } from "../turn/commands.js";
import type { Faults } from "../turn/steps.js";

/** A shell command that has ended. */
export interface EndedCommand {
  command: string;
  output: string;
  /** Absent where the client gives none. */
  exitCode?: number | null;
  isError?: boolean;
}

/** Errors, with the command that showed them unless they were pasted. */
export type ShownFaults = Faults & { command?: string };

const SOUNDS_WRONG = /error|exception|fatal|panic|fail|ERR[!_]|[━●✖]|Diff in /i;

/** The errors of a command, read as those in history were. A pipe can hide a failure from the exit code. */
export function faultsShownBy({
  command,
  output,
  exitCode = null,
  isError = false,
}: EndedCommand): ShownFaults {
  return commandStepOf(command, "", { exitCode, isError, output: () => output });
}

/** The errors that stand in a prompt. */
export function faultsPastedIn(prompt: string): Faults {
  return keptFaults(statedFaults(prompt));
}

/** Whether a command's output is worth a look into history. It is quick for one that went well. */
export function mayHaveFailed(ended: EndedCommand): boolean {
  const isSuspect = ended.isError || Boolean(ended.exitCode) || SOUNDS_WRONG.test(ended.output);
  return isSuspect && faultsShownBy(ended).errors !== undefined;
}
