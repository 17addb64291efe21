import { countShared, keywordsOf } from "@backtrail/ranking";
import { activeCalls, programCalls } from "../shell/calls.js";
import { commitCallsOf } from "../shell/commit-calls.js";
import { isAssent } from "../talk/assent.js";
import { statementsOf } from "../talk/prose.js";
import { leansOnTalk, plainTitle, specificityOf, topicOfRequest } from "../talk/topics.js";
import type { TurnSummary } from "../turn/summary.js";

/** A reply says what it did at its start, or not at all. */
const OPENING_SENTENCES = 4;
/** Where the prompt says nothing either, the list of changes below the opening is read too. */
const MOST_SENTENCES = 8;
const MOST_NAMED = 3;
const LONGEST_NAME = 36;
const ACKNOWLEDGEMENT = /^(?:done|yes|yep|ok(?:ay)?|all (?:done|set)|perfect|great)\s*[,:—–-]\s*/i;
const SPEAKER = /^(?:I(?:['’]ve| have)? )?(?:successfully |now |also |just )?/i;
/** A verb in the past tense with its object, as in "Removed the lock". Chinese marks a finished act with 已 or 了. */
const REPORT =
  /^(?:(?!need|based|expected|related|unrelated|agreed|confirmed|verified|validated|tested|blocked|failed)[a-z]{2,}ed|built|made|wrote|rewrote|ran|split|put|set|took|sent|found|kept) (?!(?:is|are|was|as|by|in|it|them|that|this|those|several|to)\b)\S|^(?:已|[^，。]{1,4}了)/i;
/** Talk of what comes next, of the reader, of the checks, or of something that the sentence does not name. */
const NO_FINDING =
  /^(?:now|or|maybe|let|I|you|your|here|everything|all|both|it|its|that|this|these|those|they|there|yes|no|not|so|but|and|also|if|then|good|want|we|think|because|understood|more)\b|^[^,.]{1,25}: |\bI['’](?:ll|m)\b|[:?：？]$/i;
const SLASH_COMMAND = /^\/[\w:-]+(?: |$)/;
const LIST_ITEM = /^[ \t]*(?:[-*]|\d+\.) /m;
/** A last word that waits for the list or the code below it. */
const DANGLING =
  / (?:is|are|was|were|has|have|shows?|this|these|as|via|with|by|to|for|from|in|at|that|like|\w+(?:ing|ly))[:：]$/;
const FILE_LABEL = /^\S+\.\w+(?::\d+)? ?[:—–-] /;
const ANSWER_LABEL =
  /^(?:short (?:answer|version)|tl;?dr|summary|root cause|problem|confirmed|result|answer|the (?:issue|problem|fix)): /i;
const RESULT = /\b(?:now|no longer) \w|\b(?:is|are|has been|have been) (?:\w+ed|gone)\b/i;
const AIM = /^(?:I['’](?:ll|m going to)|I will|let me) (?:now |first )?(?!\w+ (?:it|this|that)\b)([^,;:]+)/i;
const PLAN_HEADING = /^#{1,2} (?:(?:implementation )?plan ?[:：–—-] *)?(.+)\n/i;
/** Programs that only serve a script, and say nothing of its purpose. */
const PLUMBING =
  /^(?:xargs|basename|dirname|date|mktemp|read|set|env|printenv|while|do|then|else|source|wait|exit|for|if|sleep)\b/;
const QUESTION = /[?？]|^(?:what|why|how|when|where|which|who|is|are|does|do|did|should)\b/i;
const ASKS_FOR_WORK = /\b(?:can|could|would) (?:you|we)\b|\bplease\b/i;
const OF_DOCS = /\b(?:docs?|document\w*|readme|notes?|plans?)\b|\.md\b/i;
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
  if (specificityOf(plan) >= 2) return hasChanged ? plan : `Looked into: ${plan}`;

  const sentences = sentencesIn(turn.reply);
  const opening = sentences.slice(0, OPENING_SENTENCES);
  const report = reportIn(opening, 4);
  if (report) return report;

  const request = isAssent(turn.prompt) ? undefined : topicOfRequest(turn.prompt).request;
  const asked = request && specificityOf(request) >= 3 ? request : undefined;
  const errand = isAssent(turn.prompt) ? "" : plainTitle(turn.prompt);
  // A prompt that goes on from earlier talk says less than almost any statement of the reply.
  const isLeaning = !asked || leansOnTalk(asked);
  // A commit of code often sweeps up notes that were written for something else.
  const isSweptUp =
    turn.changes.every(({ path }) => path.endsWith(".md")) && !OF_DOCS.test(laterCommit ?? "");
  const commit = isSweptUp ? undefined : laterCommit;
  const purpose = (isLeaning && commit) || (asked ?? errand);
  if (hasChanged) {
    const told = isLeaning && !commit ? (reportIn(sentences, 3) ?? resultIn(sentences)) : undefined;
    return told ?? `Changed ${namesOf(turn.changes)}${purpose && ` for: ${purpose}`}`;
  }
  const wanted = keywordsOf(turn.prompt);
  const steps = stepsOf(turn);
  if (steps && SLASH_COMMAND.test(errand)) return `Ran ${errand}`;
  const isFinding = (sentence: string, words: number) =>
    !NO_FINDING.test(sentence) && specificityOf(sentence) >= words;
  // An item of a list means little without the line that leads to it.
  const prose = () => sentencesIn(turn.reply.split(LIST_ITEM, 1)[0] ?? "").slice(0, OPENING_SENTENCES);
  const finding =
    opening
      .slice(0, 2)
      .map(withoutLabel)
      .find((sentence) => isFinding(sentence, 3) && countShared(keywordsOf(sentence), wanted) > 0) ??
    (isLeaning
      ? prose()
          .map(withoutLabel)
          .find((sentence) => isFinding(sentence, 4))
      : undefined);
  if (finding) return reportIn([finding], 0) ?? `${steps ? "Found" : "Explained"}: ${finding}`;
  // "Merged PR #12" has few words, but says more than the commands that did it.
  const brief =
    reportIn(opening, 3) ??
    reportIn(
      opening.filter((sentence) => /#\d/.test(sentence)),
      0,
    );
  if (brief && steps) return asked && !isLeaning ? `${brief.replace(/\.$/, "")} for: ${asked}` : brief;
  const aim = isLeaning ? opening.map((sentence) => AIM.exec(sentence)?.[1] ?? "") : [];
  const stated = aim.find((words) => specificityOf(words) >= 3);
  if (stated) return `Set out to ${stated}`;
  // Opening one file or printing something is no more than a way to an answer.
  const isSlight =
    turn.reads.length <= 1 && turn.commands.every(({ command }) => activeCalls(command).length === 0);
  if (
    asked &&
    ((isSlight && !steps.startsWith("Ran git")) || (QUESTION.test(asked) && !ASKS_FOR_WORK.test(asked)))
  )
    return `Answered: ${asked}`;
  if (steps) return `${steps}${purpose && ` for: ${purpose}`}`;
  return opening.find((sentence) => specificityOf(sentence) >= 2) ?? errand;
}

function sentencesIn(reply: string): string[] {
  return statementsOf(reply)
    .slice(0, MOST_SENTENCES)
    .map((sentence) => plainTitle(sentence).replace(ACKNOWLEDGEMENT, ""));
}

/** The first sentence that reports an act, in at least so many telling words. */
function reportIn(sentences: readonly string[], words: number): string | undefined {
  const report = sentences
    .map((sentence) => sentence.replace(FILE_LABEL, "").replace(SPEAKER, ""))
    .find(
      (sentence) => REPORT.test(sentence) && specificityOf(sentence) >= words && !/[?？]$/.test(sentence),
    );
  return report && capitalized(report.replace(DANGLING, "").replace(/[:：]$/, ""));
}

/** The first sentence that says how something works after the change. */
function resultIn(sentences: readonly string[]): string | undefined {
  return sentences
    .map(withoutLabel)
    .find((sentence) => RESULT.test(sentence) && !NO_FINDING.test(sentence) && specificityOf(sentence) >= 4);
}

/** Without a "Short answer:" before it, or the colon that leads to its details. */
function withoutLabel(sentence: string): string {
  return sentence
    .replace(ANSWER_LABEL, "")
    .replace(/(?<=^.{45,})[:：]$/, (colon) => (DANGLING.test(sentence) ? colon : ""));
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
