import { plansOf } from "@backtrail/activity";
import { countFacet, cut } from "@backtrail/ranking";
import { RECALL_START } from "@backtrail/schema";
import { titleOf } from "../sessions/sessions.js";
import type { Conversation } from "./conversation.js";
import type { AgentContext, Overview } from "./schemas.js";

const TRUNCATED = "... [truncated, use L2 for full text]";
const SUMMARY_CHARACTERS = 400;
const MESSAGE_CHARACTERS = 200;
const OVERVIEW_CHARACTERS = 150_000;

interface Range {
  full: boolean;
  /** The first turn to list. The statistics are of all. */
  from: number;
}

export function overviewOf(
  conversation: Conversation,
  agentId: string | null,
  { full, from }: Range,
): Overview {
  const { session } = conversation;
  const records = conversation.turns(agentId);
  const brief = (text: string) => (full ? text : shortened(text, SUMMARY_CHARACTERS));
  const turns = records.map((turn): Overview["turns"][number] => {
    const parts = conversation.parts(turn);
    const calls = parts.filter((part) => part.type === "toolCall");
    const replies = parts.flatMap((part) => (part.type === "reply" && part.text ? part.text : []));
    const { compactionSummary, ...fields } = conversation.describeTurn(agentId, turn, parts);
    return {
      ...fields,
      compactionSummary: compactionSummary && brief(compactionSummary),
      queuedPrompts: parts.flatMap((part) =>
        part.type === "prompt" && part.form === "queued" ? part.text : [],
      ),
      responses: parts.flatMap((part) =>
        part.type === "prompt" && (part.form === "feedback" || part.form === "answer")
          ? { question: part.question?.text ?? null, text: part.text }
          : [],
      ),
      plans: plansOf(parts).map(({ plan, status }) => ({
        heading: plan.heading,
        status,
        text: brief(plan.text),
      })),
      interrupted: parts.some((part) => part.type === "interruption"),
      agentMessages: parts.flatMap((part) =>
        part.type === "agentMessage" ? { sender: part.sender, body: brief(part.text) } : [],
      ),
      assistantMessage: replies.length > 0 ? replies.join("\n\n") : null,
      toolSummary: Object.fromEntries(
        countFacet(calls.map((call) => call.name)).map(({ name, count }) => [name, count]),
      ),
      subAgents: calls
        .flatMap((call) => conversation.agentsStartedBy(call.callId))
        .map((id) => conversation.describeAgent(id)),
      hasThinking: parts.some((part) => part.type === "thinking"),
      isError: parts.some((part) => part.type === "toolResult" && part.isError && !part.isRejected),
    };
  });
  const sum = (values: number[]) => values.reduce((a, b) => a + b, 0);
  const isFork = agentId === null && session.parentSessionId !== null;
  const overview: Overview = {
    marker: RECALL_START,
    sessionId: session.sessionId,
    provider: session.provider,
    title: titleOf(session),
    project: session.project,
    cwd: conversation.factsOf(agentId).cwd ?? session.cwd,
    model: conversation.factsOf(agentId).model ?? "",
    branchedFrom: isFork ? { sessionId: session.parentSessionId ?? "", turnIndex: session.forkTurn } : null,
    compacted: turns.some((turn) => turn.compactionSummary !== null),
    turns: turns.filter(({ turnIndex }) => turnIndex >= from),
    agents: agentId === null ? conversation.agentIds().map((id) => conversation.describeAgent(id)) : [],
    stats: {
      totalTurns: turns.length,
      totalToolCalls: sum(turns.flatMap((turn) => Object.values(turn.toolSummary))),
      totalTokens: agentId === null ? session.tokens : conversation.agentTokens(agentId),
    },
  };
  if (!full) shrink(overview);
  return overview;
}

export function agentContextOf(conversation: Conversation, agentId: string, range: Range): AgentContext {
  const { name, type, isBackground } = conversation.describeAgent(agentId);
  return {
    marker: RECALL_START,
    sessionId: conversation.session.sessionId,
    agentId,
    name,
    type,
    parentToolCallId: conversation.factsOf(agentId).parentToolCallId ?? null,
    isBackground,
    teamContext: teamContextOf(conversation, agentId),
    overview: overviewOf(conversation, agentId, range),
  };
}

/** A teammate's own metadata names its team. Older clients leave only the team's config, matched by its first message. */
function teamContextOf(conversation: Conversation, agentId: string): AgentContext["teamContext"] {
  const own = conversation.factsOf(agentId);
  const lead = conversation.factsOf(null);
  const teamName = own.teamName ?? lead.teamName;
  if (!teamName) return null;
  const task = conversation.agentParts(agentId)[0]?.text.slice(0, 16_384) ?? "";
  const members = lead.teamMembers?.filter((member) => member.agentType !== "team-lead") ?? [];
  const member =
    members.find(({ name }) => name === own.agentName) ??
    members.find(({ name, prompt }) =>
      [name, name.replaceAll("-", " "), prompt?.slice(0, 120)].some((clue) => clue && task.includes(clue)),
    );
  const role = (own.teamName ? own.agentName : undefined) ?? member?.name;
  if (!role) return null;
  const current = conversation.facts.tasks.find(
    ({ owner, status }) => owner === role && status === "in_progress",
  );
  return {
    teamName,
    role,
    currentTask: current ? { id: current.id, subject: current.subject, status: current.status } : null,
  };
}

function shortened(text: string, length: number): string {
  return text.length > length ? cut(text, length) + TRUNCATED : text;
}

/** Cuts the longest messages until the overview fits an agent's context. */
function shrink(overview: Overview): void {
  let excess = JSON.stringify(overview).length - OVERVIEW_CHARACTERS;
  const messages = overview.turns
    .flatMap((turn) =>
      (["userMessage", "assistantMessage"] as const).map((field) => ({
        turn,
        field,
        text: turn[field] ?? "",
      })),
    )
    .sort((a, b) => b.text.length - a.text.length);
  for (const { turn, field, text } of messages) {
    if (excess <= 0 || text.length <= MESSAGE_CHARACTERS + TRUNCATED.length) return;
    turn[field] = shortened(text, MESSAGE_CHARACTERS);
    excess -= JSON.stringify(text).length - JSON.stringify(turn[field]).length;
  }
}
