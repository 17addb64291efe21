import type { Part } from "@backtrail/schema";
import { meaningOf } from "../calls/meaning.js";
import type { ToolUse } from "../calls/pair.js";
import { endOf, isWaiting, scriptOf } from "../calls/shell-runs.js";
import { activeCalls } from "../shell/calls.js";

/** A shell command, with all of its output. */
export interface Run {
  /** The place of its call among the parts. */
  position: number;
  /** The place of the last call that gave output of it. */
  end: number;
  command: string;
  /** The directory that the call named, if any. */
  workdir?: string;
  exitCode: number | null;
  isError: boolean;
  /** Its own result, and those of the calls that waited for it. */
  outputs: (() => string)[];
}

const WAITED_FOR = /\bsession_id["']?\s*:\s*(\d+)/;
const WORKDIR = /\bworkdir["']?\s*:\s*"([^"\\]+)"/;
const EXIT_CODE = /"exit_code": ?(\d+)|<exit_code>(\d+)</g;
const CHUNK = /\{[^{}\n]{0,200}?"output": ?"((?:[^"\\\n]+|\\.)*)(?:"\})?/g;
const ESCAPED: Readonly<Record<string, string>> = { n: "\n", r: "\r", t: "\t", u001b: "\x1b" };

/** The commands of a turn. A slow one reports to later calls, which name it by an id that its own result often lacks. */
export function runsOf(uses: readonly ToolUse[], textOf: (part: Part) => string): Run[] {
  const runs: Run[] = [];
  const byId = new Map<string, Run | undefined>();
  let unfinished: Run[] = [];
  let latest: Run | undefined;
  const awaited = ({ input }: ToolUse["call"]) => {
    const { cell_id, session_id, task_id, bash_id, shellId } = input;
    const named = session_id ?? task_id ?? bash_id ?? shellId ?? WAITED_FOR.exec(`${input.input}`)?.[1];
    const id = cell_id === undefined ? String(named) : `cell ${cell_id}`;
    if (byId.has(id)) return byId.get(id);
    const told =
      id.length > 3 ? unfinished.find(({ outputs }) => outputs.at(-1)?.().includes(id)) : undefined;
    // A task may as well be a sub-agent, so it must have been named.
    const guessed = task_id === undefined ? unfinished.findLast(isSlow) : undefined;
    const run = cell_id === undefined ? (told ?? guessed) : latest;
    if (cell_id === undefined) unfinished = unfinished.filter((each) => each !== run);
    byId.set(id, run);
    return run;
  };

  for (const [at, use] of uses.entries()) {
    const { call, result } = use;
    const started = startedBy(use, uses[at + 1]);
    if (started) runs.push(started);
    const run = started ?? (isWaiting(call) ? awaited(call) : undefined);
    latest = run;
    if (!run || !result) continue;
    run.end = use.position;
    const isWrapped = meaningOf(call)?.type !== "shell";
    run.outputs.push(() => (isWrapped ? unwrapped(textOf(result)) : textOf(result)));
    if (isWrapped) run.exitCode = result.exitCode ?? exitCodeIn(result.text, run) ?? run.exitCode;
    if (started && run.exitCode === null && endOf(call, result) === "unknown")
      unfinished = [...unfinished.slice(-8), run];
  }
  return runs;
}

const isSlow = ({ command, exitCode }: Run) => exitCode === null && activeCalls(command).length > 0;

function startedBy({ position, call, result, actions }: ToolUse, next?: ToolUse): Run | undefined {
  const action = actions.find((each) => each.type === "command");
  if (action) {
    const { command, exitCode } = action;
    const isError = result?.isError ?? false;
    const meaning = meaningOf(call);
    return {
      position,
      end: position,
      command,
      workdir: meaning?.type === "shell" ? meaning.workdir : undefined,
      exitCode,
      isError,
      outputs: [],
    };
  }
  const command = call.name === "exec" ? scriptOf(call) : "";
  // Some versions of Codex also record each of the script's commands as a call.
  if (
    command === "" ||
    (next && meaningOf(next.call)?.type === "shell" && command.includes(scriptOf(next.call)))
  )
    return undefined;
  const workdir = WORKDIR.exec(`${call.input.input}`)?.[1];
  return { position, end: position, command, workdir, exitCode: null, isError: false, outputs: [] };
}

/** A script that prints a command's whole result gives its output as a JSON string, which may be cut short. */
function unwrapped(text: string): string {
  if (!text.includes('"output"')) return text;
  return text.replace(
    CHUNK,
    (_, output: string) => `\n${output.replace(/\\(u001b|.)/g, (_, next: string) => ESCAPED[next] ?? next)}`,
  );
}

/** Of several commands in one script, the worst. One that still runs leaves it open. */
function exitCodeIn(text: string, run: Run): number | undefined {
  const codes = Array.from(text.matchAll(EXIT_CODE), ([, json, tagged]) => Number(json ?? tagged));
  const worst = Math.max(run.exitCode ?? 0, ...codes);
  return codes.length === 0 || (worst === 0 && text.includes('"session_id"')) ? undefined : worst;
}
