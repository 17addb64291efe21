import { parseWikiRef } from "@backtrail/schema";
import { counted, details, indented, localTime, oneLine } from "../../core/text/format.js";
import type { Display, Emphasis, Passage } from "../../core/text/passage.js";
import { tokensText } from "../../core/text/tokens.js";
import { shortenedPage } from "./readable-refs.js";
import type { AgentContext, ContextResult, Overview } from "./schemas.js";
import { turnPassage } from "./turn-text.js";

/** The messages of all turns share this much, so that a long session stays readable. */
const OVERVIEW_CHARACTERS = 24_000;
const MESSAGE_CHARACTERS = { least: 80, most: 400 };

/** What `Memory.context` returned, as text. */
export function contextPassage(context: ContextResult, display: Display, isFull: boolean): Passage {
  if ("contentBlocks" in context) return turnPassage(context, display, isFull);
  if ("turns" in context) return overviewPassage(context, undefined, display, isFull);
  if ("overview" in context) return overviewPassage(context.overview, context, display, isFull);
  const { type, timestamp, ...fields } = context.event;
  const page = parseWikiRef(fields.event_id)?.page;
  if (page && typeof fields.markdown === "string")
    return { heading: `Wiki page ${page}`, body: [shortenedPage({ markdown: fields.markdown })] };
  const lines = Object.entries(fields).map(
    ([name, value]) => `${name}: ${typeof value === "string" ? value : JSON.stringify(value)}`,
  );
  return { heading: details(`Event ${type}`, localTime(timestamp)), body: lines };
}

function overviewPassage(
  overview: Overview,
  agent: AgentContext | undefined,
  { style }: Display,
  isFull: boolean,
): Passage {
  const { stats, branchedFrom } = overview;
  const team = agent?.teamContext;
  const title = agent
    ? `Sub-agent ${agent.name ?? agent.agentId} of "${overview.title}"`
    : overview.title || "Untitled";
  const shown = new Set(overview.turns.flatMap((turn) => turn.subAgents.map(({ agentId }) => agentId)));
  const others = overview.agents.filter(({ agentId }) => !shown.has(agentId));
  const share = Math.floor(OVERVIEW_CHARACTERS / overview.turns.length / 2);
  const length = isFull
    ? Infinity
    : Math.min(Math.max(share, MESSAGE_CHARACTERS.least), MESSAGE_CHARACTERS.most);
  const body = [
    details(overview.sessionId, overview.cwd, overview.model),
    details(
      counted(stats.totalTurns, "turn"),
      counted(stats.totalToolCalls, "tool call"),
      tokensText(stats.totalTokens),
    ),
    ...(branchedFrom
      ? [
          `Forked from ${branchedFrom.sessionId}${branchedFrom.turnIndex === null ? "" : ` after its turn ${branchedFrom.turnIndex}`}`,
        ]
      : []),
    ...(team
      ? [
          details(
            `Team ${team.teamName}`,
            team.role,
            team.currentTask && `working on "${team.currentTask.subject}"`,
          ),
        ]
      : []),
    ...overview.turns.flatMap((turn) => turnLines(turn, style, length)),
    ...(others.length > 0 ? ["", style.bold("Other sub-agents"), ...others.map(agentLine)] : []),
  ];
  const target = [overview.sessionId, ...(agent ? ["--agent", agent.agentId] : []), "--turn", "0"];
  const label = overview.agents.length > 0 ? "Open a turn (or a sub-agent, with --agent)" : "Open a turn";
  return {
    heading: details(style.bold(oneLine(title, 120)), style.accent(overview.project), overview.provider),
    body,
    next: stats.totalTurns > 0 ? [label, ...target] : undefined,
  };
}

function turnLines(turn: Overview["turns"][number], style: Emphasis, length: number): string[] {
  const said = (who: string, text: string | null) =>
    text
      ? [length === Infinity ? `  ${who}:\n${indented(text, 4)}` : `  ${who}: ${oneLine(text, length)}`]
      : [];
  const tools = Object.entries(turn.toolSummary).map(([name, count]) =>
    count > 1 ? `${name} x${count}` : name,
  );
  // A turn's last words are its conclusion.
  const reply = turn.assistantMessage ?? "";
  const conclusion = reply.length <= length ? reply : `...${reply.slice(10 - length).replace(/^\S*\s/, " ")}`;
  return [
    "",
    details(
      style.bold(`Turn ${turn.turnIndex}`),
      localTime(turn.timestamp),
      turn.inherited && "inherited",
      turn.interrupted && "interrupted",
      turn.abandoned && style.warning("abandoned"),
    ),
    ...said("summary", turn.compactionSummary),
    ...said("user", turn.userMessage),
    ...turn.agentMessages.flatMap(({ sender, body }) => said(`from ${oneLine(sender, 60)}`, body)),
    ...turn.queuedPrompts.flatMap((prompt) => said("user, meanwhile", prompt)),
    ...turn.plans.flatMap(({ status, text }) => said(`plan (${status})`, text)),
    ...turn.responses.flatMap(({ question, text }) =>
      question === null
        ? said("user, in response", text)
        : [...said("asked", question), ...said("user", text)],
    ),
    ...(tools.length > 0
      ? [style.dim(`  tools: ${tools.join(", ")}${turn.isError ? " (with errors)" : ""}`)]
      : []),
    ...turn.subAgents.map(agentLine),
    ...said("assistant", conclusion),
  ];
}

function agentLine({ agentId, name, type, status }: Overview["agents"][number]): string {
  return `  sub-agent ${details(agentId, name, type, status)}`;
}
