import { scriptOf } from "@backtrail/activity";
import { countFacet } from "@backtrail/ranking";
import { parseLocation } from "@backtrail/schema";
import { abridged, oneLine } from "../../core/text/format.js";
import { type Display, type Passage, PLAIN } from "../../core/text/passage.js";
import type { ContentBlock, TurnDetail } from "./schemas.js";
import { callIdOf, stepsOf } from "./steps.js";
import { blockLines, section, turnFrame } from "./turn-text.js";

const PROMPT_CHARACTERS = 450;
const REPLY_CHARACTERS = 1000;
const LINE_CHARACTERS = 56;
/** A turn can have hundreds of steps. Beyond this many, only those near the part have a line each. */
const MOST_LINES = 25;
const NEAR_LINES = 8;
/** The fields of a tool's input that say most about the call, the best first. */
const TELLING_FIELDS = ["command", "cmd", "file_path", "path", "pattern", "query", "url", "description"];

/** One part of a turn, with the turn's prompt and final reply, and a numbered line for each other step. */
export function partPassage(turn: TurnDetail, { style, option }: Display, step?: number): Passage {
  const place = step === undefined ? parseLocation(turn.location ?? "") : null;
  const steps = stepsOf(turn.contentBlocks);
  const isNamed = (block: ContentBlock, at: number) =>
    step !== undefined
      ? at === step - 1
      : block.named || (!!place?.callId && callIdOf(block) === place.callId);
  const named = steps.flatMap((block, at) => (isNamed(block, at) ? at : []));
  const finalReply = steps.findLastIndex((block) => block.kind === "text");
  if (named.length === 0 && place?.field === "assistantMessage" && finalReply >= 0) named.push(finalReply);
  // What the user typed last before the part may be what it answers.
  const queued = steps.findLastIndex(
    (block, at) => block.kind === "queued_prompt" && at < (named[0] ?? Infinity),
  );
  const shown = steps.map((block, at) => {
    if (named.includes(at)) return blockLines(block, style, { wanted: callIdOf(block), length: Infinity });
    if (at === finalReply && block.kind === "text")
      return section(style, "assistant", abridgedStep(block.text, REPLY_CHARACTERS, at));
    if (at === queued && block.kind === "queued_prompt")
      return section(style, "queued prompt", abridgedStep(block.content, PROMPT_CHARACTERS, at));
    // A plan that was handed over stands in place of a prompt.
    if (at === 0 && block.kind === "plan_mode" && turn.userMessage === null)
      return section(style, `plan (${block.status})`, abridgedStep(block.plan, PROMPT_CHARACTERS, at));
    return undefined;
  });
  function abridgedStep(text: string, length: number, at: number): string {
    return abridged(text, length, `${option("step")} ${at + 1}`);
  }

  const distance = (at: number) => Math.abs(at - (named[0] ?? 0));
  const others = steps.flatMap((_, at) => (shown[at] ? [] : at));
  const listed = new Set(
    others
      .sort((a, b) => distance(a) - distance(b))
      .slice(0, others.length > MOST_LINES ? NEAR_LINES : undefined),
  );
  const stepLines = runsOf([...steps.keys()], (at) => Boolean(shown[at])).flatMap((run) => {
    if (shown[run[0]]) return run.flatMap((at) => shown[at] ?? []);
    const lines = runsOf(run, (at) => listed.has(at)).flatMap((each) =>
      listed.has(each[0]) || each.length === 1
        ? each.map((at) => `${at + 1} ${stepLine(steps[at] as ContentBlock)}`)
        : `${each[0] + 1}-${each[0] + each.length} ${tally(each.map((at) => steps[at] as ContentBlock))}`,
    );
    return section(style, "left out", lines.join("\n"));
  });

  const opening = (field: string, text: string | null, length: number) =>
    text &&
    (place?.field === field && named.length === 0
      ? text
      : abridged(text, length, `${option("turn")} ${turn.turnIndex}`));
  const prompt = opening("userMessage", turn.userMessage, PROMPT_CHARACTERS);
  const summary = opening("compactionSummary", turn.compactionSummary, PROMPT_CHARACTERS / 2);
  const isCut =
    others.length > 0 ||
    prompt !== turn.userMessage ||
    summary !== turn.compactionSummary ||
    named.some((at) => isTruncated(steps[at] as ContentBlock));
  const remark = `Left out: open a step by its number with ${option("step")}, or all with ${option("full")}.`;
  return turnFrame({ ...turn, userMessage: prompt, compactionSummary: summary }, style, [
    ...stepLines,
    ...(isCut ? ["", style.dim(remark)] : []),
  ]);
}

/** Splits the positions of steps wherever the answer of `test` changes. */
function runsOf(positions: readonly number[], test: (at: number) => boolean): [number, ...number[]][] {
  const runs: [number, ...number[]][] = [];
  for (const at of positions) {
    const last = runs.at(-1);
    if (last && test(last[0]) === test(at)) last.push(at);
    else runs.push([at]);
  }
  return runs;
}

function isTruncated(step: ContentBlock): boolean {
  return "toolCalls" in step && step.toolCalls.some((call) => call.resultTruncated);
}

/** What kind of step it is, and the text that tells it from others of that kind. */
function describe(step: ContentBlock): [label: string, text: string] {
  const call = step.kind === "tool_calls" ? step.toolCalls[0] : undefined;
  if (!call) {
    const [, label = "", text = ""] = blockLines(step, PLAIN, { length: LINE_CHARACTERS });
    return [label || step.kind, text];
  }
  const actions = call.actions.flatMap(({ command, path }) => [command, path]);
  const texts = [
    ...actions,
    scriptOf(call) || undefined,
    ...TELLING_FIELDS.map((name) => call.input[name]),
    ...Object.values(call.input),
  ];
  const text = texts.find((value): value is string => typeof value === "string") ?? "";
  // Paths differ at their ends.
  const shortened = text.slice(0, 1000).replace(/(?<![\w:/.~])(?:\/[^\s/]+){2,}(?=(?:\/[^\s/]+){2})/g, "...");
  const outcome = call.isRejected ? " (rejected)" : call.isError ? " (failed)" : "";
  return [`${call.name || "result"}${outcome}`, shortened];
}

function stepLine(step: ContentBlock): string {
  const [label, text] = describe(step);
  return [oneLine(label, LINE_CHARACTERS), oneLine(text, LINE_CHARACTERS)].filter(Boolean).join(": ");
}

function tally(steps: readonly ContentBlock[]): string {
  const kinds = countFacet(steps.map((step) => describe(step)[0]));
  return oneLine(kinds.map(({ name, count }) => (count > 1 ? `${name} x${count}` : name)).join(", "), 100);
}
