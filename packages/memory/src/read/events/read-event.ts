import { compactionEvents, eventsOfCall, linkEvents } from "@backtrail/activity";
import { type EventInput, formatRef, RECALL_START } from "@backtrail/schema";
import type { SessionRecord, TimelineItem } from "@backtrail/store";
import { anchorOf, locationOf } from "../../core/parts/address.js";
import type { View } from "../../core/workspace.js";
import { nameOf } from "../context/conversation.js";
import { isoTime, titleOf } from "../sessions/sessions.js";
import { readRuling } from "./knowledge.js";
import { fieldsFromRelatives } from "./piece-of-work.js";
import type { TimelineEvent } from "./schemas.js";

const DEFAULT_SALIENCE = 0.5;

/** Joins what logs and transcripts say of an event. */
export function readEvent(view: View, entry: TimelineItem): TimelineEvent {
  if (entry.ruling) return readRuling(view, entry.ruling);
  const event = readAlone(view, entry);
  if (event.type !== "git_commit" && event.type !== "pull_request") return event;
  const read = (eventId: string) => {
    const other = eventId ? view.snapshot.timeline.find(eventId) : undefined;
    return other && readAlone(view, other);
  };
  return { ...event, ...fieldsFromRelatives(view, event, read) };
}

function readAlone(view: View, unplaced: TimelineItem): TimelineEvent {
  const entry = view.snapshot.timeline.placed(unplaced);
  const { session, action, logged, endOf } = entry;
  const derived =
    session &&
    (action
      ? fromAction(view, session, action)
      : endOf === undefined
        ? undefined
        : fromEnd(view, session, endOf));
  const own = logged && view.snapshot.turns.event(logged.part);
  const parent = own?.parent_event_id ?? (typeof own?.resolves === "string" ? own.resolves : entry.parentId);
  const time = isoTime(entry.time);
  return {
    marker: RECALL_START,
    event_id: entry.eventId,
    ...(time && { timestamp: time }),
    salience: DEFAULT_SALIENCE,
    ...(session && {
      provider: session.provider,
      project: session.project,
      project_id: session.projectId,
      cwd: session.cwd,
    }),
    ...derived,
    ...own,
    type: entry.type,
    ...(session && { session_id: session.sessionId }),
    ...(parent && { parent_event_id: parent }),
    ref: derived?.ref ?? formatRef({ type: "event", eventId: entry.eventId }),
  };
}

function fromAction(
  view: View,
  session: SessionRecord,
  action: NonNullable<TimelineItem["action"]>,
): (Partial<EventInput> & { ref: string }) | undefined {
  const { snapshot, parts } = view;
  const record = snapshot.turns.part(action.call);
  const call = record && parts.read(record);
  if (!record || !call) return undefined;
  const answer = action.result === action.call ? undefined : snapshot.turns.part(action.result);
  const { sessionId, provider, cwd } = session;
  const events =
    call.type === "summary"
      ? compactionEvents(record.key, call.text, action.type.replace("milestone_compaction_", ""))
      : call.type === "notification"
        ? linkEvents(call, sessionId)
        : eventsOfCall(call, (answer && parts.read(answer)) ?? undefined, {
            sessionId,
            provider,
            cwd,
            commands: true,
          });
  return {
    ...events.find((event) => event.event_id === action.eventId),
    ...(record.agentId && { agent_id: record.agentId }),
    ref: formatRef({
      type: "session",
      sessionId,
      location: locationOf(record, call),
      anchor: anchorOf(record),
    }),
  };
}

/** Undefined for a sub-agent whose transcript is not known. */
function fromEnd(
  view: View,
  session: SessionRecord,
  agentId: string | null,
): (Partial<EventInput> & { ref: string }) | undefined {
  const location = agentId === null ? null : { agentId, turn: null, field: null, callId: null };
  const ref = formatRef({ type: "session", sessionId: session.sessionId, location, anchor: null });
  if (agentId === null) {
    return {
      summary: `Session ended: ${titleOf(session)}`,
      ...(session.gitBranch && { git_branch: session.gitBranch }),
      ref,
    };
  }
  if (!view.snapshot.events.agentEnds(session.id).some((each) => each.agentId === agentId)) return undefined;
  const name = nameOf(view.snapshot.sessions.factsOf(session.id, agentId));
  return { summary: `Sub-agent finished: ${name ?? agentId}`, salience: 0.4, agent_id: agentId, ref };
}
