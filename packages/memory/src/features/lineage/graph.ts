import { headline } from "@backtrail/ranking";
import type { SessionRecord, TurnOutline } from "@backtrail/store";
import type { View } from "../../core/workspace.js";
import { Conversation } from "../../read/context/conversation.js";
import { isoTime, titleOf } from "../../read/sessions/sessions.js";
import { refTo } from "./refs.js";
import type { TreeEdge, TreeNode } from "./schemas.js";

interface Branch {
  node: TreeNode;
  edge: Omit<TreeEdge, "to">;
}

const UNKNOWN = { agentId: null, title: "", firstPrompt: null, state: null, ref: null, ...spanOf([]) };

/** The whole tree that a session is in, depth first. */
export function graphOf(view: View, { provider, sessionId }: SessionRecord) {
  const descent = view.snapshot.lineage.descent({ withPlans: true });
  const { lifecycles } = view.snapshot;
  const below = new Map<string, Branch[]>();
  const hang = (branch: Branch) =>
    below.set(branch.edge.from, [...(below.get(branch.edge.from) ?? []), branch]);

  const open = (id: string): TreeNode => {
    const stub = {
      id,
      kind: "missing",
      sessionId: id,
      shortId: view.snapshot.sessions.shortId(id),
      ...UNKNOWN,
    };
    const session = view.snapshot.sessions.byId(id, provider) ?? view.snapshot.sessions.byId(id);
    if (!session) return stub;
    const outline = view.snapshot.lineage.outline(session.id);
    const main = outline.filter((turn) => turn.agentId === null);
    [
      ...subagents(new Conversation(view, session), stub, outline),
      ...rewinds(stub, main),
      ...compactions(stub, main),
    ].forEach(hang);
    const own = main.find(({ inherited, prompt }) => !inherited && prompt && !prompt.startsWith("/"));
    // A fork opens where it branches.
    const branch = main[0]?.inherited ? (main.find(({ inherited }) => !inherited) ?? main.at(-1)) : undefined;
    return {
      ...stub,
      kind: "session",
      title: titleOf(session),
      firstPrompt: session.parentSessionId === null ? null : (own?.prompt ?? null),
      state: lifecycles.of(session).state,
      turnCount: session.turnCount,
      startedAt: isoTime(session.startedAt),
      lastAt: isoTime(session.lastAt),
      ref: refTo(id, branch && { turn: branch.number }),
    };
  };

  const origin = descent.ancestors(sessionId).at(-1) ?? sessionId;
  const nodes = [open(origin)];
  for (const from of [origin, ...descent.descendants(origin)]) {
    for (const { sessionId: id, turn, isNamed, isPlan } of descent.forksOf(from)) {
      const evidence = isNamed ? "recordedId" : isPlan ? "samePlan" : "sharedMessages";
      hang({ node: open(id), edge: { from, type: isPlan ? "plan" : "fork", turn, evidence } });
    }
  }
  const edges: TreeEdge[] = [];
  const lastFirst = (id: string) =>
    (below.get(id) ?? []).toSorted((a, b) => (a.edge.turn ?? -1) - (b.edge.turn ?? -1)).reverse();
  const waiting = lastFirst(origin);
  for (let next = waiting.pop(); next; next = waiting.pop()) {
    const { from, ...edge } = next.edge;
    nodes.push(next.node);
    edges.push({ from, to: next.node.id, ...edge });
    waiting.push(...lastFirst(next.node.id));
  }
  return { nodes, edges };
}

/** One branch for each run of abandoned turns. A run within inherited history is the ancestor's. */
function rewinds(session: TreeNode, turns: readonly TurnOutline[]): Branch[] {
  return turns.flatMap((first, start) => {
    if (!first.abandoned || turns[start - 1]?.abandoned) return [];
    let end = start;
    while (turns[end]?.abandoned) end++;
    if (turns.slice(start, end + 1).every((turn) => turn.inherited)) return [];
    const run = turns.slice(start, end);
    const title = run.find((turn) => turn.prompt)?.prompt ?? "";
    const branch = branchAt(session, "rewind", first, first.vanished ? "rewrittenFile" : "recordedId");
    return { ...branch, node: { ...branch.node, title, ...spanOf(run) } };
  });
}

function compactions(session: TreeNode, turns: readonly TurnOutline[]): Branch[] {
  return turns
    .filter((turn) => turn.compacted && !turn.inherited)
    .map((turn) => branchAt(session, "compaction", turn, "recordedSummary"));
}

function branchAt(
  session: TreeNode,
  kind: string,
  { number, startedAt }: TurnOutline,
  evidence: string,
): Branch {
  const id = `${session.id}/${kind}/${number}`;
  return {
    node: { ...session, id, kind, startedAt: isoTime(startedAt), ref: refTo(session.id, { turn: number }) },
    edge: { from: session.id, type: kind, turn: number > 0 ? number - 1 : null, evidence },
  };
}

function subagents(conversation: Conversation, session: TreeNode, outline: readonly TurnOutline[]): Branch[] {
  const threadOf = (agentId: string | null) => outline.filter((turn) => turn.agentId === agentId);
  const idOf = (agentId: string | null) => (agentId === null ? session.id : `${session.id}/agent/${agentId}`);
  const agents = conversation.agentIds().filter((id) => threadOf(id).some((turn) => !turn.inherited));
  const makes = callFinder(conversation);
  return agents.map((agentId, position) => {
    const facts = conversation.factsOf(agentId);
    const turns = threadOf(agentId);
    // A caller starts before its agent. Holding to that keeps the graph acyclic, whatever the records say.
    const caller = agents.slice(0, position).find((id) => id === facts.parentAgentId) ?? null;
    const start = turns[0]?.startedAt ?? Infinity;
    const earlier = threadOf(caller).filter((turn) => (turn.startedAt ?? 0) <= start);
    const callId = facts.parentToolCallId;
    // The latest turn before the agent's start nearly always made the call, so few turns are read.
    const calling = callId && [...threadOf(caller), ...earlier].findLast((turn) => makes(turn, callId));
    return {
      node: {
        ...session,
        id: idOf(agentId),
        kind: "subagent",
        agentId,
        title: headline(conversation.agentTitle(agentId) ?? "", 120),
        ...spanOf(turns),
        ref: refTo(session.id, { agentId }),
      },
      edge: {
        from: idOf(caller),
        type: "subagent",
        turn: (calling || earlier.at(-1))?.number ?? null,
        evidence: calling ? "recordedId" : "timeOverlap",
      },
    };
  });
}

/** Tells whether a turn made a call, and reads each turn once at most. */
function callFinder(conversation: Conversation): (turn: TurnOutline, callId: string) => boolean {
  const read = new Map<TurnOutline, string[]>();
  return (turn, callId) => {
    const calls =
      read.get(turn) ??
      conversation
        .turns(turn.agentId, turn.number)
        .flatMap((record) => conversation.parts(record))
        .flatMap((part) => (part.type === "toolCall" ? part.callId : []));
    read.set(turn, calls);
    return calls.includes(callId);
  };
}

function spanOf(turns: readonly TurnOutline[]) {
  return {
    turnCount: turns.length,
    startedAt: isoTime(turns[0]?.startedAt ?? null),
    lastAt: isoTime(turns.at(-1)?.lastAt ?? null),
  };
}
