// Clients hand the model the user's answers and corrections inside a tool's result. These take them out again.
import { answeredWith } from "@backtrail/activity";
import type { Part, Question } from "@backtrail/schema";
import type { PartOf } from "./parts.js";

type Result = PartOf<"toolResult">;

/** What the user typed on rejecting or approving a call, as a list of one or none. */
export function feedback(text: string | undefined, callId?: string): Part[] {
  const typed = text?.trim();
  return typed
    ? [{ type: "prompt", text: typed, author: "human", form: "feedback", ...(callId && { callId }) }]
    : [];
}

/** The result of a call that the user rejected, and then what they typed after `lead`. */
export function rejection(result: Result, lead: RegExp): Part[] {
  const found = lead.exec(result.text);
  const rejected = { ...result, isError: true, isRejected: true };
  if (!found) return [rejected];
  return [
    { ...rejected, text: result.text.slice(0, found.index).trim() },
    ...feedback(result.text.slice(found.index + found[0].length), result.callId),
  ];
}

/** The result of a call that asked questions, and then a prompt for each answer. */
export function answers(result: Result, given: readonly [Question, answer: string | undefined][]): Part[] {
  const { callId } = result;
  const parts = given.flatMap(([asked, answer]): Part[] => {
    const text = answer?.trim();
    if (!text) return [];
    const question = answeredWith(asked, text);
    return [{ type: "prompt", text, author: "human", form: "answer", callId, question }];
  });
  return parts.length > 0 ? [{ ...result, text: "" }, ...parts] : [result];
}

/** The mark that the user stopped the agent. */
export function interruption(): Part {
  return { type: "interruption", text: "" };
}
