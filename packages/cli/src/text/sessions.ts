import type { SessionInfo } from "@backtrail/memory";
import { counted, details, localTime, oneLine } from "@backtrail/memory/internal/text";
import type { Display } from "../args/command.js";
import { recalled } from "./recall.js";

export const NO_HISTORY =
  "No history of any coding agent is indexed. If yours is in another folder, name it under sources in config.json. --demo uses a bundled history.";

const NONE_CURRENT =
  "--current wants one that was started in this very folder. --cwd without it includes subfolders.";

export function sessionsText(
  sessions: readonly SessionInfo[],
  display: Display,
  { isCurrent, isFiltered, isAtLimit }: { isCurrent: boolean; isFiltered: boolean; isAtLimit: boolean },
): string {
  const { style } = display;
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
        session.state !== "completed" && session.state,
        session.tags.map((tag) => `#${tag}`).join(" "),
        session.parentSessionId !== null && "fork",
        !session.sourceExists && "only in the archive",
      )}`,
    ),
  ]);
  const [newest] = sessions;
  if (!newest) {
    const unfit = isFiltered ? "None fits the filters." : NO_HISTORY;
    return recalled(display, "No sessions", [isCurrent ? NONE_CURRENT : unfit]);
  }
  const count = counted(sessions.length, "session");
  const heading = isAtLimit ? `${count}, the newest. A higher --limit shows any others` : count;
  return recalled(display, heading, lines, ["Open one", newest.sessionId]);
}
