import { counted, details, localTime, withCommas } from "../../core/text/format.js";
import type { Emphasis, Passage } from "../../core/text/passage.js";
import type { RecallResult } from "./schemas.js";

const MOMENTS = { failures: "Failed", rules: "About to", prompts: "Prompt", collisions: "About to" };

/** Each hint beside what came next, and then the totals. */
export function recallPassage({ hints, totals }: RecallResult, style: Emphasis): Passage {
  const row = (label: string, text: string) => `  ${label.padEnd(9)}${text}`;
  const { failures, rules, prompts, collisions } = totals.hints;
  const share = (given: number, moments: number, noun: string) =>
    `${counted(given, "hint")} on ${counted(moments, noun)}${given > 0 ? `, 1 in ${withCommas(Math.round(moments / given))}` : ""}`;
  return {
    heading: `${counted(hints.length, "hint")} would have been given in ${counted(totals.sessions, "session")}`,
    body: [
      ...hints.flatMap(({ kind, text, project, timestamp, moment, next }) => [
        "",
        details(style.bold(kind), style.accent(project), localTime(timestamp), style.dim(moment.ref)),
        row(MOMENTS[kind], moment.text),
        row("Hint", style.match(text)),
        ...next.map((line, at) => row(at === 0 ? "Next" : "", line)),
      ]),
      "",
      `Prompts     ${share(prompts, totals.prompts, "prompt")}`,
      `Tool calls  ${share(failures + rules + collisions, totals.toolCalls, "call")}: ${details(`failures ${failures}`, `rules ${rules}`, `collisions ${collisions}`)}`,
      `Failures    ${withCommas(totals.failures)} in all. Of the ${totals.fixedBefore} whose error an earlier session had fixed, ${totals.fixedBeforeHinted} got the hint`,
    ],
  };
}
