import { counted, details, localDay, localTime, oneLine } from "../../core/text/format.js";
import { quoted } from "../../core/text/passage.js";
import type { Focus, FocusItem, InvestigateResult, Investigation, WrapupResult } from "./schemas.js";

type FocusFacts = Omit<Focus, "marker" | "text">;

/** About 400 tokens. */
const FOCUS_CHARACTERS = 1600;

export function section(title: string, lines: readonly string[]): string[] {
  return lines.length > 0 ? [`${title}:`, ...lines.map((line) => `- ${line}`)] : [];
}

export function hasFocus({ stopped, wrapup, ...lists }: FocusFacts): boolean {
  const { rules, decisions, commits, research, openInvestigations } = lists;
  const hasItems = [rules, decisions, commits, research, openInvestigations].some((list) => list.length > 0);
  return stopped !== null || wrapup !== null || hasItems;
}

export function focusLines(focus: FocusFacts): string[] {
  if (!hasFocus(focus) && focus.automatedSessions === 0)
    return [`No history for ${focus.project}. \`backtrail stats\` lists the projects.`];
  for (let room = 5; ; room--) {
    const lines = focusWithin(focus, room);
    if (room === 1 || lines.join("\n").length <= FOCUS_CHARACTERS) return lines;
  }
}

/** @param room - The most items of a list. Texts shrink with it. */
function focusWithin(focus: FocusFacts, room: number): string[] {
  const { stopped, wrapup } = focus;
  const [short, long] = [60 + room * 10, 80 + room * 40];
  const answer = stopped?.replyTo ? `Last answer, to "${oneLine(stopped.replyTo, 60)}"` : "Answer";
  const dated = (items: readonly FocusItem[], most: number) =>
    items
      .slice(0, most)
      .map(({ text, timestamp }) => `${localDay(timestamp)} ${oneLine(text, short)}`.trim());
  return [
    details(`Focus: ${focus.project}`, stopped?.branch && `branch ${oneLine(stopped.branch, 60)}`),
    // Half a rule can say the opposite of the whole, so these keep their length.
    ...section(
      "Rules",
      focus.rules.slice(0, room + 1).map(({ text }) => text),
    ),
    ...section(
      "Decisions",
      focus.decisions
        .slice(0, Math.min(room, 3))
        .map(({ text, timestamp }) => `${localDay(timestamp)} ${oneLine(text, 140)}`.trim()),
    ),
    ...(stopped
      ? [
          `Stopped ${localTime(stopped.timestamp)} in "${oneLine(stopped.title, 70)}" (${stopped.provider}, ${stopped.ref})`,
          ...(stopped.prompt ? [`  Asked: ${oneLine(stopped.prompt, long)}`] : []),
          ...(stopped.reply
            ? [`  ${answer}: ${oneLine(stopped.reply, long)}`]
            : ["  It stopped before an answer."]),
        ]
      : []),
    ...(wrapup ? [`Wrap-up of ${localDay(wrapup.timestamp)}: ${oneLine(wrapup.text, long)}`] : []),
    ...section(
      "Open threads",
      focus.openThreads.slice(0, room + 1).map(({ text }) => oneLine(text, 100)),
    ),
    ...section(
      "Open investigations",
      focus.openInvestigations.slice(0, room).map(({ id, symptom }) => `${oneLine(symptom, short)} (${id})`),
    ),
    ...section("Commits", dated(focus.commits, room)),
    ...section("Research", dated(focus.research, Math.ceil(room / 2))),
    ...(focus.related.length > 0 ? [`Worked on alongside: ${oneLine(focus.related.join(", "), short)}`] : []),
    ...(focus.maneuvers.length > 0 ? [`Maneuvers: ${oneLine(focus.maneuvers.join(", "), short)}`] : []),
    ...(focus.automatedSessions > 0
      ? [`${counted(focus.automatedSessions, "automated session")} left out.`]
      : []),
  ];
}

/** A wrap-up's result, for a person or an agent. */
export function wrapupText({ digest, recorded }: WrapupResult): string {
  const next = recorded
    ? `Recorded the wrap-up: ${recorded}`
    : "Nothing was recorded. Give a summary, with any decisions and unresolved threads, to record a wrap-up.";
  if (!digest) return `No transcript of this session is indexed, so there is no digest.\n${next}`;
  const texts = (items: readonly FocusItem[]) => items.map(({ text }) => oneLine(text, 140));
  const more = digest.files.length > 30 ? `, and ${digest.files.length - 30} more` : "";
  const lines = [
    details(oneLine(digest.title, 80), digest.project, digest.branch, digest.sessionId),
    details(
      `${localTime(digest.startedAt)} to ${localTime(digest.lastAt)}`,
      counted(digest.turnCount, "turn"),
      digest.pushes > 0 && `pushed ${counted(digest.pushes, "time")}`,
    ),
    ...section("Asked", digest.prompts),
    ...(digest.files.length > 0 ? [`Changed: ${digest.files.slice(0, 30).join(", ")}${more}`] : []),
    ...section("Commits", texts(digest.commits.slice(-20))),
    ...section("Research", texts(digest.research)),
    ...section(
      "Open investigations",
      digest.openInvestigations.map(({ id, symptom }) => `${oneLine(symptom, 140)} (${id})`),
    ),
  ];
  return `${quoted(lines)}\n${next}`;
}

function diagnosisOf({
  id,
  symptom,
  hypothesis,
  project,
  timestamp,
  outcome,
  evidence,
}: Investigation): string {
  const body = [...hypothesis.split("\n").slice(0, 4), evidence && `Evidence: ${evidence}`];
  return [
    `${oneLine(symptom, 140)} (${details(outcome, project, localDay(timestamp), id)})`,
    ...body.flatMap((line) => (line ? `  ${oneLine(line, 240)}` : [])),
  ].join("\n");
}

/** An investigation's result, for a person or an agent. */
export function investigateText({ recorded, similar, mentions }: InvestigateResult): string {
  if (recorded && recorded.outcome !== "open") return `Recorded ${recorded.id} as ${recorded.outcome}.`;
  const lines = [
    ...section("Diagnoses", similar.slice(0, 20).map(diagnosisOf)),
    ...section(
      "In transcripts",
      mentions.map(({ text, timestamp, ref }) => `${localDay(timestamp)} ${oneLine(text, 200)}\n  ${ref}`),
    ),
  ];
  const next = recorded
    ? `Logged the hypothesis as ${recorded.id}. Test its disproof, and then resolve it as confirmed, refuted or abandoned.`
    : "To log a hypothesis, give the symptom with its cause, mechanism and disproof.";
  return `${lines.length > 0 ? quoted(lines) : "History has no such diagnosis."}\n${next}`;
}
