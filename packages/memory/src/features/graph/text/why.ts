import { statementsOf } from "@backtrail/activity";
import { countShared, keywordsOf } from "@backtrail/ranking";
import { details, localTime, oneLine } from "../../../core/text/format.js";
import { type Emphasis, type Passage, PLAIN } from "../../../core/text/passage.js";
import { outcomeText } from "../../../read/digests/outcome-text.js";
import type { WhyEntry, WhyResult } from "../schemas.js";
import { openable } from "./graph.js";
import { observationLine, sessionName, shortRef } from "./lines.js";

/** What the agent is about to do, or offers to. */
const NEXT_STEP = /\b(?:let me|I['’]ll)\b|\?$/i;

/** What `Memory.why` found. */
export function whyText({ target, line, commit, notice, entries }: WhyResult, style = PLAIN): Passage {
  const name = oneLine(target, 200);
  const facts = [
    line && !line.last ? `Line ${line.number}: ${oneLine(line.text, 160)}` : null,
    commit &&
      details(
        `Commit ${commit.sha.slice(0, 7)}: ${oneLine(commit.subject, 120)}`,
        localTime(commit.timestamp),
      ),
    notice,
  ].filter((fact) => fact !== null);
  const [first, ...others] = entries;
  if (!first) return { heading: `No session is known to be behind ${name}.`, body: facts };
  const brief = (listed: WhyEntry[]) => listed.flatMap((entry) => briefLines(entry, first, style));
  // A line has a notice when no session wrote it, and another turn's request would then pass for its reason.
  if (line && notice)
    return { heading: `Why ${name}`, body: [...facts, "", "Other work on the file:", ...brief(entries)] };
  const body = [
    ...facts,
    "",
    ...leadLines(first, commit, style),
    ...(others.length > 0 ? ["", "Also:"] : []),
    ...brief(others),
  ];
  return { heading: `Why ${name}`, body, ...openable(first.observation) };
}

/** Prose on one line, without the marks of Markdown and the addresses of its links. */
function prose(markdown: string, length: number): string {
  return oneLine(
    markdown.replace(/^#{1,6} (.*?):?$/gm, "$1:").replace(/\*\*|\[([^\][\n]+)\]\([^()\s]+\)/g, "$1"),
    length,
  );
}

/** A reply from its first sentence on a subject. What comes before that is a greeting, or news of something else. */
function passageOn(reply: string, subject: string): string | undefined {
  const words = keywordsOf(subject);
  const sentences = statementsOf(reply).filter((sentence) => !NEXT_STEP.test(sentence));
  const at = sentences.findIndex((sentence) => countShared(keywordsOf(sentence), words) > 0);
  return at < 0 ? undefined : sentences.slice(at).join(" ");
}

/** The request, the decision and the outcome, and then the nearest cause and effect. `--json` has the whole chains. */
function leadLines(entry: WhyEntry, shown: WhyResult["commit"], style: Emphasis): string[] {
  const { observation, evidence, request, decisions, commits, outcome } = entry;
  const { id, title, prompt, narrative, sessionId, sessionTitle, supersededBy: later } = observation;
  const field = (label: string, text: string | null | undefined) =>
    text ? [`${`${label}:`.padEnd(9)}${text}`] : [];
  const [decision] = decisions;
  const asked = request?.prompt ?? prompt;
  const said = passageOn(narrative, shown?.subject ?? `${title} ${asked}`);
  // A plan is both the request and the decision, and its heading is enough for the first.
  const heading = decision?.rationale ? /^#{1,2} (.+)\n/.exec(asked)?.[1] : undefined;
  const nearest = (steps: WhyEntry["before"]) =>
    steps
      .filter(({ edge }) => edge.type !== "depends_on" && [edge.source, edge.target].includes(`obs:${id}`))
      .map((step) => step.observation)
      .filter((step) => step.id !== later?.id && !decisions.some(({ ref }) => ref === step.ref))
      .slice(-1)
      .map((step) => observationLine(step, style))[0];
  return [
    ...field("Asked", prose(heading ?? asked, 280)),
    ...field("Then", request && prose(prompt, 100)),
    ...field("Decided", decision && prose(decision.summary, 200)),
    ...field("Reason", decision && prose(decision.rationale, 280)),
    ...field("Outcome", outcome && outcomeText(outcome)),
    ...(later ? [`${style.warning(`Superseded by #${later.id}`)}: ${oneLine(later.title, 160)}`] : []),
    ...field("Said", prose(said ?? "", decision ? 160 : 320)),
    ...field("Did", !said && title !== shown?.subject ? prose(title, 200) : null),
    ...commits
      .filter(({ sha }) => !shown?.sha.startsWith(sha))
      .slice(0, shown ? 0 : 2)
      .flatMap(({ sha, subject }) =>
        field("Commit", `${oneLine(sha, 64).slice(0, 7)} ${oneLine(subject, 100)}`),
      ),
    ...field("Before", nearest(entry.before)),
    ...field("After", nearest(entry.after)),
    ...field(
      "Source",
      details(
        oneLine(evidence, 160) || oneLine(observation.type, 40),
        localTime(observation.timestamp),
        style.accent(oneLine(observation.project, 100)),
        sessionId && sessionName(sessionId, sessionTitle),
        observation.abandoned && style.warning("rewound"),
      ),
    ),
    style.dim(`         #${id} · ${shortRef(observation.ref)}`),
  ];
}

function briefLines(
  { observation, relation, outcome }: WhyEntry,
  first: WhyEntry,
  style: Emphasis,
): string[] {
  const status = outcome?.status === "reverted" ? outcomeText(outcome) : outcome?.status;
  const isSame = JSON.stringify(outcome) === JSON.stringify(first.outcome);
  return [
    `  ${details(observationLine({ ...observation, title: oneLine(observation.title, 90) }, style), relation !== "edit" && relation, !isSame && status)}`,
    style.dim(`    ${shortRef(observation.ref)}`),
  ];
}
