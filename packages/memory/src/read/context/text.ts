import { parseWikiRef } from "@backtrail/schema";
import { counted, details, indented, localTime, oneLine } from "../../core/text/format.js";
import type { Display, Emphasis, Passage } from "../../core/text/passage.js";
import { tokensText } from "../../core/text/tokens.js";
import type { ContextOptions } from "./options.js";
import { partPassage } from "./part-text.js";
import { shortenedPage } from "./readable-refs.js";
import type { AgentContext, ContextResult, Overview } from "./schemas.js";
import { turnPassage } from "./turn-text.js";

/** The turns share this much. When even the shortest messages need more, turns are left out. */
const OVERVIEW_CHARACTERS = 16_000;
const MESSAGE_CHARACTERS = { least: 120, most: 400 };
/** About what a turn takes besides its two messages. */
const TURN_OVERHEAD = 120;
/** Of the sub-agents, and of a turn's messages from them and queued prompts. */
const MOST_LISTED = 8;

/** What `Memory.context` returned, as text. */
export function contextPassage(context: ContextResult, display: Display, options: ContextOptions): Passage {
  if ("contentBlocks" in context) {
    const { full = false, step } = options;
    const isPart = step !== undefined || (!full && (context.location ?? context.record) !== undefined);
    return isPart ? partPassage(context, display, step) : turnPassage(context, display, full);
  }
  if ("turns" in context) return overviewPassage(context, undefined, display, options);
  if ("overview" in context) return overviewPassage(context.overview, context, display, options);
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
  { style, option }: Display,
  { full: isFull, from }: ContextOptions,
): Passage {
  const { stats, branchedFrom } = overview;
  const team = agent?.teamContext;
  const title = agent
    ? `Sub-agent ${agent.name ?? agent.agentId} of "${overview.title}"`
    : overview.title || "Untitled";
  const shown = new Set(overview.turns.flatMap((turn) => turn.subAgents.map(({ agentId }) => agentId)));
  const others = overview.agents.filter(({ agentId }) => !shown.has(agentId));
  const share = Math.floor((OVERVIEW_CHARACTERS / overview.turns.length - TURN_OVERHEAD) / 2);
  const length = isFull
    ? Infinity
    : Math.min(Math.max(share, MESSAGE_CHARACTERS.least), MESSAGE_CHARACTERS.most);
  const turns = overview.turns.map((turn) => turnLines(turn, style, length));
  const [first, last] = isFull ? [turns.length, 0] : fitting(turns, from === undefined);
  const [gapStart, gapEnd] = [overview.turns[first], overview.turns.at(-1 - last)];
  const gap = `Turns ${gapStart?.turnIndex} to ${gapEnd?.turnIndex} are left out. ${option("from")} ${gapStart?.turnIndex} reads on.`;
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
    ...turns.slice(0, first).flat(),
    ...(first + last < turns.length ? ["", style.dim(gap)] : []),
    ...turns.slice(turns.length - last).flat(),
    ...(others.length > 0 ? ["", style.bold("Other sub-agents"), ...few(others.map(agentLine), length)] : []),
  ];
  const target = [overview.sessionId, ...(agent ? ["--agent", agent.agentId] : []), "--turn", "0"];
  const label = overview.agents.length > 0 ? "Open a turn (or a sub-agent, with --agent)" : "Open a turn";
  return {
    heading: details(style.bold(oneLine(title, 120)), style.accent(overview.project), overview.provider),
    body,
    next: stats.totalTurns > 0 ? [label, ...target] : undefined,
  };
}

/** How many turns fit from the start, and from the end. How a session ended matters as much as how it began. */
function fitting(turns: readonly string[][], keepsEnd: boolean): [first: number, last: number] {
  let [first, last, room] = [0, 0, OVERVIEW_CHARACTERS];
  while (first + last < turns.length) {
    const isEnd = keepsEnd && last < first;
    room -= turns.at(isEnd ? -1 - last : first)?.join("\n").length ?? 0;
    if (room < 0 && first > 0) break;
    if (isEnd) last++;
    else first++;
  }
  return [first, last];
}

function few(lines: string[], length: number): string[] {
  if (length === Infinity || lines.length <= MOST_LISTED) return lines;
  return [...lines.slice(0, MOST_LISTED), `  and ${lines.length - MOST_LISTED} more`];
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
    ...few(
      turn.agentMessages.flatMap(({ sender, body }) => said(`from ${oneLine(sender, 60)}`, body)),
      length,
    ),
    ...few(
      turn.queuedPrompts.flatMap((prompt) => said("user, meanwhile", prompt)),
      length,
    ),
    ...few(
      turn.plans.flatMap(({ status, text }) => said(`plan (${status})`, text)),
      length,
    ),
    ...few(
      turn.responses.flatMap(({ question, text }) =>
        question === null
          ? said("user, in response", text)
          : [...said("asked", question), ...said("user", text)],
      ),
      length,
    ),
    ...(tools.length > 0
      ? [style.dim(`  tools: ${tools.join(", ")}${turn.isError ? " (with errors)" : ""}`)]
      : []),
    ...few(turn.subAgents.map(agentLine), length),
    ...said("assistant", conclusion),
  ];
}

function agentLine({ agentId, name, type, status }: Overview["agents"][number]): string {
  return `  sub-agent ${details(agentId, name, type, status)}`;
}
