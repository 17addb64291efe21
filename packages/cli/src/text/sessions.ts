import type { SessionInfo } from "@backtrail/memory";
import type { Display } from "../args/command.js";
import { counted, details, localTime, oneLine, shellWord } from "./format.js";
import { recalled } from "./recall.js";

export function sessionsText(sessions: readonly SessionInfo[], display: Display): string {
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
        session.state === "active" && "active",
        session.parentSessionId !== null && "fork",
        !session.sourceExists && "only in the archive",
      )}`,
    ),
  ]);
  const [newest] = sessions;
  return recalled(
    display,
    newest ? counted(sessions.length, "session") : "No sessions",
    lines,
    newest && ["Open one", shellWord(newest.sessionId)],
  );
}
