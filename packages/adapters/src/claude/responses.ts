import { questionsIn } from "@backtrail/activity";
import type { Part, Question } from "@backtrail/schema";
import { arrayOf, isObject, objectOf, stringOf } from "../parsing/fields.js";
import type { PartOf } from "../parsing/parts.js";
import { plans } from "../parsing/plans.js";
import { answers, feedback, rejection } from "../parsing/responses.js";
import type { TranscriptRecord } from "../stream.js";

type Result = PartOf<"toolResult">;

const REJECTED =
  /^(?:The user doesn't want to (?:proceed with this tool use|take this action)|Permission for this tool use was denied)/;
const TYPED_NEXT =
  /(?:To tell you how to proceed, the user said|The user said|The user provided the following reason for the rejection):/;
const HINT_TO_MODEL = "\n\nNote: The user's next message may contain a correction";
/** In a rejection, this list follows the client's own words for a user who wants to talk about the questions. */
const QUESTIONS_LEFT = /the user said:\nThe user (?:wants to clarify|has indicated)[\s\S]*?Questions asked/;
const ANSWERED = /^(?:User has answered your questions|Your questions have been answered): /;
const APPROVED = /^User has approved (?:your|the) plan/;
const APPROVED_PLAN = /\n## Approved Plan[^\n]*:\n/;

const HANDOVER = /^Implement the following plan:\r?\n/;
const AFTER_PLAN =
  /\n\n(?:If you need specific details from before exiting plan mode|If this plan can be broken down into multiple|User feedback on this plan:)/;

/** A tool's result, followed by what the user said or approved in it. */
export function withResponses(result: Result, detail: TranscriptRecord): Part[] {
  const { text } = result;
  if (result.isError)
    return REJECTED.test(text) && result.exitCode === undefined ? rejected(result) : [result];
  // A command or a file may well hold the same words.
  if (detail.stdout !== undefined || detail.file !== undefined) return [result];
  if (isObject(detail.answers) && Array.isArray(detail.questions)) return answered(result, detail);
  if (ANSWERED.test(text))
    return answers(result, pairsIn(text, /"([^"\n]+)"="(.*?)"(?=, "|\. You can| user notes)/gs));
  if (!APPROVED.test(text)) return [result];
  const [notice = "", ...repeated] = text.split(APPROVED_PLAN);
  const approved = plans(stringOf(detail.plan) ?? repeated[0], { isApproved: true, callId: result.callId });
  return [{ ...result, text: notice.trim() }, ...approved];
}

function rejected(result: Result): Part[] {
  const [text = ""] = result.text.split(HINT_TO_MODEL, 1);
  if (!QUESTIONS_LEFT.test(text)) return rejection({ ...result, text }, TYPED_NEXT);
  return answers({ ...result, isRejected: true }, pairsIn(text, /^- "(.+)"\n +Answer: (.+)/gm));
}

function pairsIn(text: string, pair: RegExp): [Question, string | undefined][] {
  return Array.from(text.matchAll(pair), ([, question = "", answer]) => [
    { text: question, options: [] },
    answer,
  ]);
}

function answered(result: Result, detail: TranscriptRecord): Part[] {
  const given = questionsIn(detail).map((question): [Question, string] => {
    const chosen = objectOf(detail.answers)[question.text];
    const answer = (stringOf(chosen) ?? arrayOf(chosen).filter(stringOf).join(", ")).trim();
    const notes = stringOf(objectOf(objectOf(detail.annotations)[question.text]).notes)?.trim();
    // An answer that was typed, not chosen, is recorded as a note too.
    return [question, notes && notes !== answer ? `${answer}\n${notes}` : answer];
  });
  return answers(result, given);
}

/** The plan with which the client opens a session after the user approved it and cleared the context. */
export function handedOverPlan(message: string): Part[] | undefined {
  if (!HANDOVER.test(message)) return undefined;
  const text = message.replace(HANDOVER, "").replaceAll("\r\n", "\n");
  const end = AFTER_PLAN.exec(text)?.index ?? text.length;
  const rest = text.slice(end);
  const plannedIn = /read the full transcript at: .*[\\/]([\w-]+)\.jsonl/.exec(rest)?.[1];
  const approved = plans(text.slice(0, end), {
    isApproved: true,
    ...(plannedIn && { plannedIn }),
  });
  if (approved.length === 0) return undefined;
  return [...approved, ...feedback(/\nUser feedback on this plan:(.*)/s.exec(rest)?.[1])];
}
