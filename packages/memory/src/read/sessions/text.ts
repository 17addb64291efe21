import { counted, details, localTime, oneLine } from "../../core/text/format.js";
import { type Display, isFiltered, newest, recalled } from "../../core/text/passage.js";
import type { SessionMarks } from "../events/schemas.js";
import { type SessionsOptions, sessionFilters, sessionsOptions } from "./options.js";
import type { SessionInfo } from "./schemas.js";

export const NO_HISTORY =
  "No history of any coding agent is indexed. If yours is in another folder, name it under sources in config.json. --demo uses a bundled history.";

export function sessionsText(
  found: readonly SessionInfo[],
  display: Display,
  options: SessionsOptions,
): string {
  const { style, option } = display;
  const sessions = options.foldAutomated ? found.filter((session) => !session.automated) : found;
  const folded = found.length - sessions.length;
  const lines = sessions.flatMap((session) => [
    details(
      style.bold(oneLine(session.title, 80) || "Untitled"),
      style.accent(session.project),
      session.provider,
    ),
    style.dim(
      `  ${details(
        session.sessionId,
        localTime(session.lastMessageAt),
        counted(session.turnCount, "turn"),
        session.sessionId === display.caller
          ? "this session"
          : session.state !== "completed" && session.state,
        session.tags.map((tag) => `#${tag}`).join(" "),
        session.parentSessionId !== null && "fork",
        session.automated && "automated",
        !session.sourceExists && "only in the archive",
      )}`,
    ),
  ]);
  if (folded > 0)
    lines.push(
      style.dim(
        `${counted(folded, "automated session")} not shown. ${option("automated")} include lists them.`,
      ),
    );
  const [first] = sessions.length > 0 ? sessions : found;
  if (!first) {
    const noneHere = `${option("current")} wants one that was started in this very folder. ${option("cwd")} without it includes subfolders.`;
    const unfit = isFiltered(options, sessionFilters) ? "None fits the filters." : NO_HISTORY;
    return recalled(display, { heading: "No sessions", body: [options.current ? noneHere : unfit] });
  }
  const isAtLimit = !options.current && sessions.length === (options.limit ?? sessionsOptions.limit.default);
  const heading = newest(counted(sessions.length, "session"), isAtLimit, display);
  return recalled(display, { heading, body: lines, next: ["Open one", first.sessionId] });
}

export function marksText({ sessionId, state, tags }: SessionMarks): string {
  return `${sessionId}: ${state}, ${tags.length > 0 ? `tagged ${tags.join(", ")}` : "no tags"}`;
}
