import { withQuestions } from "@backtrail/activity";
import { headline } from "@backtrail/ranking";
import {
  formatRef,
  type Location,
  opensTurn,
  type Part,
  sumTokens,
  type ThreadFacts,
  type Tokens,
} from "@backtrail/schema";
import { Tombstones } from "@backtrail/schema/log";
import type { PartRecord, SessionRecord, TurnRecord } from "@backtrail/store";
import { anchorOf, locationOf } from "../../core/parts/address.js";
import type { View } from "../../core/workspace.js";
import { isoTime } from "../sessions/sessions.js";
import { turnWithoutRecords, withTaskAndReport } from "./agent-report.js";
import type { Overview } from "./schemas.js";
import type { TimedPart } from "./timed-part.js";

const UNREADABLE: Part = { type: "notification", text: "[This part of the archive is damaged or missing.]" };

/** Reads one session's turns and sub-agents. */
export class Conversation {
  readonly session: SessionRecord;
  readonly facts: ReturnType<View["snapshot"]["sessions"]["facts"]>;
  readonly #view: View;
  readonly #agents = new Map<string, Overview["agents"][number]>();
  readonly #callers = new Map<string | null, TimedPart[]>();

  constructor(view: View, session: SessionRecord) {
    this.#view = view;
    this.session = session;
    this.facts = view.snapshot.sessions.facts(session.id);
  }

  turns(agentId: string | null, number?: number): TurnRecord[] {
    const turns = this.#view.snapshot.turns.turns(this.session.id, agentId, number);
    const isGone = turns.length === 0 && !number && agentId !== null && this.#isOnlyCalled(agentId);
    return isGone ? [turnWithoutRecords(agentId)] : turns;
  }

  parts(turn: TurnRecord): TimedPart[] {
    const parts = this.#recordedParts(turn);
    if (turn.agentId === null || turn.inherited || this.#hasOwnFile(turn.agentId)) return parts;
    if (parts[0]?.type === "prompt" && parts.at(-1)?.type === "reply") return parts;
    const { parentToolCallId: callId, parentAgentId = null, isBackground } = this.factsOf(turn.agentId);
    const caller = this.#callers.get(parentAgentId) ?? this.#threadParts(parentAgentId);
    this.#callers.set(parentAgentId, caller);
    return withTaskAndReport(parts, caller, { agentId: turn.agentId, callId, isBackground });
  }

  #threadParts(agentId: string | null): TimedPart[] {
    return this.turns(agentId).flatMap((turn) => this.#recordedParts(turn));
  }

  #hasOwnFile(agentId: string): boolean {
    const streams = this.#view.snapshot.sessions.streams(this.session);
    return streams.some(({ descriptor }) => descriptor.role === `agent/${agentId}`);
  }

  /** Whether this session started a sub-agent of which no record is left. A fork's are its parent's. */
  #isOnlyCalled(agentId: string): boolean {
    if (this.factsOf(agentId).parentToolCallId === undefined) return false;
    const [, ...ancestors] = lineOf(this.#view, this.session);
    return !ancestors.some((each) => each.facts.threads.has(agentId));
  }

  /** Output that was spilled to a side file takes the place of its preview. */
  #recordedParts(turn: TurnRecord): TimedPart[] {
    if (turn.forgotten) return [{ type: "prompt", text: Tombstones.MASK, author: "human", timestamp: null }];
    const records = this.#view.snapshot.turns.parts(turn);
    const read = (record: (typeof records)[number]) => ({
      ...(this.#view.parts.read(record) ?? UNREADABLE),
      timestamp: isoTime(record.timestamp),
      anchor: anchorOf(record),
    });
    const spilled = new Map(
      records.flatMap((record) => (record.spilledCallId ? [[record.spilledCallId, read(record).text]] : [])),
    );
    const parts = records
      .filter((record) => record.spilledCallId === null)
      .map(read)
      .map((part) =>
        part.type === "toolResult" ? { ...part, text: spilled.get(part.callId) ?? part.text } : part,
      );
    // A client that clears the context to carry a plan out records no approval where the plan was made.
    return withQuestions(parts).map((part) =>
      part.type === "plan" && part.callId && this.#view.snapshot.lineage.isPlanTaken(part.text)
        ? { ...part, isApproved: true }
        : part,
    );
  }

  /**
   * Which of a turn's {@link parts} a ref names. A turn can have many replies, thoughts and messages under one
   * `field`, and only an anchor tells them apart.
   */
  positionsOf(
    turn: TurnRecord,
    parts: readonly TimedPart[],
    field: Location["field"],
    anchor?: PartRecord,
  ): number[] {
    if (turn.forgotten || field === null || field === "toolInput" || field === "toolResult") return [];
    const wanted = anchor && anchorOf(anchor);
    const anchored = wanted !== undefined && parts.some((part) => part.anchor === wanted);
    // Without an anchor, the user's message is the request that opened the turn.
    if (!anchored && field === "userMessage" && parts.some(opensTurn))
      return parts.flatMap((part, at) => (opensTurn(part) ? at : []));
    const place = { agentId: turn.agentId, turn: turn.number };
    const positions = parts.flatMap((part, at) =>
      (!anchored || part.anchor === wanted) && locationOf(place, part).field === field ? at : [],
    );
    // Nor does the final reply need marking.
    const isFinalReply =
      positions.length === 1 && positions[0] === parts.findLastIndex(({ type }) => type === "reply");
    return isFinalReply ? [] : positions;
  }

  /** The address that opens one of a turn's {@link parts}, and no other. */
  refOf({ agentId, number }: TurnRecord, part: TimedPart): string {
    const location = locationOf({ agentId, turn: number }, part);
    return formatRef({
      type: "session",
      sessionId: this.session.sessionId,
      location,
      anchor: part.anchor ?? null,
    });
  }

  /** The sub-agents that can be opened. A fork knows of its parent's too, but has none of their turns. */
  agentIds(): string[] {
    const { turns } = this.#view.snapshot;
    const recorded = turns.agents(this.session.id);
    const gone = [...this.facts.threads.keys()].filter(
      (id) => id && !recorded.includes(id) && this.#isOnlyCalled(id),
    );
    const isOwn = (id: string) => turns.turns(this.session.id, id).some((turn) => !turn.inherited);
    return [...(this.session.parentSessionId === null ? recorded : recorded.filter(isOwn)), ...gone];
  }

  /** By its id, a unique start of that, or its name. */
  findAgent(name: string): string | undefined {
    const ids = this.agentIds();
    if (ids.includes(name)) return name;
    const found = ids.filter((id) => id.startsWith(name) || this.factsOf(id).agentName === name);
    return found.length === 1 ? found[0] : undefined;
  }

  /** The session that this one was forked from, if it is indexed. */
  parent(): Conversation | undefined {
    const { parentSessionId } = this.session;
    const parent = parentSessionId === null ? undefined : this.#view.snapshot.sessions.byId(parentSessionId);
    return parent && new Conversation(this.#view, parent);
  }

  agentsStartedBy(callId: string): string[] {
    return [...this.facts.threads].flatMap(([id, facts]) =>
      id && facts.parentToolCallId === callId ? id : [],
    );
  }

  factsOf(agentId: string | null): ThreadFacts {
    return this.facts.threads.get(agentId ?? "") ?? {};
  }

  /** What is recorded of a sub-agent itself, without what its caller tells of it. */
  agentParts(agentId: string): TimedPart[] {
    return this.#threadParts(agentId);
  }

  /** A sub-agent's name, or else the start of its task: older clients record no name. */
  agentTitle(agentId: string): string | null {
    const name = nameOf(this.factsOf(agentId));
    if (name !== null) return name;
    const [turn] = this.#view.snapshot.turns.turns(this.session.id, agentId, 0);
    const [record] = turn && !turn.forgotten ? this.#view.snapshot.turns.parts(turn) : [];
    const first = record && this.#view.parts.read(record);
    return first?.type === "prompt" ? headline(first.text, 80) : null;
  }

  agentTokens(agentId: string): Tokens {
    return sumTokens(this.turns(agentId).flatMap((turn) => (turn.inherited ? [] : turn.tokens)));
  }

  describeAgent(agentId: string): Overview["agents"][number] {
    let agent = this.#agents.get(agentId);
    if (!agent) {
      const facts = this.factsOf(agentId);
      const parts = this.agentParts(agentId);
      agent = {
        agentId,
        name: nameOf(facts),
        type: facts.agentType ?? null,
        status: facts.agentStatus ?? facts.status ?? null,
        durationMs: facts.durationMs ?? null,
        toolUseCount: parts.length > 0 ? parts.filter((part) => part.type === "toolCall").length : null,
        isBackground: facts.isBackground ?? false,
      };
      this.#agents.set(agentId, agent);
    }
    return agent;
  }

  /** The fields that an overview's turn and a turn's detail share. */
  describeTurn(agentId: string | null, turn: TurnRecord, parts: readonly TimedPart[]) {
    const prompts = parts.flatMap((part) => (part.type === "prompt" && opensTurn(part) ? part : []));
    const lines = prompts.flatMap((prompt) => [
      prompt.text,
      ...(prompt.attachments ?? []).map((kind) => `[${kind} attached]`),
    ]);
    const summaries = parts.flatMap((part) =>
      part.type === "summary" && part.form === "compaction" ? part.text : [],
    );
    const location = { agentId, turn: turn.number, field: null, callId: null };
    return {
      turnIndex: turn.number,
      ref: formatRef({ type: "session", sessionId: this.session.sessionId, location, anchor: null }),
      timestamp: parts.find((part) => part.timestamp)?.timestamp ?? null,
      userMessage: prompts.length > 0 ? lines.filter(Boolean).join("\n") : null,
      compactionSummary: summaries.length > 0 ? summaries.join("\n\n") : null,
      inherited: turn.inherited,
      abandoned: turn.abandoned,
    };
  }
}

export function nameOf(facts: ThreadFacts): string | null {
  return facts.agentName ?? facts.description ?? null;
}

/** A session and its parents. The sub-agents of inherited turns lie with those. */
export function lineOf(view: View, session: SessionRecord): [Conversation, ...Conversation[]] {
  const line: [Conversation, ...Conversation[]] = [new Conversation(view, session)];
  for (let parent = line[0].parent(); parent; parent = parent.parent()) {
    const { id } = parent.session;
    if (line.some((each) => each.session.id === id)) break;
    line.push(parent);
  }
  return line;
}
