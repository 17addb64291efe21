import { countFacet } from "@backtrail/ranking";
import type { Action } from "@backtrail/schema";
import type { SessionRecord } from "@backtrail/store";
import type { View } from "../../core/workspace.js";
import { blocksOf } from "../../read/context/blocks.js";
import { type Conversation, lineOf, nameOf } from "../../read/context/conversation.js";
import type { ContentBlock, TurnDetail } from "../../read/context/schemas.js";
import { isoTime, titleOf } from "../../read/sessions/sessions.js";
import type { ExportHeader } from "./schemas.js";

/** A turn as `context` gives it, with nothing cut. */
export type ExportedTurn = ReturnType<Conversation["describeTurn"]> &
  Pick<TurnDetail, "contentBlocks" | "model" | "durationMs">;

/** A session as people read it. */
export interface SessionDocument {
  session: ExportHeader;
  turns: ExportedTurn[];
  agents: { agentId: string; name: string | null; turns: ExportedTurn[] }[];
}

export function documentOf(view: View, session: SessionRecord): SessionDocument {
  const line = lineOf(view, session);
  const turns = turnsOf(line[0], null);
  const agents: SessionDocument["agents"] = [];
  // The set grows while it is walked, as sub-agents start others.
  const wanted = new Set([...agentsIn(turns), ...line[0].agentIds()]);
  for (const agentId of wanted) {
    const owner = line.find((conversation) => conversation.agentIds().includes(agentId));
    if (!owner) continue;
    const agent = { agentId, name: nameOf(owner.factsOf(agentId)), turns: turnsOf(owner, agentId) };
    agents.push(agent);
    for (const nested of agentsIn(agent.turns)) wanted.add(nested);
  }
  const blocks = [...turns, ...agents.flatMap((agent) => agent.turns)].flatMap((turn) => turn.contentBlocks);
  return { session: headerOf(view, session, blocks), turns, agents };
}

function turnsOf(conversation: Conversation, agentId: string | null): ExportedTurn[] {
  return conversation.turns(agentId).map((turn) => {
    const parts = conversation.parts(turn);
    return {
      ...conversation.describeTurn(agentId, turn, parts),
      contentBlocks: blocksOf(conversation, parts, { full: true }),
      model: turn.model,
      durationMs: turn.durationMs,
    };
  });
}

function agentsIn(turns: readonly ExportedTurn[]): string[] {
  return turns
    .flatMap((turn) => turn.contentBlocks)
    .flatMap((block) => ("agents" in block ? block.agents.map((agent) => agent.agentId) : []));
}

function headerOf(view: View, session: SessionRecord, blocks: readonly ContentBlock[]): ExportHeader {
  const { sessionId, provider, project, cwd, gitBranch, model, startedAt, lastAt, parentSessionId } = session;
  const calls = blocks.flatMap((block) => ("toolCalls" in block ? block.toolCalls : []));
  const actions = calls.flatMap((call) => call.actions as Action[]);
  const commits = actions.flatMap((action) => (action.type === "commit" ? action : []));
  const tools = countFacet(calls.flatMap((call) => call.name || []));
  return {
    sessionId,
    provider,
    title: titleOf(session),
    project,
    cwd,
    gitBranch,
    model,
    startedAt: isoTime(startedAt),
    lastAt: isoTime(lastAt),
    durationMs: startedAt === null || lastAt === null ? null : lastAt - startedAt,
    turnCount: session.turnCount,
    tokens: session.tokens,
    tools: Object.fromEntries(tools.map(({ name, count }) => [name, count])),
    forkedFrom: parentSessionId === null ? null : { sessionId: parentSessionId, turn: session.forkTurn },
    forks: view.snapshot.lineage
      .descent()
      .forksOf(sessionId)
      .map((fork) => fork.sessionId),
    commits: [
      ...new Map(commits.map(({ sha, subject, branch }) => [sha, { sha, subject, branch }])).values(),
    ],
  };
}
