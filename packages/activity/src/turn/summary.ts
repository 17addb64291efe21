import { classifyIntent, cut } from "@backtrail/ranking";
import { opensTurn, type Part } from "@backtrail/schema";
import { editedLines } from "../calls/edits.js";
import { toolUsesOf } from "../calls/pair.js";
import { statedFaults } from "../failures/error-lines.js";
import { commandStepOf, keptFaults } from "./commands.js";
import { absolutePath } from "./paths.js";
import { runsOf } from "./runs.js";
import type { Faults, Remark, Step, Steps } from "./steps.js";

const PROMPT_LENGTH = 600;
const REPLY_LENGTH = 1500;
const SUBJECT_LENGTH = 200;
/** Within so many parts after an error, so many lines of an edit are kept. */
const [STEPS_TO_MEND, FULLER_LINES] = [40, 24];
const REMARK_LENGTH = 500;
/** How many replies after an error are kept. Its cause is often found only after a look at the code. */
const REMARKS_PER_ERROR = 4;

/** What a turn did and said, in brief. It is plain JSON. */
export interface TurnSummary extends Steps, Faults {
  /** What kind of request the prompt is, such as `bug-fixes`. */
  intent: string | null;
  /** The start of the prompt. */
  prompt: string;
  /** The errors that were pasted into the prompt. */
  errors: string[];
  /** The first replies after each error, of a command or of the prompt. */
  remarks?: Remark[];
  /** The start of the last reply. */
  reply: string;
  /** Its address. Null when the turn has no reply. */
  replyRef: string | null;
}

/** Options of {@link summarizeTurn}. `position` is a part's place in the turn, from 0. */
export interface SummaryOptions {
  /** The directory that the session ran in. */
  cwd?: string;
  /** Gives a file its name, as {@link projectPaths} does. Default: the path as the call gave it. */
  nameOf?(path: string): string;
  /** A part's address and time. Default: an empty ref, and no time. */
  placeOf?(position: number): Pick<Step, "ref" | "time">;
  /** The text to read of a prompt, reply or result, such as all of an output that was cut. Default: its `text`. */
  wholeText?(part: Part): string;
}

/** Sums up one turn from its parts. */
export function summarizeTurn(parts: readonly Part[], options: SummaryOptions = {}): TurnSummary {
  const {
    cwd = "",
    nameOf = (path) => path,
    placeOf = () => ({ ref: "", time: null }),
    wholeText = ({ text }) => text,
  } = options;
  const prompt = parts
    .filter((part) => (part.type === "prompt" || opensTurn(part)) && part.text.trim())
    .map(wholeText)
    .join("\n");
  const replyAt = parts.findLastIndex((part) => part.type === "reply" && !part.isError && part.text.trim());
  const reply = parts[replyAt];
  const steps = stepsOf(parts, { cwd, nameOf, placeOf, wholeText });
  const pasted = keptFaults(statedFaults(prompt));
  const failedAt = steps.commands.flatMap(({ shownAt }) => shownAt ?? []);
  const remarks = remarksAfter(pasted.errors ? [0, ...failedAt] : failedAt, parts, placeOf);
  return {
    intent: (prompt && classifyIntent(prompt)) || null,
    prompt: cut(prompt.trim(), PROMPT_LENGTH),
    errors: [],
    ...pasted,
    ...(remarks.length > 0 && { remarks }),
    reply: reply ? cut(wholeText(reply).trim(), REPLY_LENGTH) : "",
    replyRef: reply ? placeOf(replyAt).ref : null,
    ...steps,
  };
}

function remarksAfter(
  positions: readonly number[],
  parts: readonly Part[],
  placeOf: Required<SummaryOptions>["placeOf"],
): Remark[] {
  const starts = new Set(positions);
  let wanted = 0;
  return parts.flatMap((part, step) => {
    if (starts.has(step)) wanted = REMARKS_PER_ERROR;
    if (part.type !== "reply" || part.isError || !part.text.trim() || wanted-- <= 0) return [];
    return { step, ...placeOf(step), text: cut(part.text.trim(), REMARK_LENGTH) };
  });
}

function stepsOf(
  parts: readonly Part[],
  { cwd, nameOf, placeOf, wholeText }: Required<SummaryOptions>,
): Steps {
  const steps: Steps = { reads: [], changes: [], commands: [], commits: [] };
  const seen = new Set<string>();
  const uses = toolUsesOf(parts);
  for (const { position, end, command, workdir, exitCode, isError, outputs } of runsOf(uses, wholeText)) {
    const output = () => outputs.map((read) => read()).join("\n");
    const step = commandStepOf(command, workdir ? absolutePath(workdir, cwd) : cwd, {
      exitCode,
      isError,
      output,
    });
    steps.commands.push({
      step: position,
      ...placeOf(position),
      ...step,
      ...(step.errors && { shownAt: end }),
    });
  }
  const followsError = (position: number) =>
    steps.commands.some(({ errors, step }) => errors && step < position && position < step + STEPS_TO_MEND);
  for (const { position, call, actions } of uses) {
    if (actions.length === 0) continue;
    const at = { step: position, ...placeOf(position) };
    for (const action of actions) {
      if (action.type === "fileChange") {
        const fuller = followsError(position) && editedLines(call, action.path, FULLER_LINES);
        const lines = editedLines(call, action.path);
        steps.changes.push({ ...at, path: nameOf(action.path), ...lines, ...(fuller && { fuller }) });
      } else if (action.type === "fileRead") {
        const path = nameOf(action.path);
        if (!seen.has(path)) steps.reads.push({ ...at, path });
        seen.add(path);
      } else if (action.type === "commit") {
        const { sha, subject, branch } = action;
        steps.commits.push({ ...at, sha, subject: cut(subject, SUBJECT_LENGTH), branch });
      }
    }
  }
  return steps;
}
