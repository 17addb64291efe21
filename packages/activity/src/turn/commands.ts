import { clipped, cut } from "@backtrail/ranking";
import { type Fault, faultsOf, type Report, reportOf, statedFaults } from "../failures/error-lines.js";
import { NO_TESTS_RAN } from "../failures/forms.js";
import { signatureOf } from "../failures/signature.js";
import { actingCalls, activeCalls } from "../shell/calls.js";
import { runsTests } from "../shell/test-runs.js";
import { absolutePath } from "./paths.js";
import type { CommandStep, Faults } from "./steps.js";

const COMMAND_LENGTH = 1000;
const LEADING_CD = /^\s*cd\s+(?:"([^"$`]+)"|'([^']+)'|([^\s;&|$`]+))\s*(?:&&|;|\n)\s*/;
/** After these, the exit code is that of another program. */
const HIDES_EXIT_CODE = /\||;|\n|&\s*$/;
/** After these, an output without errors proves nothing. */
const HIDES_OUTPUT = /\|\s*(?:[ef]?grep|rg|wc|awk|sed|jq)\b|(?<!2)>\s*[^&\s]|&\s*$/;
/** The errors that these show are another run's. */
const SHOWS_LOG = /\blogs\b|\.log\b|\bjournalctl\b|\bgh run view\b/;
/** These run hooks or scripts, though they check nothing themselves. */
const RUNS_HOOKS = /\bgit commit\b|\b(?:npm|pnpm|yarn|pip3?) (?:i|install|add)\b/;
/** A lone call for a program's help only looks, but if it fails, the error is the program's own. */
const ASKS_PROGRAM = /^[^|;&\n]+ --(?:help|version)$/;
/** A look at a file that is not there is no failure of the work. */
const WRONG_GUESS = /No such file|no matches found/;
/** A client's or a package manager's own lines around a program that printed nothing. */
const BANNER = /^[$>] |^\(.* no output\)$|^<(?:exited|shellId)|^Shell cwd was reset/;

/** A command without the `cd` that leads it, and where that went. */
function withoutCd(command: string): { command: string; directory: string } {
  const [whole = "", ...names] = LEADING_CD.exec(command) ?? [];
  return { command: command.slice(whole.length).trim(), directory: names.find(Boolean) ?? "" };
}

interface Result {
  exitCode: number | null;
  isError: boolean;
  output: () => string;
}

/** What is kept of a command that ran in `directory`. */
export function commandStepOf(
  line: string,
  directory: string,
  result: Result,
): Omit<CommandStep, "step" | "time" | "ref"> {
  const { command, directory: entered } = withoutCd(line);
  return {
    command: clipped(command, COMMAND_LENGTH),
    ...(command.length > COMMAND_LENGTH && { calls: cut(activeCalls(command).join("; "), COMMAND_LENGTH) }),
    directory: entered ? absolutePath(entered, directory) : directory,
    exitCode: result.exitCode,
    ...outcomeOf(command, result),
  };
}

/** Faults as a digest keeps them. */
export function keptFaults(faults: readonly Fault[]): Faults {
  if (faults.length === 0) return {};
  return {
    errors: faults.map(({ line }) => line),
    origins: faults.map(({ line: _, ...origin }) => origin),
  };
}

function outcomeOf(
  command: string,
  { exitCode, isError, output }: Result,
): Pick<CommandStep, "ok" | "proof" | "noise" | keyof Faults> {
  const exitedBadly = isError || Boolean(exitCode);
  const acting = actingCalls(command).filter((call) => !call.startsWith("gh api") || exitedBadly);
  const failsToStart = exitedBadly && ASKS_PROGRAM.test(command);
  if (acting.length === 0 && !failsToStart && !RUNS_HOOKS.test(command)) {
    const ok = exitedBadly ? false : exitCode === 0 || null;
    if (SHOWS_LOG.test(command)) return { ok, ...keptFaults(statedFaults(output())) };
    // The rest of the output is a file's text, and the errors in it are not this command's.
    const isOwn = ({ line }: Fault) =>
      /^(?:[a-z][\w-]*|\(eval\)):(?:\d+:)? /.test(line) && !WRONG_GUESS.test(line);
    return {
      ok,
      ...(exitedBadly && keptFaults(faultsOf(reportOf(output().slice(-600)), false).filter(isOwn))),
    };
  }
  const report = reportOf(output());
  const isExitSure = exitCode === 0 && !HIDES_EXIT_CODE.test(command);
  if (exitedBadly || (!isExitSure && showsFailure(report)))
    // With no exit code, the output may be the user's reason for refusing the command.
    return { ok: false, ...keptFaults(faultsOf(report, Boolean(exitCode))) };
  if (report.hasFailed || (SHOWS_LOG.test(command) && !report.passed))
    return { ok: exitCode === 0 || null, ...keptFaults(report.faults) };

  // A run of no tests shows at most that the code compiles.
  if (report.passed !== "tests" && report.lines.some((line) => NO_TESTS_RAN.test(line)) && runsTests(command))
    return { ok: exitCode === 0 || null, ...(isExitSure && { proof: "check" }) };

  const isSilent =
    exitCode === 0 && !HIDES_OUTPUT.test(command) && report.lines.every((line) => BANNER.test(line));
  const proof = report.passed ?? (isExitSure || isSilent ? "exit" : undefined);
  const noise = report.passed ? report.faults.filter(({ kind }) => kind === "raised") : [];
  return {
    ok: exitCode === 0 || proof === "tests" || (proof === "check" && !runsTests(command)) || null,
    ...(proof && { proof: proof === "check" && isExitSure ? "exit" : proof }),
    ...(noise.length > 0 && { noise: [...new Set(noise.map(({ line }) => signatureOf(line)))] }),
  };
}

/** A raised error shows a failure only near the end, where it stopped the program, and if no pass is reported. */
function showsFailure({ hasFailed, passed, faults, lines }: Report): boolean {
  if (hasFailed || passed) return hasFailed;
  const end = lines.slice(-25);
  return faults.some(({ line }) => end.some((each) => line.startsWith(each.slice(0, 80)) && each.length > 8));
}
