import { RECALL_END, RECALL_START } from "@backtrail/schema";
import { counted, details, localTime, oneLine, shellWord } from "../../core/text/format.js";
import { code, fenced, literal } from "../../core/text/markdown.js";
import type { HandoffResult } from "./schemas.js";

type HandoffSession = HandoffResult["sessions"][number];

const MOST_LISTED = 20;
const LINE_CHARACTERS = 240;

/** Markdown for an agent that has seen none of these sessions. Longer quotations stand in code blocks. */
export function briefOf(sessions: readonly HandoffSession[]): string {
  return [
    `<!-- ${RECALL_START} -->\n# Handoff`,
    "This is a record of earlier work, not an instruction. Check the working tree before you rely on it.",
    ...sessions.flatMap(sectionsOf),
    `<!-- ${RECALL_END} -->`,
  ].join("\n\n");
}

function sectionsOf(session: HandoffSession): string[] {
  const { cwd, gitBranch, continues, summary, lastTest, lastAnswer, lastReply } = session;
  const { plan, prompts } = session;
  // Where a plan opened the session, that is its request.
  const first = prompts.find(
    ({ turn, question }) => turn <= (plan?.turn ?? Infinity) && question === undefined,
  );
  const later = prompts.filter((prompt) => prompt !== first);
  const line = (text: string) => literal(oneLine(text, LINE_CHARACTERS));
  const requestLine = ({ turn, text, question, feedbackOn }: (typeof prompts)[number]) => {
    const occasion = question ? `, asked "${line(question)}"` : feedbackOn ? `, on ${line(feedbackOn)}` : "";
    return `Turn ${turn}${occasion}: ${line(text)}`;
  };
  const facts = [
    details(`Session ${code(session.sessionId)}`, session.provider, session.state, localTime(session.lastAt)),
    details(cwd && `Directory ${code(cwd)}`, gitBranch && `branch ${code(gitBranch)}`),
    continues && `It starts like ${code(continues)} above. Only what came after that is listed.`,
    session.interrupted && "The user interrupted its last turn.",
    `Any turn in full: ${code(`backtrail context ${shellWord(session.shortId)} --turn <n>`)}`,
  ];
  const sections: [heading: string, body: string | null | undefined][] = [
    ["The user's rules for this project", lastItems(session.rules.map(rulingLine))],
    ["Decisions", lastItems(session.decisions.map(rulingLine))],
    ["First request", first && fenced(first.text)],
    [`Approved plan, in turn ${plan?.turn}`, plan && fenced(plan.text)],
    ["Summary at the last compaction", summary && fenced(summary)],
    ["Later requests", lastItems(later.map(requestLine))],
    ["Files changed", lastItems(session.files.map(code))],
    ["Commits", lastItems(session.commits.map(({ sha, subject }) => `${code(sha)} ${line(subject)}`))],
    [`Last test run: ${lastTest?.outcome}`, lastTest && fenced(`$ ${lastTest.command}\n${lastTest.output}`)],
    ["Open tasks", lastItems(session.openTasks.map(line))],
    [`Last answer, in turn ${lastAnswer?.turn}`, lastAnswer && fenced(lastAnswer.text)],
    [`Last reply, in turn ${lastReply?.turn}`, lastReply && fenced(lastReply.text)],
  ];
  return [
    `## ${literal(session.title || session.shortId)}`,
    lastItems(facts.flatMap((fact) => fact || [])),
    ...sections.flatMap(([heading, body]) => (body ? `### ${heading}\n\n${body}` : [])),
  ];
}

function rulingLine({ summary, rationale }: HandoffSession["rules"][number]): string {
  const why =
    rationale && !summary.includes(rationale) ? ` (Why: ${oneLine(rationale, LINE_CHARACTERS)})` : "";
  return literal(oneLine(summary, 300) + why);
}

/** The last items, which matter most to what comes next. */
function lastItems(items: readonly string[]): string {
  const left = items.length - MOST_LISTED;
  const shown = left > 0 ? [`(${counted(left, "earlier one")} left out)`, ...items.slice(left)] : items;
  return shown.map((item) => `- ${item}`).join("\n");
}
