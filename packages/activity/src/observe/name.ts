import { countShared, keywordsOf } from "@backtrail/ranking";
import { activeCalls, programCalls } from "../shell/calls.js";
import { commitCallsOf } from "../shell/commit-calls.js";
import { isAssent } from "../talk/assent.js";
import { statementsOf } from "../talk/prose.js";
import { plainTitle, substanceOf, topicOfRequest } from "../talk/topics.js";
import type { TurnSummary } from "../turn/summary.js";

/** A reply says what it did at its start, or not at all. */
const OPENING_SENTENCES = 4;
const MOST_NAMED = 3;
const LONGEST_NAME = 36;
const ACKNOWLEDGEMENT = /^(?:done|yes|yep|ok(?:ay)?|all (?:done|set)|perfect|great)\s*[,:—–-]\s*/i;
const SPEAKER = /^(?:I(?:['’]ve| have)? )?(?:successfully |now |also |just )?/i;
/** A verb in the past tense with its object, as in "Removed the lock". Chinese marks a finished act with 已 or 了. */
const REPORT =
  /^(?:(?!need|based|expected|related|unrelated|agreed|confirmed|verified|validated|tested|blocked|failed)[a-z]{2,}ed|built|made|wrote|rewrote|ran|split|put|set|took|sent|found|kept) (?!(?:is|are|was|as|by|in|it|them|that|this|those|both|several)\b)\S|^(?:已|[^，。]{1,4}了)/i;
/** Talk of what comes next, of the reader, of the checks, or of something that the sentence does not name. */
const NO_FINDING =
  /^(?:now|let|I|you|your|here|everything|all|both|it|its|that|this|these|those|they|there|yes|no|not|so|but|and|also|if|then|good|want|we|think|because|understood|more)\b|^[^,.]{1,25}: |\bI['’](?:ll|m)\b|[:?：？]$/i;
const PLAN_HEADING = /^#{1,2} (?:(?:implementation )?plan ?[:：–—-] *)?(.+)\n/i;
/** Programs that only serve a script, and say nothing of its purpose. */
const PLUMBING =
  /^(?:xargs|basename|dirname|date|mktemp|read|set|env|printenv|while|do|then|else|source|wait|exit)\b/;
const QUESTION = /[?？]|^(?:what|why|how|when|where|which|who|is|are|does|do|did|should)\b/i;
const ASKS_FOR_WORK = /\b(?:can|could|would) (?:you|we)\b|\bplease\b/i;
const GIT_WORK = /^git (?:commit|checkout|switch|stash|restore)\b|^gh (?:pr|issue) \w+/;

/**
 * A title that tells what a turn did. What it committed or was planned to do is the best evidence, then its own
 * report. Where its words tell nothing, as with "continue" and "All done!", its files and commands do.
 *
 * @param laterCommit - The subject of a later turn's commit that took in its edits.
 */
export function nameOfTurn(turn: TurnSummary, laterCommit?: string): string {
  const subjects = committedSubjects(turn);
  const hasChanged = turn.changes.length > 0;
  if (subjects.length > 0) return `${hasChanged ? "" : "Committed: "}${subjects.slice(0, 2).join("; ")}`;

  const plan = plainTitle(PLAN_HEADING.exec(turn.prompt)?.[1] ?? "");
  if (substanceOf(plan) >= 2) return hasChanged ? plan : `Looked into: ${plan}`;

  const sentences = statementsOf(turn.reply)
    .slice(0, OPENING_SENTENCES)
    .map((sentence) => plainTitle(sentence).replace(ACKNOWLEDGEMENT, ""));
  const report = sentences
    .map((sentence) => sentence.replace(SPEAKER, ""))
    .find((sentence) => REPORT.test(sentence) && substanceOf(sentence) >= 4 && !/[?？]$/.test(sentence));
  if (report) return capitalized(report.replace(/[:：]$/, ""));

  const request = isAssent(turn.prompt) ? undefined : topicOfRequest(turn.prompt).request;
  const asked = request && substanceOf(request) >= 3 ? request : undefined;
  const errand = isAssent(turn.prompt) ? "" : plainTitle(turn.prompt);
  const purpose = asked ?? laterCommit ?? errand;
  if (hasChanged) return `Changed ${namesOf(turn.changes)}${purpose && ` for: ${purpose}`}`;
  const wanted = keywordsOf(turn.prompt);
  const finding = sentences
    .slice(0, 2)
    .find(
      (sentence) =>
        !NO_FINDING.test(sentence) &&
        substanceOf(sentence) >= 3 &&
        countShared(keywordsOf(sentence), wanted) > 0,
    );
  const steps = stepsOf(turn);
  if (finding) return `${steps ? "Found" : "Explained"}: ${finding}`;
  // Opening one file or printing something is no more than a way to an answer.
  const isSlight =
    turn.reads.length <= 1 && turn.commands.every(({ command }) => activeCalls(command).length === 0);
  if (
    asked &&
    ((isSlight && !steps.startsWith("Ran git")) || (QUESTION.test(asked) && !ASKS_FOR_WORK.test(asked)))
  )
    return `Answered: ${asked}`;
  if (steps) return `${steps}${purpose && ` for: ${purpose}`}`;
  return sentences.find((sentence) => substanceOf(sentence) >= 2) ?? errand;
}

/** A wrapper or `--quiet` hides a commit's hash, but the command still gives its subject. */
function committedSubjects({ commits, commands }: TurnSummary): string[] {
  const subjects =
    commits.length > 0
      ? commits.map(({ subject }) => subject)
      : commands.flatMap(({ command, ok }) =>
          ok === false ? [] : commitCallsOf(command).flatMap(({ subject }) => subject ?? []),
        );
  return [...new Set(subjects)].filter(Boolean);
}

/** Such as "Ran git push, npm test" or "Read cart.ts". Empty for a turn that only talked. */
function stepsOf({ commands, reads }: TurnSummary): string {
  const callsBy = (split: (command: string) => string[]) =>
    commands
      .flatMap(({ command }) => split(command))
      .map((call) => call.replace(/^\S+ (?=git |gh )/, ""))
      .filter((call) => !PLUMBING.test(call));
  const all = callsBy(programCalls);
  const active = [...all.filter((call) => GIT_WORK.test(call)), ...callsBy(activeCalls)];
  if (reads.length > 0 && reads.length >= active.length) return `Read ${namesOf(reads)}`;
  const programs = (active.length > 0 ? active : all).flatMap(
    (call) => /^(?:\S*\/)?([a-z][\w.-]*(?: [a-z][a-z:-]*(?= |$)){0,2})/.exec(call)?.[1] ?? [],
  );
  return programs.length > 0 ? `Ran ${[...new Set(programs)].slice(0, MOST_NAMED).join(", ")}` : "";
}

function namesOf(steps: readonly { path: string }[]): string {
  const own = steps.filter(({ path }) => !/^[/~]/.test(path));
  const names = [
    ...new Set((own.length > 0 ? own : steps).map(({ path }) => path.slice(path.lastIndexOf("/") + 1))),
  ];
  const shown = names.slice(0, MOST_NAMED).filter((name) => name.length <= LONGEST_NAME);
  if (shown.length === 0) return names.length === 1 ? `${names[0]}` : `${names.length} files`;
  return shown.join(", ") + (names.length > shown.length ? ` and ${names.length - shown.length} more` : "");
}

/** An identifier keeps its case. */
function capitalized(sentence: string): string {
  return sentence.replace(/^[a-z](?=[a-z]* )/, (first) => first.toUpperCase());
}
