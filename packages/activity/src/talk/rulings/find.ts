import type { EventInput, Part } from "@backtrail/schema";
import { actionsOf } from "../../calls/actions.js";
import { plansOf } from "../plans.js";
import { withQuestions } from "../questions.js";
import { decisionOfAgreement } from "./agreement.js";
import { decisionOfAnswer, decisionOfTypedAnswer } from "./answer.js";
import { decisionOfMessage } from "./commit.js";
import { decisionOfChoice, decisionsOfReply, makesOffer } from "./offer.js";
import { LONGEST_TYPED } from "./own-words.js";
import { decisionOfPlan } from "./plan.js";
import type { Ruling } from "./ruling.js";
import { lacksSubject, statedIn } from "./stated.js";

/**
 * The decisions and rules that one part of a main thread settles.
 *
 * @param earlier - What it responds to: the call that asked a question, or else the last prompt, reply or proposed plan.
 * @example
 * rulingsIn({ type: "prompt", author: "human", text: "Never edit generated files." })[0].type; // "rule"
 */
export function rulingsIn(part: Part, earlier?: Part): Ruling[] {
  if (part.type === "plan") return part.isApproved ? decisionOfPlan(part) : [];
  if (part.type === "reply") {
    if (part.isError) return [];
    const recorded = decisionsOfReply(part.text);
    const isAnswer = recorded.length === 0 && earlier?.type === "prompt" && awaitsVerdict(earlier);
    return isAnswer ? decisionOfAgreement(part.text, earlier.text) : recorded;
  }
  if (earlier?.type === "plan" && !earlier.isApproved && plansOf([earlier, part])[0]?.status === "approved")
    return decisionOfPlan(earlier);
  if (part.type !== "prompt" || part.author !== "human" || part.form === "shell") return [];
  const { question } = withQuestions([part, ...(earlier ? [earlier] : [])])[0] as typeof part;
  if (question?.options.some((option) => option.isChosen)) return decisionOfAnswer(question);
  const typed = question ? decisionOfTypedAnswer(question.text, part.text) : [];
  if (typed.length > 0) return typed;
  const chosen = earlier?.type === "reply" && !question ? decisionOfChoice(part.text, earlier.text) : [];
  return [...chosen, ...statedIn(part.text, part.form === "feedback").filter((each) => !lacksSubject(each))];
}

/** Whether a later part can make a decision of this one, so that {@link rulingsIn} needs it as `earlier`. */
export function awaitsVerdict(part: Part): boolean {
  if (part.type === "toolCall") return Array.isArray(part.input.questions);
  if (part.type === "prompt")
    return (
      part.author === "human" &&
      !part.form?.match(/answer|shell|command/) &&
      part.text.length <= LONGEST_TYPED
    );
  return part.type === "plan" ? !part.isApproved : part.type === "reply" && makesOffer(part.text);
}

/** The decisions in the messages of the commits and pull requests among a call's events. */
export function rulingsOfCall(call: Part, result: Part, events: readonly EventInput[]): Ruling[] {
  const titles = events.flatMap(({ type, title }) =>
    (type === "git_commit" || type === "pull_request") && typeof title === "string" ? title : [],
  );
  if (titles.length === 0 || call.type !== "toolCall") return [];
  const commands = actionsOf(call, result).flatMap((each) => (each.type === "command" ? each.command : []));
  return [...new Set(titles)].flatMap((title) => decisionOfMessage(title, commands.join("\nEOF\n")));
}
