import type { Part } from "@backtrail/schema";

/** Calls that keep a list or end the turn, and do no more work. */
const BOOKKEEPING = /^(?:todowrite|write_todos|update_plan|update_goal|task_complete|report_intent)$/i;
/** A reply whose call was not recorded still announces one. */
const ANNOUNCES = /[:：]\s*$|^(?:now,? )?let me (?!know)[^\n]*$/i;

/**
 * The position of the last reply with which the agent ended its work, or -1. A remark between two calls is none, nor
 * is a reply that was interrupted, or a short nod to a background task that ended after the answer.
 */
export function lastAnswerIn(parts: readonly Part[]): number {
  let [answer, reply, isAside] = [-1, -1, false];
  const lengthAt = (at: number) => parts[at]?.text.length ?? 0;
  const settle = () => {
    if (reply >= 0 && !(isAside && lengthAt(reply) < lengthAt(answer))) answer = reply;
    reply = -1;
  };
  for (const [at, part] of parts.entries()) {
    if (part.type === "reply") {
      const text = part.text.trim();
      if (text && !part.isError) reply = ANNOUNCES.test(text) ? -1 : at;
    } else if (part.type === "interruption" || (part.type === "toolCall" && !BOOKKEEPING.test(part.name))) {
      [reply, isAside] = [-1, false];
    } else if (["prompt", "plan", "notification", "agentMessage"].includes(part.type)) {
      const hasAnswered: boolean = reply >= 0 || isAside;
      settle();
      isAside = hasAnswered && part.type === "notification";
    }
  }
  settle();
  return answer;
}
