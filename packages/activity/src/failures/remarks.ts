import { isAssent } from "../talk/assent.js";
import type { Remark } from "../turn/steps.js";
import { speaksOf, type Trouble } from "./trouble.js";

const ASKS_TO_MEND =
  /^\W*(?:\w+\W+){0,3}(?:(?:fix|mend|solve|repair|start|try) (?:it|that|this|them|these|those|again)|continue|go on|again|still)\b/i;
const OF_FAILURE = /\b(?:fail\w*|errors?|issues?|caught|wrong|unused|down|timeout)\b|失敗|失败|錯|错/i;
const EXPLAINS =
  /\b(?:because|caused?|due to|the (?:issue|problem|error|failure|reason)s? (?:is|was|are)|(?:is|are) missing|no longer|still (?:\w+s|use|expect)|expects?|doesn['’]t|does not|isn['’]t|needs? (?:to|an?|the)|instead of|requires?|flagged|rejects?)\b|原因|因為|因为|問題|问题/i;

/** Whether a prompt lets the work on an error go on. */
export function goesOn(prompt: string): boolean {
  return prompt === "" || isAssent(prompt) || (prompt.length < 100 && ASKS_TO_MEND.test(prompt));
}

/**
 * Of what the agent said after a failure, the remark that best explains it.
 *
 * @param isAtHand - Whether the error was all that the agent had before it then, so that a remark need not name it.
 */
export function diagnosisOf(
  remarks: readonly Remark[],
  trouble: Trouble,
  isAtHand: (remark: Remark) => boolean,
): Remark | null {
  const worths = remarks.map((remark) => {
    const { text } = remark;
    const isOnTopic = speaksOf(text, trouble);
    if (!isOnTopic && !isAtHand(remark)) return 0;
    return (
      2 * Number(isOnTopic) +
      2 * Number(EXPLAINS.test(text)) +
      Number(OF_FAILURE.test(text) || text.includes("`"))
    );
  });
  const best = Math.max(0, ...worths);
  return best > 0 ? (remarks[worths.indexOf(best)] ?? null) : null;
}
