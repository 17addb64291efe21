import { eventsOfCall } from "@backtrail/activity";
import { type EventInput, formatRef, RECALL_START } from "@backtrail/schema";
import type { SessionRecord } from "@backtrail/store";
import type { ActionRecord } from "@backtrail/store/internal";
import { anchorOf, locationOf } from "../../core/parts/address.js";
import type { View } from "../../core/workspace.js";
import { compactionEvents } from "../../ingest/compaction.js";
import { nameOf } from "../context/conversation.js";
import { isoTime, titleOf } from "../sessions/sessions.js";
import { entriesOf, loggedEntriesOf, loggedEntry, sessionEndedBy, type TimelineItem } from "./entries.js";
import type { TimelineEvent } from "./schemas.js";

const DEFAULT_SALIENCE = 0.5;

/** Joins what logs and transcripts say of each event. */
export class Timeline {
  readonly #view: View;
  readonly #sessions = new Map<string, Map<string, TimelineItem>>();

  constructor(view: View) {
    this.#view = view;
  }

  /** A session's events, oldest first. */
  entriesOf(session: SessionRecord): TimelineItem[] {
    return [...this.#byId(session.sessionId, session).values()];
  }

  /** The events of the session in which one happened, oldest first. */
  around({ session, logged }: TimelineItem): TimelineItem[] {
    const sessionId = session?.sessionId ?? logged?.sessionId;
    return sessionId ? [...this.#byId(sessionId, session).values()] : [];
  }

  /** By the id that a log gave it, or that its transcript does. */
  find(eventId: string): TimelineItem | undefined {
    const { events, sessions } = this.#view.snapshot;
    const logged = events.find(eventId);
    if (logged) return this.placed(loggedEntry(logged));
    const session =
      this.#sessionNamed(sessionEndedBy(eventId)) ?? sessions.get(events.sessionOfAction(eventId) ?? 0);
    return (
      session &&
      this.entriesOf(session).find((each) => each.eventId === eventId || each.action?.eventId === eventId)
    );
  }

  /** A logged event with its session, its counterpart and its parent. */
  placed(entry: TimelineItem): TimelineItem {
    const sessionId = entry.session ? undefined : entry.logged?.sessionId;
    return (sessionId && this.#byId(sessionId).get(entry.eventId)) || entry;
  }

  read(unplaced: TimelineItem): TimelineEvent {
    const entry = this.placed(unplaced);
    const { session, action, logged, endOf } = entry;
    const derived =
      session &&
      (action
        ? this.#fromAction(session, action)
        : endOf === undefined
          ? undefined
          : this.#fromEnd(session, endOf));
    const own = logged && this.#view.snapshot.turns.event(logged.part);
    const parent =
      own?.parent_event_id ?? (typeof own?.resolves === "string" ? own.resolves : entry.parentId);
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

  #fromAction(
    session: SessionRecord,
    action: ActionRecord,
  ): (Partial<EventInput> & { ref: string }) | undefined {
    const { snapshot, parts } = this.#view;
    const record = snapshot.turns.part(action.call);
    const call = record && parts.read(record);
    if (!record || !call) return undefined;
    const answer = action.result === action.call ? undefined : snapshot.turns.part(action.result);
    const { sessionId, provider, cwd } = session;
    const events =
      call.type === "summary"
        ? compactionEvents(record.key, call.text, action.type.replace("milestone_compaction_", ""))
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
  #fromEnd(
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
    if (!this.#view.snapshot.events.agentEnds(session.id).some((each) => each.agentId === agentId))
      return undefined;
    const name = nameOf(this.#view.snapshot.sessions.factsOf(session.id, agentId));
    return { summary: `Sub-agent finished: ${name ?? agentId}`, salience: 0.4, agent_id: agentId, ref };
  }

  #byId(sessionId: string, known?: SessionRecord): Map<string, TimelineItem> {
    let entries = this.#sessions.get(sessionId);
    if (!entries) {
      const session = known ?? this.#sessionNamed(sessionId);
      const all = session ? entriesOf(this.#view, session) : loggedEntriesOf(this.#view, sessionId);
      entries = new Map(all.map((entry) => [entry.eventId, entry]));
      this.#sessions.set(sessionId, entries);
    }
    return entries;
  }

  #sessionNamed(sessionId: string | null | undefined): SessionRecord | undefined {
    return sessionId
      ? this.#view.snapshot.sessions.find(sessionId).find((each) => each.sessionId === sessionId)
      : undefined;
  }
}
