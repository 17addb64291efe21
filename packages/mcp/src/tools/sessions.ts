import type { SessionInfo } from "@backtrail/memory";
import { counted, details, localTime, oneLine } from "@backtrail/memory/internal/text";
import * as z from "zod";
import { defineTool } from "../tool.js";
import { FILTERS, limit, MARKS } from "./arguments.js";

export const sessions = defineTool({
  name: "sessions",
  title: "List sessions",
  description:
    "List past sessions of Claude Code, Codex and Copilot CLI, newest first. Use it when the user names a time or a project but no words to search for.",
  input: {
    ...FILTERS,
    ...MARKS,
    current: z.boolean().optional().describe("Only the newest session of cwd, or of your own folder"),
    limit: limit("The most sessions. Default: 20", 100),
  },
  async run(options, { memory, caller }) {
    const cwd = options.cwd ?? (options.current ? await caller.directory() : undefined);
    const found = [(await memory.sessions({ ...options, cwd })) ?? []].flat();
    const lines = found.map((session) => sessionLine(session, session.sessionId === caller.sessionId));
    return {
      text: [found.length > 0 ? counted(found.length, "session") : "No sessions", ...lines].join("\n"),
      count: found.length,
      hint: found.length > 0 ? "Open one with the context tool." : undefined,
    };
  },
});

function sessionLine(session: SessionInfo, isCaller: boolean): string {
  return details(
    session.sessionId,
    localTime(session.lastMessageAt),
    session.project,
    session.provider,
    counted(session.turnCount, "turn"),
    isCaller ? "this session" : session.state !== "completed" && session.state,
    session.parentSessionId !== null && "fork",
    session.tags.join(", "),
    oneLine(session.title, 80) || "Untitled",
  );
}
