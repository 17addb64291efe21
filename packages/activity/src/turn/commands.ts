import { clipped, cut } from "@backtrail/ranking";
import { errorLines, statedErrors, statesFailure } from "../failures/error-lines.js";
import { actingCalls, activeCalls } from "../shell/calls.js";
import { absolutePath } from "./paths.js";
import type { CommandStep } from "./steps.js";

const COMMAND_LENGTH = 1000;
const LEADING_CD = /^\s*cd\s+(?:"([^"$`]+)"|'([^']+)'|([^\s;&|$`]+))\s*(?:&&|;|\n)\s*/;
/** After these, the exit code is that of another program. */
const HIDES_EXIT_CODE = /\||;|\n/;
/** The errors that these show are another program's. */
const SHOWS_LOG = /\blogs\b|\.log\b|\bjournalctl\b|\bgh run view\b/;
/** A command without the `cd` that leads it, and where that went. */
function withoutCd(command: string): { command: string; directory: string } {
  const [whole = "", ...names] = LEADING_CD.exec(command) ?? [];
  return { command: command.slice(whole.length).trim(), directory: names.find(Boolean) ?? "" };
}

/** What is kept of a command that ran in `directory`. */
export function commandStepOf(
  line: string,
  directory: string,
  result: { exitCode: number | null; isError: boolean; output: () => string },
): Omit<CommandStep, "step" | "time" | "ref"> {
  const { command, directory: entered } = withoutCd(line);
  const { exitCode, isError, output } = result;
  const acts = () => actingCalls(command).length > 0;
  const hidesFailure = () => HIDES_EXIT_CODE.test(command) && acts() && statesFailure(output());
  const failed = isError || Boolean(exitCode) || hidesFailure();
  const logged = () => (SHOWS_LOG.test(command) ? statedErrors(output()) : []);
  // With no exit code, the output may be the user's reason for refusing the command.
  const errors = failed ? errorLines(output(), exitCode !== null) : logged();
  return {
    command: clipped(command, COMMAND_LENGTH),
    ...(command.length > COMMAND_LENGTH && { calls: cut(activeCalls(command).join("; "), COMMAND_LENGTH) }),
    directory: entered ? absolutePath(entered, directory) : directory,
    exitCode,
    ok: failed ? false : exitCode === 0 || null,
    ...(errors.length > 0 && { errors }),
  };
}
