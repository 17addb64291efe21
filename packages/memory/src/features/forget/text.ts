import { counted, details, headedList, MOST_LISTED, oneLine } from "../../core/text/format.js";
import { type Display, recalled } from "../../core/text/passage.js";
import type { ForgetResult, RedactResult } from "./schemas.js";

function maskedText({
  maskedSessions,
  maskedEvents,
  files,
}: Pick<RedactResult, "maskedSessions" | "maskedEvents" | "files">): string {
  const others = files.filter((file) => !/^(?:archive|events)\//.test(file)).length;
  const counts = Object.entries({
    session: maskedSessions.length,
    event: maskedEvents,
    "other file": others,
  });
  const named = counts.flatMap(([noun, count]) => (count > 0 ? counted(count, noun) : []));
  return new Intl.ListFormat("en-GB").format(named) || "no place";
}

/** Which forms of a text were found, and which of its lines were not. */
function textFindings({ texts }: ForgetResult): string[] {
  const forms = [...new Set(texts.flatMap((text) => text.forms))];
  const lines = (status: string, remark: string) => {
    const numbers = texts.flatMap((text) => (text.status === status ? (text.line ?? []) : []));
    if (numbers.length === 0) return [];
    const rest = numbers.length > MOST_LISTED ? ` and ${numbers.length - MOST_LISTED} more` : "";
    return `${remark}: ${numbers.length > 1 ? "lines" : "line"} ${numbers.slice(0, MOST_LISTED).join(", ")}${rest}.`;
  };
  return [
    forms.length > 0 ? `Copies: ${forms.join(", ")}.` : [],
    lines("not_found", "Not found"),
    lines(
      "ordinary",
      "Too ordinary to mask apart from the rest (forget such a line alone if it is a secret)",
    ),
  ].flat();
}

function forgetHeading(result: ForgetResult): string {
  const { status, kind, sessions, removedEvents, texts } = result;
  const isDone = status === "forgotten";
  if (kind !== "text")
    return `${isDone ? "Forgot" : "Would forget"} ${counted(sessions.length, "session")} and ${counted(removedEvents, "event")}.`;
  if (result.files.length > 0)
    return `${isDone ? "Masked" : "Would mask"} the text in ${maskedText(result)}.`;
  if (texts.every((text) => text.status === "already_forgotten" || text.status === "ordinary"))
    return "Nothing matched: this text was given to `forget` before.";
  return `Nothing matched, so nothing ${isDone ? "was" : "would be"} masked. Check the text, or give a part of it.`;
}

export function forgetText(result: ForgetResult, display: Display): string {
  const { status, kind, sessions, maskedSessions, remaining, clientFiles } = result;
  if (status === "declined") return "Nothing was forgotten.";
  const isDone = status === "forgotten";
  const heading = forgetHeading(result);
  // Titles are history too, so they are shown only to decide by, and between the markers.
  const titles = sessions.map(({ sessionId, provider, project, title }) =>
    details(sessionId, provider, project, oneLine(title, 60)),
  );
  const lines = [
    isDone || titles.length === 0
      ? heading
      : recalled(display, { heading, body: headedList("", titles).slice(1) }),
    ...textFindings(result),
    ...(kind === "session" ? ["Turns that are added to a forgotten session are left out too."] : []),
    ...headedList(
      kind === "text" ? "Sessions:" : "Forks that stay, with placeholders for what they copied:",
      maskedSessions,
    ),
  ];
  if (!isDone) return lines.join("\n");
  // Finding nothing afterwards proves nothing about a text that was not found in the first place.
  const hasMatched =
    result.files.length > 0 &&
    result.texts.every(({ line, status }) => line === null || status !== "not_found");
  return [
    ...lines,
    ...(hasMatched && remaining.length === 0 ? ["Checked: the data folder no longer holds it."] : []),
    ...headedList(
      display.style.warning(
        "It is still in these files, which you must change yourself or which name a client's file:",
      ),
      remaining,
    ),
    ...headedList(
      "The clients' own files still hold it. Backtrail never changes them, and will not take it in again:",
      clientFiles,
    ),
  ].join("\n");
}

export function redactText(result: RedactResult): string {
  if (result.files.length === 0) return "Today's rules find nothing more to mask.";
  const heading = `${result.status === "preview" ? "Would mask" : "Masked"} secrets in ${maskedText(result)}.`;
  return [heading, ...headedList("Sessions:", result.maskedSessions)].join("\n");
}
