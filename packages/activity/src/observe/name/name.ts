import { countShared, keywordsOf } from "@backtrail/ranking";
import { isAssent } from "../../talk/assent.js";
import { withoutLeadIn } from "../../talk/rulings/own-words.js";
import { leansOnTalk, plainTitle, specificityOf, topicOfRequest } from "../../talk/topics.js";
import { isScratch } from "../../turn/scratch.js";
import type { TurnSummary } from "../../turn/summary.js";
import {
  aimIn,
  capitalized,
  changeIn,
  findingsIn,
  isUnfinished,
  OPENING_SENTENCES,
  proseIn,
  reportIn,
  sentencesIn,
} from "./reply.js";
import { committedSubjects, gitErrandOf, namesOf, openedPullRequest, stepsOf } from "./steps.js";

const SLASH_COMMAND = /^\/[\w:-]+(?: |$)/;
const PLAN_HEADING = /^#{1,2} (?:(?:implementation )?plan ?[:：–—-] *)?(.+)\n/i;
const PLAN_FILE = /[\\/]plans[\\/]|[\\/]plan\.md$/;
const QUESTION = /[?？]|(?:^|[.,] )(?:what|why|how|when|where|which|who|is|are|does|do|did|should)\b/i;
const ASKS_FOR_WORK = /\b(?:can|could|would) (?:you|we)\b|\bplease\b|幫我|帮我/i;
const OF_DOCS = /\b(?:docs?|document\w*|readme|notes?|plans?)\b|\.md\b/i;
const ISSUE = /[\w.-]*#\d{2,}/;
const ORDER = /^(?:add|remove|update|make|mention|move|rename|replace|sort)\b|\b(?:should|must)\b/i;
/** How a brief asks for a look at the code, and what a turn that followed it has done. */
const LOOKS: readonly [RegExp, string][] = [
  [/^(?:explore|(?:\w+ ){0,2}exploration of) /i, "Explored"],
  [/^(?:research|investigate|understand) /i, "Investigated"],
  [/^analy[sz]e /i, "Analyzed"],
  [/^(?:(?:re-)?review|you are reviewing) /i, "Reviewed"],
  [/^(?:check|verify) /i, "Checked"],
  [/^search /i, "Searched"],
  [/^find (?!and\b|out\b)/i, "Searched for"],
];
const NEED = /^I (?:need|want) to (?:\w+ly )?/i;

/** What a turn was asked to do. */
interface Request {
  /** In a line. Empty for a mere "ok". */
  text: string;
  /** Whether that names a subject. */
  isNamed: boolean;
  /** A prompt that goes on from earlier talk says less than almost any statement of the reply. */
  isLeaning: boolean;
  /** Whether it asks for an answer, and not for work. */
  isQuestion: boolean;
}

/**
 * A title that tells what a turn did. What it committed or was planned to do is the best evidence, then its own
 * report. Where its words tell nothing, as with "continue" and "All done!", its files and commands do.
 *
 * @param laterCommit - The subject of a later turn's commit that took in its edits.
 */
export function nameOfTurn(whole: TurnSummary, laterCommit?: string): string {
  // A saved log or a draft of a plan is not what the turn changed, and a skill that it loaded is not its subject.
  const turn = {
    ...whole,
    changes: whole.changes.filter(({ path }) => !isScratch(path)),
    reads: whole.reads.filter(({ path }) => !path.endsWith("/SKILL.md")),
  };
  const subjects = committedSubjects(turn);
  if (subjects.length > 0)
    return `${whole.changes.length > 0 ? "" : "Committed: "}${subjects.slice(0, 2).join("; ")}`;

  const hasChanged = turn.changes.length > 0;
  const plan = plainTitle(PLAN_HEADING.exec(turn.prompt)?.[1] ?? "");
  if (specificityOf(plan) >= 2) return hasChanged ? plan : `Looked into: ${plan}`;

  const sentences = sentencesIn(turn.reply);
  const report = reportIn(sentences.slice(0, OPENING_SENTENCES), 4);
  if (report) return report;

  const request = requestOf(turn.prompt);
  if (hasChanged) return nameOfEdits(turn, sentences, request, laterCommit);
  if (whole.changes.some(({ path }) => PLAN_FILE.test(path)))
    return withPurpose("Wrote a plan", request.text);
  if (SLASH_COMMAND.test(request.text) && stepsOf(turn)) return `Ran ${request.text}`;
  const errand = openedPullRequest(turn) ?? (request.isQuestion ? undefined : gitErrandOf(turn));
  return errand
    ? capitalized(errand)
    : (nameByReply(turn, sentences, request) ?? nameByRequest(turn, sentences, request));
}

function requestOf(prompt: string): Request {
  if (isAssent(prompt)) return { text: "", isNamed: false, isLeaning: true, isQuestion: false };
  const { request = "" } = topicOfRequest(prompt);
  const isNamed = specificityOf(request) >= 3;
  const text = isNamed ? request : plainTitle(prompt);
  const isQuestion = QUESTION.test(withoutLeadIn(text)) && !ASKS_FOR_WORK.test(text);
  return { text, isNamed, isLeaning: !isNamed || leansOnTalk(request), isQuestion };
}

function withPurpose(deed: string, purpose: string): string {
  return purpose ? `${deed} for: ${purpose}` : deed;
}

/** A prompt is as often a complaint or a question as an order, and then only the reply tells what was changed. */
function nameOfEdits(
  { changes }: TurnSummary,
  sentences: string[],
  request: Request,
  laterCommit = "",
): string {
  const changed = `Changed ${namesOf(changes)}`;
  // A commit of code often sweeps up notes that were written for something else.
  const isSweptUp = changes.every(({ path }) => path.endsWith(".md")) && !OF_DOCS.test(laterCommit);
  if (request.isLeaning && laterCommit && !isSweptUp) return withPurpose(changed, laterCommit);
  const isOrder = !request.isLeaning && !request.isQuestion && ORDER.test(request.text);
  const brief = briefReport(sentences, request);
  if (isOrder) return brief ?? withPurpose(changed, request.text);
  const change = changeIn(sentences);
  return (
    brief ?? reportIn(sentences, 3) ?? (change ? `${changed}: ${change}` : withPurpose(changed, request.text))
  );
}

/** "Merged PR #12" has few words, but says more than the commands that did it. */
function briefReport(sentences: string[], { text, isLeaning }: Request): string | undefined {
  const opening = sentences.slice(0, 2);
  const brief =
    reportIn(opening, 2) ??
    reportIn(
      opening.filter((sentence) => /#\d/.test(sentence)),
      0,
    );
  return brief && !isLeaning ? withPurpose(brief.replace(/\.$/, ""), text) : brief;
}

/** For a turn that changed nothing: what it found, or said that it did or would do. */
function nameByReply(turn: TurnSummary, sentences: string[], request: Request): string | undefined {
  const hasLooked = stepsOf(turn) !== "";
  // "Thoughts on #12?" names its subject by number alone, and the reply's "The report is right" not at all.
  const issue = request.isNamed ? undefined : ISSUE.exec(request.text)?.[0];
  const lead = issue ? `Looked into ${issue}` : hasLooked ? "Found" : "Explained";
  const found = (finding?: string) => finding && (reportIn([finding], 0) ?? `${lead}: ${finding}`);

  const wanted = keywordsOf(turn.prompt);
  const answer = findingsIn(sentences.slice(0, 2), 3).find(
    (each) => countShared(keywordsOf(each), wanted) > 0,
  );
  const prose = request.isLeaning ? proseIn(turn.reply) : [];
  const remark = findingsIn(prose, 4)[0] ?? (issue && findingsIn(prose, 2)[0]);
  const aim = aimIn(sentences.slice(0, OPENING_SENTENCES));
  const intention = aim && `Set out to ${aim}`;
  const brief = hasLooked ? briefReport(sentences, request) : undefined;
  // What an agent remarks in the middle of its work says less than what it is about.
  if (isUnfinished(sentences)) return found(answer) ?? brief ?? intention ?? found(remark);
  return found(answer ?? remark) ?? brief ?? (request.isLeaning ? intention : undefined);
}

/** For a turn whose reply has no such sentence: what it was asked, and how far it went. */
function nameByRequest(turn: TurnSummary, sentences: string[], request: Request): string {
  const steps = stepsOf(turn);
  const asked = withoutLeadIn(request.text);
  const hasSubject = request.isNamed || ISSUE.test(asked);
  const task = asked.replace(NEED, "");
  const [verb, looked] = LOOKS.find(([pattern]) => pattern.test(task)) ?? [];
  if (verb && steps && hasSubject) return task.replace(verb, `${looked} `);

  const statement = sentences
    .slice(0, OPENING_SENTENCES)
    .find((each) => specificityOf(each) >= 2 && !/[:：]$/.test(each));
  if (!isUnfinished(sentences) && (request.isQuestion || (hasSubject && !steps)))
    return `Answered: ${asked}${!request.isNamed && statement ? ` — ${statement}` : ""}`;
  if (hasSubject && (request.isQuestion || !steps)) return `Looked into: ${asked}`;
  return steps ? withPurpose(steps, request.text) : (statement ?? request.text);
}
