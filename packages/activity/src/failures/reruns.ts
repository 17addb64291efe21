import { activeCalls, programCalls } from "../shell/calls.js";
import { runsTests } from "../shell/test-runs.js";
import type { CommandStep } from "../turn/steps.js";
import { stemOf, type Trouble } from "./trouble.js";

const LAUNCHER = /^(?:(?:npx|bunx|rtk|(?:uv|poetry) run|(?:pnpm|npm) exec|mise (?:x|exec)(?: \S+)*? --) )+/;
/** Flags whose value names no file or test. */
const SETTING =
  / (?:--(?:timeout|bin|features|reporter|target|test-threads|max-diagnostics|workers)|-[DWj]) [^\s-]\S*/g;
/** The calls that can report each kind of fault. */
const REPORTS = {
  format: /\b(?:lint|biome|prettier|fmt|format|ruff|black)\b/,
  lint: /\b(?:\w*lint|biome|clippy|ruff|flake8)\b|\brun check\b/,
  compile: /\b(?:tsc|type-?check|build|clippy|vet|mypy|pyright|cargo (?:check|test|nextest)|go test)\b/,
};
const TASK = /^(?:test|t|lint|build|check|type-?check|clippy|vet|fmt|format|nextest)(?:[:-]|$)/;
/** A run on other code than the working tree's, or without the checks. */
const LEAVES_TREE = /\bgit (?:stash(?! pop)|checkout|switch)\b|--no-verify|\bHUSKY=0/;

const wordsOf = (call: string) =>
  call
    .replace(LAUNCHER, "")
    .replace(SETTING, "")
    .split(" ")
    .filter((word) => !word.startsWith("-") && word !== "run");

function callsOf({ command, calls }: CommandStep): string[] {
  // Two inline scripts share nothing but their interpreter.
  const active = activeCalls(calls ?? command).filter(
    (call) => !call.includes("…") && !command.includes("<<"),
  );
  return [...active, ...programCalls(command).flatMap((call) => /^git commit\b/.exec(call) ?? [])];
}

/**
 * Whether a command would show the error again if it were still there.
 *
 * @param failed - The command that failed with it. Null when it stood in a prompt or a log.
 * @param cwd - The session's own directory.
 */
export function repeats(
  later: CommandStep,
  failed: CommandStep | null,
  trouble: Trouble,
  cwd?: string,
): boolean {
  // A client's shell may stay where a `cd` took it, so the session's own directory says nothing.
  if (failed && later.directory !== failed.directory && later.directory !== cwd && failed.directory !== cwd)
    return false;
  if (LEAVES_TREE.test(later.command)) return false;
  if (later.command === failed?.command) return true;
  const { kind } = trouble;
  const isTest =
    kind === "test" || (kind === "raised" && (failed ? runsTests(failed.command) : isPanic(trouble)));
  const reports = (call: string) =>
    isTest ? runsTests(call) : kind !== "raised" && REPORTS[kind].test(call);
  const all = failed ? callsOf(failed) : [];
  const suspects = all.filter(reports);
  // In a long script, an error of no known check may be any call's.
  if (suspects.length === 0 && kind === "raised" && failed && programCalls(failed.command).length > 5)
    return false;
  const wanted = (suspects.length > 0 ? suspects : all.slice(-1)).map(wordsOf);
  return callsOf(later).some((call) => {
    const words = wordsOf(call);
    if (wanted.some((each) => covers(words, each, trouble))) return true;
    if (!reports(call)) return false;
    // Cargo compiles all tests, whichever of them it runs.
    if (kind === "compile" && /^cargo test\b/.test(call)) return true;
    const chosen = words.slice(
      Math.max(
        0,
        words.findIndex((word) => TASK.test(word)),
      ) + 1,
    );
    // Cargo's last argument narrows the others, where other runners' arguments add up.
    if ((call.startsWith("cargo ") ? chosen.slice(-1) : chosen).some((word) => selects(word, trouble)))
      return true;
    // A hook or a log does not tell which command it ran, so any whole check of that kind stands in.
    return suspects.length === 0 && chosen.every((word) => word === ".") && (!isTest || failed !== null);
  });
}

const isPanic = ({ line }: Trouble) => /^thread '.*::/.test(line);

/** Whether a call does all that the failed one did, or the part of it that had the error. */
function covers(later: readonly string[], failed: readonly string[], trouble: Trouble): boolean {
  const [short, long] = later.length < failed.length ? [later, failed] : [failed, later];
  const more = long.slice(short.length);
  if (short.length === 0 || !short.every((word, at) => word === long[at])) return false;
  // `make clean` is no run of `make`, but `pytest tests/a.py` is one of `pytest`.
  if (short.length === 1 && !more.every((word) => /[./]/.test(word))) return false;
  const wasNarrow = /[./]|::/.test(failed.slice(1).at(-1) ?? "");
  return long === failed || more.length === 0 || wasNarrow || more.some((word) => selects(word, trouble));
}

/** Whether an argument picks the file or the test that had the error. */
function selects(word: string, { file, line }: Trouble): boolean {
  const name = word.replace(/^\.\/|\/?(?:\.\.\.)?$/g, "");
  if (name.length < 4) return false;
  return (
    line.includes(name) || (file !== undefined && (file.includes(name) || stemOf(file) === stemOf(name)))
  );
}

/** Whether a run's own output or exit code shows that the check which reported the error has passed. */
export function provesPass({ ok, proof, command }: CommandStep, { kind }: Trouble): boolean {
  if (ok === false || !proof) return false;
  return proof !== "check" || !runsTests(command) || (kind !== "test" && kind !== "raised");
}

/** Whether a command is the failed one, called in another way. */
export function corrects(later: CommandStep, failed: CommandStep): boolean {
  const tasks = (step: CommandStep) => callsOf(step).map((call) => wordsOf(call).slice(0, 2).join(" "));
  const wanted = tasks(failed);
  return later.command !== failed.command && tasks(later).some((task) => wanted.includes(task));
}
