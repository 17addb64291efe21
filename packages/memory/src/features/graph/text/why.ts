import { details, localTime, oneLine } from "../../../core/text/format.js";
import { type Emphasis, type Passage, PLAIN } from "../../../core/text/passage.js";
import { outcomeText } from "../../../read/digests/outcome-text.js";
import type { WhyEntry, WhyResult } from "../schemas.js";
import { openable } from "./graph.js";
import { evidenceLine, observationLine, sessionName, shortRef } from "./lines.js";

/** What `Memory.why` found. */
export function whyText({ target, line, commit, notice, entries }: WhyResult, style = PLAIN): Passage {
  const name = oneLine(target, 200);
  const facts = [
    line && `Line ${line.number}: ${oneLine(line.text, 160)}`,
    commit &&
      details(
        `Commit ${commit.sha.slice(0, 7)}: ${oneLine(commit.subject, 120)}`,
        localTime(commit.timestamp),
      ),
    notice,
  ].filter((fact) => fact !== null);
  if (entries.length === 0) return { heading: `No session is known to be behind ${name}.`, body: facts };
  const body = entries.flatMap((entry, position) => ["", ...entryLines(entry, position === 0, style)]);
  return { heading: `Why ${name}`, body: [...facts, ...body], ...openable(entries[0]?.observation) };
}

/** @param isFirst - Only the first shows its chain whole: the others' mostly repeat it. */
function entryLines(entry: WhyEntry, isFirst: boolean, style: Emphasis): string[] {
  const { observation, evidence, request, commits, outcome, relation } = entry;
  const {
    id,
    type,
    title,
    prompt,
    narrative,
    project,
    sessionId,
    sessionTitle,
    timestamp,
    ref,
    supersededBy: later,
  } = observation;
  const head = details(
    style.bold(oneLine(evidence, 200) || oneLine(type, 40)),
    localTime(timestamp),
    style.accent(oneLine(project, 100)),
    sessionId && sessionName(sessionId, sessionTitle),
    observation.abandoned && style.warning("rewound"),
  );
  const place = style.dim(`  #${id} · ${shortRef(ref)}`);
  if (relation === "read" || relation === "mention") return [head, `  ${oneLine(title, 200)}`, place];

  const field = (label: string, text: string | null | undefined) =>
    text ? [`  ${`${label}:`.padEnd(9)}${text}`] : [];
  const own = `obs:${id}`;
  const nameOf = (key: string) => (key === own ? "this" : key.replace("obs:", "#"));
  const steps = (label: string, all: WhyEntry["before"]) =>
    all
      .filter(({ edge }) => isFirst || [edge.source, edge.target].includes(own))
      .flatMap(({ observation: step, edge }) => [
        ...field(label, observationLine(step, style)),
        style.dim(
          `             ${nameOf(edge.source)} ${edge.type} ${nameOf(edge.target)}: ${evidenceLine(edge)}`,
        ),
      ]);
  return [
    head,
    ...field("Asked", oneLine(request?.prompt ?? prompt, 300)),
    ...field("Then", request && oneLine(prompt, 200)),
    ...field("Said", oneLine(narrative || title, 400)),
    ...commits.flatMap(({ sha, subject }) =>
      field("Commit", `${oneLine(sha, 64).slice(0, 7)} ${oneLine(subject, 120)}`),
    ),
    ...field("Outcome", outcome && outcomeText(outcome)),
    ...(later ? [`  ${style.warning(`Superseded by #${later.id}`)}: ${oneLine(later.title, 160)}`] : []),
    ...steps("Before", entry.before),
    ...steps(
      "After",
      entry.after.filter((step) => step.observation.id !== later?.id),
    ),
    place,
  ];
}
