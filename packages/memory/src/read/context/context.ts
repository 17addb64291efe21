import { cut } from "@backtrail/ranking";
import { BacktrailError, formatLocation, type Location, parseRef, RECALL_START } from "@backtrail/schema";
import { invalidOption, usageError } from "@backtrail/schema/options";
import type { PartRecord, SessionRecord, TurnRecord } from "@backtrail/store";
import { anchorOf, parseLineAnchor } from "../../core/parts/address.js";
import type { View } from "../../core/workspace.js";
import { findEvent } from "../events/list.js";
import { readEvent } from "../events/read-event.js";
import { resolveTarget, type Target } from "../sessions/resolve.js";
import { blocksOf } from "./blocks.js";
import { Conversation, lineOf } from "./conversation.js";
import type { ContextOptions } from "./options.js";
import { agentContextOf, overviewOf } from "./overview.js";
import type { ContextResult, EventContext, TurnDetail } from "./schemas.js";
import { callIdOf, stepsOf } from "./steps.js";
import type { TimedPart } from "./timed-part.js";

const RECORD_CHARACTERS = 10_000;

export function openContext(view: View, name: string, options: ContextOptions): ContextResult {
  const { turn: askedTurn, agent: askedAgent, step, from = 0, full = false } = options;
  const ref = parseRef(name);
  if (ref?.type === "event") return openEvent(view, ref.eventId);

  const target = resolveTarget(view, name);
  const anchored = findAnchor(view, target);
  const place = anchored.part ?? target.location;
  const named = askedAgent ?? place?.agentId ?? null;
  const { conversation, agentId } = findThread(view, target.session, named);
  const turn = askedTurn ?? (agentId === (place?.agentId ?? null) ? place?.turn : null) ?? null;
  if (turn === null) {
    if (step !== undefined)
      throw usageError((named) => `${named("step")} needs a turn: give a hit's ref, or ${named("turn")}.`);
    if (from > 0) findTurn(conversation, agentId, from);
    return agentId === null
      ? overviewOf(conversation, null, { full, from })
      : agentContextOf(conversation, agentId, { full, from });
  }

  const isMoved = askedTurn !== undefined || askedAgent !== undefined;
  const location = isMoved || step !== undefined ? null : target.location;
  const detail = detailOf(conversation, agentId, turn, { full, step, location, anchor: anchored.part });
  if (isMoved || step !== undefined) return detail;
  return {
    ...detail,
    ...(target.location?.field && { location: formatLocation({ ...target.location, agentId, turn }) }),
    ...(anchored.record && {
      record: full ? anchored.record : cut(anchored.record, RECORD_CHARACTERS),
    }),
  };
}

function openEvent(view: View, eventId: string): EventContext {
  const { marker, ...event } = readEvent(view, findEvent(view, eventId));
  return { marker, event };
}

/** The part that a ref's anchor names. For a line without one, the nearest part, and the line itself. */
export function findAnchor(
  { snapshot, parts }: View,
  { session, anchor, location }: Target,
): { part?: PartRecord; record?: string | null } {
  if (anchor === null) return {};
  // An id can repeat within a session, and a fork's turn can be made of its parent's records, so the turn that the ref
  // names is tried first.
  if (location?.turn != null && location.field) {
    const part = snapshot.turns
      .turns(session.id, location.agentId, location.turn)
      .flatMap((turn) => snapshot.turns.parts(turn))
      .find((each) => anchorOf(each) === anchor);
    if (part) return { part: { ...part, turn: location.turn } };
  }
  const address = parseLineAnchor(anchor);
  if (!address) {
    const found = snapshot.turns.partsOfRecord(session.id, anchor);
    return {
      part:
        found.find((each) => each.turn === location?.turn && each.agentId === location.agentId) ?? found[0],
    };
  }
  const { role, generation, line } = address;
  const part = snapshot.turns.partNear(session.id, role, generation, line);
  if (location?.field && part?.line === line) return { part };
  const stream = snapshot.sessions.streams(session).find(({ descriptor }) => descriptor.role === role);
  return {
    part: part ?? snapshot.turns.partNear(session.id, "main", 0, 0),
    record: stream && parts.findLine(stream.file, generation, line),
  };
}

/** A fork shows the sub-agents of the turns that it inherited, but their files lie with its ancestors. */
export function findThread(
  view: View,
  session: SessionRecord,
  name: string | null,
): { conversation: Conversation; agentId: string | null } {
  if (name === null) return { conversation: new Conversation(view, session), agentId: null };
  const line = lineOf(view, session);
  for (const conversation of line) {
    const agentId = conversation.findAgent(name);
    if (agentId !== undefined) return { conversation, agentId };
  }
  const ids = line[0].agentIds();
  const known =
    ids.length > 0 ? `This session has ${ids.slice(0, 20).join(", ")}.` : "This session has no sub-agents.";
  throw new BacktrailError("agent_not_found", `Agent not found: ${name}. ${known}`);
}

function findTurn(conversation: Conversation, agentId: string | null, number: number): TurnRecord {
  const [turn] = conversation.turns(agentId, number);
  if (!turn) {
    const count = conversation.turns(agentId).length;
    throw new BacktrailError(
      "turn_not_found",
      `Turn not found: ${number}. ${count > 0 ? `Turns go from 0 to ${count - 1}.` : "There are none."}`,
    );
  }
  return turn;
}

function detailOf(
  conversation: Conversation,
  agentId: string | null,
  number: number,
  {
    full,
    step,
    location,
    anchor,
  }: { full: boolean; step?: number; location: Location | null; anchor?: PartRecord },
): TurnDetail {
  const turn = findTurn(conversation, agentId, number);
  const parts = conversation.parts(turn);
  const named = conversation.positionsOf(turn, parts, location?.field ?? null, anchor);
  let callId = location?.field === "toolResult" ? location.callId : undefined;
  if (step !== undefined) {
    const steps = stepsOf(blocksOf(conversation, parts, { full: false }));
    if (step > steps.length) throw invalidOption("step", step, `at most ${steps.length} in this turn`);
    callId = callIdOf(steps[step - 1]);
  }
  const refOf = (part: TimedPart) => conversation.refOf(turn, part);
  return {
    marker: RECALL_START,
    sessionId: conversation.session.sessionId,
    agentId,
    ...conversation.describeTurn(agentId, turn, parts),
    contentBlocks: blocksOf(conversation, parts, { full, callId, named, refOf }),
    tokenUsage: turn.tokens.input || turn.tokens.output ? turn.tokens : null,
    ...(turn.context && { contextUsage: turn.context }),
    model: turn.model,
    durationMs: turn.durationMs,
  };
}
