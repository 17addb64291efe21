import { isAssent } from "../talk/assent.js";
import type { TurnSummary } from "./summary.js";

const FIX = /\b(?:fix(?:e[sd])?|bug|crash(?:es|ed)?|flaky|regression|broken)\b/i;
const REFACTOR = /\b(?:refactor\w*|renam(?:e|ed|ing)|simplif\w+|extract(?:ed)?|clean(?:ed)? ?up)\b/i;
const FEATURE = /\b(?:add|implement|creat|introduc)(?:e?s|e?d|e)?\b/i;
/** With these intents, commands do something rather than look at something. */
const ACTING = new Set(["deploy-release", "git-commands", "run-build-app"]);

/**
 * What kind of work a turn was, guessed from its steps and its words.
 *
 * @param title - A sentence that says what it did.
 */
export function kindOfWork(
  turn: TurnSummary,
  title = "",
): "discovery" | "change" | "bugfix" | "refactor" | "feature" {
  if (turn.changes.length === 0) {
    const isOrder = ACTING.has(turn.intent ?? "") || isAssent(turn.prompt);
    return turn.commits.length > 0 || (isOrder && turn.commands.length > 0 && turn.reads.length === 0)
      ? "change"
      : "discovery";
  }
  const said = [turn.prompt.slice(0, 200), title, ...turn.commits.map(({ subject }) => subject)].join("\n");
  if (turn.intent === "bug-fixes" || FIX.test(said)) return "bugfix";
  if (REFACTOR.test(said)) return "refactor";
  return FEATURE.test(said) ? "feature" : "change";
}
