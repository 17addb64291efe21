import { counted, details, oneLine } from "../../core/text/format.js";
import { tokensText } from "../../core/text/tokens.js";
import type { ContentBlock } from "../../read/context/schemas.js";
import type { ExportedTurn, SessionDocument } from "./document.js";
import type { ExportOptions } from "./options.js";
import type { ExportHeader } from "./schemas.js";

/** One thing that was said or done. `typed` and `prose` show at once; the others may be folded. */
export interface OutlineEntry {
  kind: "typed" | "prose" | "aside" | "tool" | "failure";
  label: string;
  /** Markdown, except in a `typed` entry. */
  text?: string;
  /** To be shown exactly. */
  listings?: string[];
}

/** What Markdown and HTML both show, in order. */
export interface ExportOutline {
  title: string;
  facts: [name: string, value: string][];
  sections: { heading: string; note: string; isAbandoned: boolean; entries: OutlineEntry[] }[];
}

type Choice = Pick<ExportOptions, "noThinking" | "noTools">;
type ToolCall = Extract<ContentBlock, { kind: "tool_calls" }>["toolCalls"][number];

export function exportOutlineOf({ session, turns, agents }: SessionDocument, choice: Choice): ExportOutline {
  const section = (heading: string, asker: string, turn: ExportedTurn) => ({
    heading,
    note: details(
      utc(turn.timestamp),
      turn.inherited && "inherited",
      turn.abandoned && "left behind by a rewind",
    ),
    isAbandoned: turn.abandoned,
    entries: [
      ...entry("aside", "Summary of the conversation so far", turn.compactionSummary),
      ...entry("typed", asker, turn.userMessage),
      ...turn.contentBlocks.flatMap((block) => entriesOf(block, choice)),
    ],
  });
  return {
    title: session.title || session.sessionId,
    facts: factsOf(session),
    sections: [
      ...turns.map((turn) => section(`Turn ${turn.turnIndex}`, "User", turn)),
      ...(choice.noTools ? [] : agents).flatMap(({ agentId, name, turns }) =>
        turns.map((turn) => section(`Sub-agent ${name ?? agentId}, turn ${turn.turnIndex}`, "Task", turn)),
      ),
    ],
  };
}

function factsOf(session: ExportHeader): ExportOutline["facts"] {
  const { tokens, forkedFrom, durationMs } = session;
  const after = forkedFrom?.turn === null ? "" : ` after turn ${forkedFrom?.turn}`;
  const facts: ExportOutline["facts"] = [
    ["Session", details(session.sessionId, session.provider, session.model)],
    ["Project", details(session.project, session.cwd, session.gitBranch)],
    ["Started", utc(session.startedAt)],
    ["Duration", details(durationMs !== null && duration(durationMs), counted(session.turnCount, "turn"))],
    ["Tokens", tokensText(tokens).replace(" tokens", "")],
    [
      "Tools",
      Object.entries(session.tools)
        .map(([name, count]) => `${name} × ${count}`)
        .join(", ") || "none",
    ],
    ["Forked from", forkedFrom ? forkedFrom.sessionId + after : ""],
    ["Forks", session.forks.join(", ") || "none"],
    ["Commits", session.commits.map(({ sha, subject }) => `${sha} ${subject}`).join("; ") || "none"],
  ];
  return facts.filter(([, value]) => value);
}

function entriesOf(block: ContentBlock, { noThinking, noTools }: Choice): OutlineEntry[] {
  switch (block.kind) {
    case "text":
      return entry("prose", "Assistant", block.text);
    case "thinking":
      return noThinking ? [] : entry("aside", "Thinking", block.text);
    case "queued_prompt":
      return entry("typed", "User, meanwhile", block.content);
    case "feedback":
      return entry("typed", block.toolName ? `User, on ${block.toolName}` : "User", block.content);
    case "answer":
      return [...entry("prose", "Assistant asks", block.question), ...entry("typed", "User", block.content)];
    case "interruption":
      return entry("prose", "Interrupted", "The user stopped the agent here.");
    case "plan_mode":
      return entry("prose", `Plan (${block.status})`, block.plan);
    case "recap":
      return entry("aside", "Recap", block.content);
    case "agent_message":
      return entry("prose", `Message from ${block.sender}`, block.body);
    case "hook_event":
      return [];
    default:
      return noTools ? [] : toolEntries(block);
  }
}

function toolEntries(block: ContentBlock): OutlineEntry[] {
  if ("toolCalls" in block) return block.toolCalls.map(callEntry);
  if ("agents" in block)
    return block.agents.flatMap((agent) =>
      entry("aside", `Report of ${agent.name ?? agent.agentId}`, agent.resultText),
    );
  if (!("content" in block)) return [];
  const label =
    "path" in block ? `Attached ${block.path}` : block.kind === "local_command" ? "Output" : "Notification";
  return [{ kind: "tool", label, listings: [block.content] }];
}

function callEntry({ name, input, result, isError, isRejected }: ToolCall): OutlineEntry {
  const fields = Object.entries(input).map(([key, value]) => {
    const text = typeof value === "string" ? value : JSON.stringify(value);
    return `${key}:${text.includes("\n") ? "\n" : " "}${text}`;
  });
  const gist = Object.values(input).find((value) => typeof value === "string") ?? "";
  return {
    kind: isError ? "failure" : "tool",
    label: details(name || "Result", oneLine(gist, 80), isError && (isRejected ? "rejected" : "failed")),
    listings: [fields.join("\n"), result ?? ""].filter(Boolean),
  };
}

function entry(kind: OutlineEntry["kind"], label: string, text: string | null): OutlineEntry[] {
  return text ? [{ kind, label, text }] : [];
}

/** An export travels, so its times are not the writer's local ones. */
function utc(iso: string | null): string {
  return iso ? `${iso.slice(0, 16).replace("T", " ")} UTC` : "";
}

function duration(milliseconds: number): string {
  const minutes = Math.round(milliseconds / 60_000);
  if (milliseconds < 90_000) return `${Math.round(milliseconds / 1000)} s`;
  return minutes < 60 ? `${minutes} min` : `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}
