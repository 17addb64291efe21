import {
  lastAnswerIn,
  lastingChanges,
  plansOf,
  runsOf,
  runsTests,
  type ToolUse,
  testOutcome,
  toolUsesOf,
} from "@backtrail/activity";
import { type Location, type Part, withoutRecall } from "@backtrail/schema";
import type { SessionRecord } from "@backtrail/store";
import { abridged } from "../../core/text/format.js";
import type { View } from "../../core/workspace.js";
import { titleOf } from "../../read/sessions/sessions.js";
import { refTo } from "./refs.js";
import type { Work } from "./schemas.js";
import { type PlacedPart, withDelegated } from "./steps.js";

const MESSAGE_CHARACTERS = 2000;
const PLAN_CHARACTERS = 6000;
const OUTPUT_CHARACTERS = 600;

export function namesOf({ snapshot }: View, session: SessionRecord) {
  const { sessionId } = session;
  return { sessionId, shortId: snapshot.sessions.shortId(sessionId), title: titleOf(session) };
}

/** @param cwd - Paths below it are made relative. */
export function workOf(steps: readonly PlacedPart[], cwd: string): Work {
  const reply = steps.findLast(({ part }) => part.type === "reply" && !part.isError);
  const prompts = steps.filter(({ part }) => part.type === "prompt" && !/^(?:\/[\w:-]+)?$/.test(part.text));
  const parts = steps.map(({ part }) => part);
  const approved = plansOf(parts).findLast(({ status }) => status === "approved");
  const plan = approved && steps[approved.position];
  const answer = steps[lastAnswerIn(parts)];
  return {
    prompts: prompts.map((step) => ({ ...saidIn(step, "userMessage"), ...occasionOf(step.part, parts) })),
    plan: plan ? saidIn(plan, null, PLAN_CHARACTERS) : null,
    interrupted:
      parts.findLast(({ type }) => ["interruption", "prompt", "reply"].includes(type))?.type ===
      "interruption",
    ...effectsOf(withDelegated(steps), cwd),
    lastAnswer: answer && answer !== reply ? saidIn(answer, "assistantMessage") : null,
    lastReply: reply ? saidIn(reply, "assistantMessage") : null,
  };
}

/** What an answer or a correction responds to. */
function occasionOf(prompt: Part, parts: readonly Part[]) {
  if (prompt.type !== "prompt" || prompt.callId === undefined) return {};
  if (prompt.question) return { question: prompt.question.text };
  const call = parts.find((part) => part.type === "toolCall" && part.callId === prompt.callId);
  return call?.type === "toolCall" ? { feedbackOn: call.name } : {};
}

function effectsOf(steps: readonly PlacedPart[], cwd: string): Pick<Work, "files" | "commits" | "lastTest"> {
  const uses = toolUsesOf(steps.map(({ part }) => part));
  const commits = new Map<string, Work["commits"][number]>();
  for (const action of uses.flatMap(({ actions }) => actions)) {
    if (action.type !== "commit") continue;
    const { sha, subject, branch } = action;
    commits.set(sha, { sha, subject, branch });
  }
  const files = lastingChanges(
    uses.flatMap(({ actions }) => actions),
    (path) => relativeTo(cwd, path),
  );
  return { files, commits: [...commits.values()], lastTest: lastTestOf(steps, uses) };
}

/** A slow run gives its result to the later calls that wait for it. */
function lastTestOf(steps: readonly PlacedPart[], uses: readonly ToolUse[]): Work["lastTest"] {
  const calls = new Map(uses.map(({ position, call }) => [position, call]));
  const run = runsOf(uses, ({ text }) => text).findLast(({ command, position }) =>
    runsTests(command, calls.get(position)?.input.description),
  );
  if (!run) return null;
  const { sessionId, agentId, turn } = steps[run.end] as PlacedPart;
  const output = run.outputs
    .map((read) => read())
    .join("\n")
    .trim();
  return {
    command: abridged(run.command, OUTPUT_CHARACTERS),
    outcome: testOutcome(run.exitCode, output),
    output:
      output.length > OUTPUT_CHARACTERS ? output.slice(-OUTPUT_CHARACTERS).replace(/^.*\n/, "") : output,
    ref: refTo(sessionId, { agentId, turn, field: "toolResult", callId: calls.get(run.end)?.callId }),
  };
}

function saidIn(
  { part, sessionId, turn }: PlacedPart,
  field: Location["field"],
  length = MESSAGE_CHARACTERS,
) {
  const text = abridged(withoutRecall(part.text).trim(), length);
  return { turn, text, ref: refTo(sessionId, { turn, field }) };
}

function relativeTo(cwd: string, path: string): string {
  const isBelow = cwd !== "" && path.startsWith(cwd) && /[/\\]/.test(path.charAt(cwd.length));
  return isBelow ? path.slice(cwd.length + 1) : path.replace(/^\.\//, "");
}
