import type { AgentContext, ContextResult, Overview } from "@backtrail/memory";
import type { Display } from "../args/command.js";
import type { Style } from "../terminal/style.js";
import { counted, details, grouped, indented, localTime, oneLine, shellWord } from "./format.js";
import { recalled } from "./recall.js";
import { turnText } from "./turn.js";

export function contextText(context: ContextResult, display: Display, isFull: boolean): string {
  if ("contentBlocks" in context) return turnText(context, display, isFull);
  if ("turns" in context) return overviewText(context, undefined, display, isFull);
  if ("overview" in context) return overviewText(context.overview, context, display, isFull);
  const { type, timestamp, ...fields } = context.event;
  const lines = Object.entries(fields).map(
    ([name, value]) => `${name}: ${typeof value === "string" ? value : JSON.stringify(value)}`,
  );
  return recalled(display, details(`Event ${type}`, localTime(timestamp)), lines);
}

function overviewText(
  overview: Overview,
  agent: AgentContext | undefined,
  display: Display,
  isFull: boolean,
): string {
  const { style } = display;
  const { stats, branchedFrom } = overview;
  const team = agent?.teamContext;
  const title = agent
    ? `Sub-agent ${agent.name ?? agent.agentId} of "${overview.title}"`
    : overview.title || "Untitled";
  const shown = new Set(overview.turns.flatMap((turn) => turn.subAgents.map(({ agentId }) => agentId)));
  const others = overview.agents.filter(({ agentId }) => !shown.has(agentId));
  const body = [
    details(overview.sessionId, overview.cwd, overview.model),
    details(
      counted(stats.totalTurns, "turn"),
      counted(stats.totalToolCalls, "tool call"),
      `${grouped(stats.totalTokens.input)} tokens in, ${grouped(stats.totalTokens.output)} out`,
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
    ...overview.turns.flatMap((turn) => turnLines(turn, style, isFull)),
    ...(others.length > 0 ? ["", style.bold("Other sub-agents"), ...others.map(agentLine)] : []),
  ];
  const target = `${shellWord(overview.sessionId)}${agent ? ` --agent ${shellWord(agent.agentId)}` : ""} --turn 0`;
  return recalled(
    display,
    details(style.bold(title), style.accent(overview.project), overview.provider),
    body,
    stats.totalTurns > 0 ? ["Open a turn", target] : undefined,
  );
}

function turnLines(turn: Overview["turns"][number], style: Style, isFull: boolean): string[] {
  const said = (who: string, text: string | null, length: number) =>
    text ? [isFull ? `  ${who}:\n${indented(text, 4)}` : `  ${who}: ${oneLine(text, length)}`] : [];
  const tools = Object.entries(turn.toolSummary).map(([name, count]) =>
    count > 1 ? `${name} x${count}` : name,
  );
  // A turn's last words are its conclusion.
  const reply = turn.assistantMessage ?? "";
  const conclusion = isFull || reply.length <= 400 ? reply : `...${reply.slice(-390).replace(/^\S*\s/, " ")}`;
  return [
    "",
    details(
      style.bold(`Turn ${turn.turnIndex}`),
      localTime(turn.timestamp),
      turn.inherited && "inherited",
      turn.abandoned && style.warning("abandoned"),
    ),
    ...said("summary", turn.compactionSummary, 300),
    ...said("user", turn.userMessage, 400),
    ...turn.agentMessages.flatMap(({ sender, body }) => said(`from ${oneLine(sender, 60)}`, body, 400)),
    ...turn.queuedPrompts.flatMap((prompt) => said("user, meanwhile", prompt, 400)),
    ...(tools.length > 0
      ? [style.dim(`  tools: ${tools.join(", ")}${turn.isError ? " (with errors)" : ""}`)]
      : []),
    ...turn.subAgents.map(agentLine),
    ...said("assistant", conclusion, 400),
  ];
}

function agentLine({ agentId, name, type, status }: Overview["agents"][number]): string {
  return `  sub-agent ${details(agentId, name, type, status)}`;
}
